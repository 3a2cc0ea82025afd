#include "model/macros.h"

void macro_parse(Macro *macro) {
    if (macro->body)
        return;
    const Header *header = macro->header;
    GPtrArray *tokens = tokenize(header->text + macro->offset, header->size - macro->offset, true);
    guint start = MIN(1, tokens->len);
    if (macro->function_like) {
        macro->parameters = pool_array();
        for (start = 2; start < tokens->len && !same(token_at(tokens, start), ")"); start++)
            if (!same(token_at(tokens, start), ","))
                g_ptr_array_add(macro->parameters, (char *)token_at(tokens, start));
        start = MIN(start + 1, tokens->len);
    }
    macro->body = g_ptr_array_remove_range(tokens, 0, start);
}

Macro *macro_find(GHashTable *table, const char *name) {
    Macro *macro = g_hash_table_lookup(table, name);
    return macro && !macro->undefined ? macro : NULL;
}

char *macro_definition(Macro *macro) {
    const Header *header = macro->header;
    return tokens_text(tokenize(header->text + macro->offset, header->size - macro->offset, true));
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
