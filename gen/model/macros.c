#include "model/macros.h"

static GPtrArray *tokens_of(const Macro *macro) {
    const Header *header = macro->header;
    return tokenize(header->text + macro->offset, header->size - macro->offset, true);
}

GPtrArray *macro_parameters(const Macro *macro) {
    GPtrArray *names = pool_array(), *tokens = macro->function_like ? tokens_of(macro) : names;
    for (guint i = 2; i < tokens->len && !same(token_at(tokens, i), ")"); i++)
        if (!same(token_at(tokens, i), ","))
            g_ptr_array_add(names, (char *)token_at(tokens, i));
    return names;
}

GPtrArray *macro_body(const Macro *macro) {
    GPtrArray *tokens = tokens_of(macro);
    guint last = 0;
    while (macro->function_like && last < tokens->len && !same(token_at(tokens, last), ")"))
        last++;
    return g_ptr_array_remove_range(tokens, 0, MIN(last + 1, tokens->len));
}

Macro *macro_find(GHashTable *table, const char *name) {
    Macro *macro = g_hash_table_lookup(table, name);
    return macro && !macro->undefined ? macro : NULL;
}

char *macro_definition(const Macro *macro) {
    return tokens_text(tokens_of(macro));
}

Macro *macro_at(GHashTable *table, const char *name, Place place) {
    Macro *macro = g_hash_table_lookup(table, name);
    while (macro && macro->since.header && compare_places(macro->since, place) > 0)
        macro = macro->earlier;
    return macro && macro->until.header && compare_places(macro->until, place) < 0 ? NULL : macro;
}

bool macro_is_value(const Macro *macro) {
    const char *after = macro->header->text + macro->offset + strlen(macro->name);
    return !macro->function_like && strspn(after + strspn(after, " \t"), "(\"'-0123456789") > 0;
}

bool macro_is_feature_test(const Macro *macro) {
    const char *name = macro->name;
    return *name == '_' && !macro->header->platform &&
           (g_str_has_suffix(name, "_SOURCE") || g_str_has_prefix(name, "__STDC_") ||
            is_one_of(name, "_FILE_OFFSET_BITS _TIME_BITS _XOPEN_SOURCE_EXTENDED"));
}
