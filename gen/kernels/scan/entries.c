/* Lists a module's kernels and variables from nvcc's intermediate files. The PTX has the symbols
 * and the parameters' sizes. The host stub spells each in C++, template arguments included. */
#include "kernels/scan/readers.h"

#include <stdlib.h>

#include "base/tokens.h"

/* Each match of the pattern, as a vector of its groups. */
static GPtrArray *find_all(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GPtrArray *found = pool_array();
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(found, pool_own(g_match_info_fetch_all(match), (GDestroyNotify)g_strfreev));
    return found;
}

/* Relocatable code keeps two files' static names apart as __nv_static_LENGTH_FILE_NAME. */
const char *plain_symbol(const char *symbol) {
    if (!g_str_has_prefix(symbol, "__nv_static_"))
        return symbol;
    char *file = NULL;
    size_t length = strtoul(symbol + strlen("__nv_static_"), &file, 10) + strlen("__");
    return length < strlen(file) ? file + length : symbol;
}

/* "_ZN4blas3sumE..." gives "blas::sum". Template arguments are beyond this. */
static const char *demangle_name(const char *symbol) {
    symbol = plain_symbol(symbol);
    if (!g_str_has_prefix(symbol, "_Z"))
        return symbol;
    bool nested = symbol[2] == 'N';
    GPtrArray *parts = pool_array();
    for (char *at = (char *)symbol + 2 + nested; g_ascii_isdigit(*at) && (nested || !parts->len);) {
        size_t length = strtoul(at, &at, 10);
        if (length > strlen(at))
            break;
        if (!g_str_has_prefix(at, "_GLOBAL__N") && !g_str_has_prefix(at, "_INTERNAL_"))
            g_ptr_array_add(parts, pool_copy(at, length));
        at += length;
    }
    return parts->len ? array_join(parts, "::") : symbol;
}

/* The stub's own spellings, as plain C++. */
static const char *tidy(const char *text) {
    text = replace_all(text, "_NV_ANON_NAMESPACE::", "");
    text = replace_matches(text, "(^|[(<,]) *(::)?", "\\1");
    text = replace_matches(text, " +(?=[>)]|$)", "");
    text = replace_all(replace_all(text, "(bool)1", "true"), "(bool)0", "false");
    text = replace_matches(text, "\\(int\\)(?=[-0-9])", "");
    GPtrArray *tokens = tokenize_string(replace_all(text, ",", ", "));
    EACH(Token, token, tokens)
        if (token->kind == TOKEN_NAME)
            token->text = demangle_name(token->text);
    return tokens_text(tokens);
}

/* From ".param .align 8 .b8 k_param_0[32]" or ".param .u64 .ptr .align 1 k_param_1". */
static GPtrArray *slots_of(const char *list) {
    GPtrArray *slots = pool_array();
    GPtrArray *found = find_all("\\.param[^,]*?\\.([busf])(\\d+)\\b[^,[]*\\[?(\\d*)", list);
    EACH(char *, groups, found) {
        Slot *slot = POOL_NEW(Slot);
        slot->size = strtol(groups[2], NULL, 10) / 8 * MAX(strtol(groups[3], NULL, 10), 1);
        slot->kind = *groups[1] == 'b' ? SLOT_BYTES : *groups[1] == 'f' ? SLOT_FLOAT : SLOT_INTEGER;
        g_ptr_array_add(slots, slot);
    }
    return slots;
}

static void require_same_slots(const Entity *kernel, GPtrArray *others, const char *source) {
    if (!same(slot_sizes_text(kernel->slots), slot_sizes_text(others)))
        fail_at(source,
                "the parameters of %s take %s bytes on one architecture and %s on another. "
                "Keep __CUDA_ARCH__ out of their types.",
                kernel->spelling, slot_sizes_text(kernel->slots), slot_sizes_text(others));
    EACH(Slot, slot, kernel->slots) {
        const Slot *other = others->pdata[slot_index];
        if (slot->kind != other->kind && slot->kind != SLOT_BYTES && other->kind != SLOT_BYTES)
            fail_at(source,
                    "parameter %u of %s is an integer on one architecture and floating on "
                    "another. Keep __CUDA_ARCH__ out of its type.",
                    slot_index + 1, kernel->spelling);
    }
}

/* Merely including CUB brings kernels along. A user may have a namespace of such a name too. */
static bool is_toolkits(const char *spelling, const char *users_text) {
    const char *scope = pool_copy(spelling, strcspn(spelling, ":"));
    return !same(scope, spelling) && is_one_of(scope, "cub thrust cuda cooperative_groups") &&
           (strstr(spelling, "::__") ||
            !g_regex_match_simple(pool_printf("namespace\\s+%s\\s*[{:]", scope), users_text,
                                  G_REGEX_RAW, 0));
}

