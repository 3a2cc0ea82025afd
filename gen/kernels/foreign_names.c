/* The names that NAME.h has to leave to others. Lists give those of the C library and of Windows,
 * so that the output is the same on every system. The loader's are read from its own text.
 *
 * A kernel's author may call an enumerator ERROR or a struct Rectangle, and a program may include
 * <windows.h>, which has those too. To rename them everywhere would burden every other program.
 *
 * So NAME.h keeps the names, and puts aside any macro that could hide one while it declares them.
 * That needs no list: it covers every name in capitals, whoever defines it. Afterwards the macro
 * is back, and a declaration of <windows.h> cannot be put aside at all. So for the likely names,
 * which two lists hold, there is also an alternative, such as ERROR_, that works everywhere. */
#include "kernels/kernel_set.h"

#include "base/template.h"
#include "base/tokens.h"
#include "model/syntax.h"

typedef enum { C_LIBRARY, WINDOWS_MACROS, WINDOWS_DECLARATIONS, LIST_COUNT } NameList;

static bool is_listed(const char *name, NameList list) {
    static const char *const paths[] = {"templates/kernels_c_library.in",
                                        "templates/kernels_windows_macros.in",
                                        "templates/kernels_windows_declarations.in"};
    static GHashTable *names[LIST_COUNT];
    if (!names[list]) {
        names[list] = pool_names();
        GPtrArray *words =
            array_split(replace_matches(embedded_text(paths[list]), "#.*", ""), " \n");
        EACH(char, word, words)
            g_hash_table_add(names[list], word);
    }
    return *name && g_hash_table_contains(names[list], name);
}

bool is_of_the_c_library(const char *name) {
    return is_listed(name, C_LIBRARY);
}

bool is_of_the_loader(const char *name) {
    const char *own = prefixed("cuda_dyn_");
    if (g_ascii_strncasecmp(name, own, strlen(own)) != 0)
        return false;
    const char *word = pool_printf("\\b(cuda_dyn|CUDA_DYN)_%s\\b", name + strlen(own));
    for (const Embedded *file = embedded_files; file->path; file++)
        if (g_regex_match_simple(word, file->text, G_REGEX_RAW, 0))
            return true;
    return false;
}

bool may_be_a_macro(const char *name) {
    return !strpbrk(name, G_CSET_a_2_z) || is_listed(name, WINDOWS_MACROS) ||
           is_one_of(name, "linux unix");
}

/* With those of the records that are written out inside it. */
static void add_field_names(GPtrArray *names, const Decl *record) {
    EACH(const Member, field, record->members) {
        const Type *type = field->type;
        while (type->inner)
            type = type->inner;
        if (*field->name)
            g_ptr_array_add(names, (char *)field->name);
        if (is_record(type->decl) && syntax_is_inline(type->decl))
            add_field_names(names, type->decl);
    }
}

static bool is_of_a_header(const Interface *interface, const char *name) {
    EACH(const SharedHeader, header, interface->headers)
        EACH(const HeaderName, given, header->names)
            if (same(given->name, name))
                return true;
    return false;
}

typedef struct {
    GPtrArray *found, *fields;
    GHashTable *seen, *taken;
} Finder;

static void consider(Finder *self, HiddenName hidden) {
    hidden.declared_by_windows = is_listed(hidden.name, WINDOWS_DECLARATIONS);
    if (!(may_be_a_macro(hidden.name) || hidden.declared_by_windows) ||
        !g_hash_table_add(self->seen, (char *)hidden.name))
        return;
    if (hidden.declared_by_windows ||
        (hidden.definition && is_listed(hidden.name, WINDOWS_MACROS))) {
        const char *name = pool_printf("%s_", hidden.name);
        while (array_has(self->fields, name) || g_hash_table_contains(self->taken, name))
            name = pool_printf("%s_", name);
        g_hash_table_add(self->taken, (char *)(hidden.alternative = name));
    }
    g_ptr_array_add(self->found, memcpy(POOL_NEW(HiddenName), &hidden, sizeof hidden));
}

static void note_alternatives(GPtrArray *found) {
    GPtrArray *pairs = pool_array();
    EACH(const HiddenName, hidden, found)
        if (hidden->alternative)
            g_ptr_array_add(pairs, pool_printf("%s as %s", hidden->name, hidden->alternative));
    if (pairs->len > 0)
        notice(
            "<windows.h> has some of the kernels' names too. In a program for Windows, write %s.",
            name_list(pairs));
}

/* What a shared header gives is the user's own text, and stays as it is. */
GPtrArray *hidden_names_find(const Interface *interface, GHashTable *taken) {
    Finder finder = {pool_array(), pool_array(), pool_names(), taken};
    EACH(const Definition, definition, interface->definitions)
        if (!definition->header && is_record(definition->body))
            add_field_names(finder.fields, definition->body);
    EACH(const Definition, definition, interface->definitions) {
        if (definition->header)
            continue;
        consider(&finder, (HiddenName){definition->decl->name, .definition = definition});
        if (definition->body && definition->body->kind == DECL_ENUM)
            EACH(const Member, it, definition->body->members)
                consider(&finder,
                         (HiddenName){it->name, .definition = definition, .enumerator = it});
    }
    EACH(const Decl, record, interface->forwards)
        if (*record->name != '_' && !is_of_a_header(interface, record->name))
            consider(&finder, (HiddenName){.name = record->name});
    EACH(const char, name, finder.fields)
        if (may_be_a_macro(name) && !is_listed(name, WINDOWS_DECLARATIONS))
            consider(&finder, (HiddenName){.name = name});
    note_alternatives(finder.found);
    return finder.found;
}
