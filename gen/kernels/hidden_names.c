#include "kernels/hidden_names.h"

#include "base/tokens.h"
#include "kernels/foreign_names.h"
#include "model/syntax.h"

typedef enum { NOT_OF_WINDOWS, WINDOWS_MACRO, WINDOWS_DECLARATION } WindowsName;

static void read_list(GHashTable *names, const char *path, WindowsName kind) {
    GPtrArray *words = listed_names(path);
    EACH(char, word, words)
        if (*word)
            g_hash_table_insert(names, word, GINT_TO_POINTER(kind));
}

static WindowsName in_windows(const char *name) {
    static GHashTable *names;
    if (!names) {
        names = pool_names();
        read_list(names, "templates/kernels_windows_macros.in", WINDOWS_MACRO);
        read_list(names, "templates/kernels_windows_declarations.in", WINDOWS_DECLARATION);
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(names, name));
}

bool may_be_a_macro(const char *name) {
    return !strpbrk(name, G_CSET_a_2_z) || in_windows(name) == WINDOWS_MACRO ||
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
    if (!(may_be_a_macro(hidden.name) || in_windows(hidden.name)) ||
        !g_hash_table_add(self->seen, (char *)hidden.name))
        return;
    hidden.declared_by_windows = in_windows(hidden.name) == WINDOWS_DECLARATION;
    if (hidden.definition ? in_windows(hidden.name) : hidden.declared_by_windows) {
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
        if (may_be_a_macro(name) && in_windows(name) != WINDOWS_DECLARATION)
            consider(&finder, (HiddenName){.name = name});
    note_alternatives(finder.found);
    return finder.found;
}
