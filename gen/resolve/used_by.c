#include "resolve/used_by.h"

#include "base/tokens.h"

enum { SOURCE_LIMIT_MIB = 512 };

Uses used_by(const char *path, GPtrArray *known, NameFilter *matters, void *context) {
    Uses uses = {false, false, pool_array(), pool_names(), pool_names()};
    uses.from_source = !objects_read(&uses, path, known);
    if (!uses.from_source)
        return uses;
    char *text = read_text_input(path, "source file", SOURCE_LIMIT_MIB);
    const char *at = text, *end = join_lines(text);
    g_autoptr(GString) name = g_string_new("");
    while (next_name(&at, end, name))
        if (matters(context, name->str, at[strspn(at, " \t")] == '('))
            uses_add(&uses, name->str);
    return uses;
}

void collect_definitions(GHashTable *bodies, const char *text, size_t size) {
    GPtrArray *tokens = tokenize(text, size, false), *body = NULL;
    const char *name = NULL;
    int braces = 0, parentheses = 0;
    EACH(Token, token, tokens) {
        char first = token->kind == TOKEN_PUNCTUATION ? *token->text : '\0';
        if (body) {
            g_ptr_array_add(body, token);
            braces += (first == '{') - (first == '}');
            body = braces > 0 ? body : NULL;
        } else if (first == '(' && parentheses++ == 0) {
            name = token_at(tokens, (long)token_index - 1);
        } else if (first == ')') {
            parentheses = MAX(parentheses - 1, 0);
        } else if (first == '{' && name && same(token_at(tokens, (long)token_index - 1), ")")) {
            body = g_hash_table_lookup(bodies, name);
            if (!body)
                g_hash_table_insert(bodies, (char *)name, body = pool_array());
            braces = 1;
        }
    }
}
