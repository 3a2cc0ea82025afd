#include "kernels/entries.h"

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

/* "_ZN4blas3sumE..." gives "blas::sum". Template arguments are beyond this. */
static const char *demangle_name(const char *symbol) {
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

static const char *replace_matches(const char *text, const char *pattern, const char *by) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return pool_take(g_regex_replace(regex, text, -1, 0, by, 0, NULL));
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
static const char *parameter_sizes(const char *list, GString *kinds) {
    GPtrArray *sizes = pool_array();
    GPtrArray *found = find_all("\\.param[^,]*?\\.([busf])(\\d+)\\b[^,[]*\\[?(\\d*)", list);
    EACH(char *, groups, found) {
        long count = *groups[3] ? strtol(groups[3], NULL, 10) : 1;
        g_string_append_c(kinds, *groups[1] == 's' ? 'u' : *groups[1]);
        g_ptr_array_add(sizes, pool_printf("%ld", strtol(groups[2], NULL, 10) / 8 * count));
    }
    return array_join(sizes, " ");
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

static Entity *entity_new(const char *symbol, const char *spelling) {
    Entity *entity = POOL_NEW(Entity);
    *entity = (Entity){symbol, spelling, "", "", "", "", "", ""};
    return entity;
}

static void read_kernels(GPtrArray *kernels, const char *source, const char *ptx, const char *stub,
                         const char *users_text) {
    GPtrArray *registered = find_all("__cudaRegisterEntry\\(\\w+, \\(\\(void ?\\( ?\\*\\)"
                                     "(\\((?:[^()]++|(?1))*\\))\\)([^;]*)\\), ([\\w$]+), ",
                                     stub);

    GPtrArray *entries = find_all("^(?:\\.\\w+\\s+)*\\.entry\\s+([\\w$]+)\\s*\\(?([^){]*)", ptx);
    EACH(char *, entry, entries) {
        Entity *kernel = entity_new(entry[1], demangle_name(entry[1]));
        GString *kinds = pool_string();
        kernel->sizes = parameter_sizes(entry[2], kinds);
        kernel->kinds = kinds->str;
        EACH(char *, groups, registered)
            if (same(groups[3], kernel->symbol)) {
                kernel->overload = tidy(groups[1]);
                kernel->spelling = tidy(groups[2]);
            }
        const Entity *known = find(kernels, kernel->symbol);
        if (known && !same(known->sizes, kernel->sizes))
            fail_at(source,
                    "the parameters of %s take %s bytes on one architecture and %s on another. "
                    "Keep __CUDA_ARCH__ out of their types.",
                    kernel->spelling, known->sizes, kernel->sizes);
        for (unsigned i = 0; known && i < kinds->len; i++)
            if (known->kinds[i] != kinds->str[i] && known->kinds[i] != 'b' && kinds->str[i] != 'b')
                fail_at(source,
                        "parameter %u of %s is an integer on one architecture and floating on "
                        "another. Keep __CUDA_ARCH__ out of its type.",
                        i + 1, kernel->spelling);
        if (!known && !is_toolkits(kernel->spelling, users_text))
            g_ptr_array_add(kernels, kernel);
    }
}

static void read_variables(GPtrArray *variables, const char *ptx, const char *stub,
                           const char *users_text) {
    GPtrArray *templates = find_all("__shadow_var\\(([\\w$]+),\\(([^;]*>) *\\)\\), ", stub);
    GPtrArray *defined = find_all(
        "^(?:\\.(?:visible|weak)\\s+)?\\.(?:global|const)\\s(?:\\s*\\.\\S+|\\s*\\d+)+\\s+(\\w+)\\s*[[=;]",
        ptx);
    EACH(char *, definition, defined) {
        Entity *variable = entity_new(definition[1], demangle_name(definition[1]));
        EACH(char *, groups, templates)
            if (same(groups[1], variable->symbol))
                variable->spelling = tidy(groups[2]);
        if (!find(variables, variable->symbol) && is_mentioned(variable->spelling, users_text) &&
            !is_toolkits(variable->spelling, users_text))
            g_ptr_array_add(variables, variable);
    }
}

void entries_read(Interface *interface, const char *source, const char *ptx, const char *stub,
                  const char *users_text) {
    read_kernels(interface->kernels, source, ptx, stub, users_text);
    read_variables(interface->variables, ptx, stub, users_text);
}