/* Tables of cuRAND and of the maths functions are variables as well. */
static bool is_mentioned(const char *spelling, const char *users_text) {
    const char *name = pool_copy(spelling, strcspn(spelling, "<"));
    return strstr(users_text, strrchr(name, ':') ? strrchr(name, ':') + 1 : name) != NULL;
}

static Entity *find(GPtrArray *entities, const char *symbol) {
    EACH(Entity, entity, entities)
        if (same(entity->symbol, symbol))
            return entity;
    return NULL;
}

static Entity *entity_new(const char *symbol) {
    Entity *entity = POOL_NEW(Entity);
    *entity = (Entity){.symbol = symbol, .spelling = demangle_name(symbol)};
    return entity;
}

static void add_entity(GPtrArray *entities, Entity *entity) {
    const char *symbol = plain_symbol(entity->symbol); /* extern "C" has no namespace */
    entity->name = identifier_for(g_str_has_prefix(symbol, "_Z") ? entity->spelling : symbol);
    g_ptr_array_add(entities, entity);
}

static const char *users_text_of(const KernelScan *scan) {
    GString *text = pool_string();
    EACH(const Preprocessed, view, scan->views)
        g_string_append(text, view->users_text->str);
    return text->str;
}

static void read_kernels(const KernelScan *scan, const char *ptx, const char *stub,
                         const char *users_text) {
    GPtrArray *registered = find_all("__cudaRegisterEntry\\(\\w+, \\(\\(void ?\\( ?\\*\\)"
                                     "(\\((?:[^()]++|(?1))*\\))\\)([^;]*)\\), ([\\w$]+), ",
                                     stub);
    GPtrArray *entries =
        find_all("^(?:\\.(?!extern)\\w+\\s+)*\\.entry\\s+([\\w$]+)\\s*\\(?([^){]*)", ptx);
    EACH(char *, entry, entries) {
        Entity *kernel = entity_new(entry[1]);
        kernel->slots = slots_of(entry[2]);
        const Entity *known = find(scan->interface->kernels, kernel->symbol);
        if (known) {
            require_same_slots(known, kernel->slots, scan->interface->source->path);
            continue;
        }
        EACH(char *, groups, registered)
            if (same(groups[3], kernel->symbol)) {
                kernel->overload = tidy(groups[1]);
                kernel->spelling = tidy(groups[2]);
            }
        if (!is_toolkits(kernel->spelling, users_text))
            add_entity(scan->interface->kernels, kernel);
    }
}

static void read_variables(GPtrArray *variables, const char *ptx, const char *stub,
                           const char *users_text) {
    GPtrArray *templates = find_all("__shadow_var\\(([\\w$]+),\\(([^;]*>) *\\)\\), ", stub);
    GPtrArray *defined = find_all(
        "^(?:\\.(?:visible|weak)\\s+)?\\.(?:global|const)\\s(?:\\s*\\.\\S+|\\s*\\d+)+\\s+(\\w+)\\s*[[=;]",
        ptx);
    EACH(char *, definition, defined) {
        Entity *variable = entity_new(definition[1]);
        EACH(char *, groups, templates)
            if (same(groups[1], variable->symbol))
                variable->spelling = tidy(groups[2]);
        if (!find(variables, variable->symbol) && is_mentioned(variable->spelling, users_text) &&
            !is_toolkits(variable->spelling, users_text))
            add_entity(variables, variable);
    }
}

/* ptxas finds these when it makes machine code, but PTX alone would fail only when it is loaded. */
static void require_no_missing_function(const KernelScan *scan, const char *ptx) {
    GPtrArray *missing = find_all("^\\.extern\\s+\\.func\\b[^;]*?\\s(_Z\\w+)", ptx);
    if (missing->len > 0 && !scan->settings->relocatable)
        fail_at(scan->interface->source->path,
                "it calls %s, which it does not define. " RELOCATABLE_REMEDY ".",
                demangle_name(((char **)missing->pdata[0])[1]));
}

void entries_read(const KernelScan *scan) {
    const char *users_text = users_text_of(scan);
    EACH(const NvccOutput, target, scan->targets) {
        require_no_missing_function(scan, target->ptx);
        read_kernels(scan, target->ptx, target->stub, users_text);
        read_variables(scan->interface->variables, target->ptx, target->stub, users_text);
    }
}
