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

bool macro_is_conditional(const Macro *macro, bool *alone) {
    enum { REACH = 400 };
    static GRegex *before, *after;
    if (!before) {
        before = g_regex_new(
            "#\\s*(?:ifndef\\s+|if\\s+!\\s*defined[\\s(]*)(\\w+)\\b[^#]*#\\s*define\\s+$",
            G_REGEX_RAW, 0, NULL);
        after = g_regex_new("^[^\\n]*\\n\\s*#\\s*endif", G_REGEX_RAW, 0, NULL);
    }
    const char *name = macro->header->text + macro->offset;
    size_t back = MIN(macro->offset, REACH);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_strstr_len(name - back, (gssize)back, macro->name) ||
        !g_regex_match_full(before, name - back, (gssize)back, 0, 0, &match, NULL) ||
        !same(pool_take(g_match_info_fetch(match, 1)), macro->name))
        return false;
    if (alone)
        *alone = g_regex_match_full(
            after, name, (gssize)MIN(macro->header->size - macro->offset, REACH), 0, 0, NULL, NULL);
    return true;
}

const Macro *include_guard(const Header *header) {
    bool alone = false;
    const Macro *first = header->first_macro;
    return first && !first->undefined && !first->function_like &&
                   macro_is_conditional(first, &alone) && !alone
               ? first
               : NULL;
}
