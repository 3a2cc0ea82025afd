#include "kernels/interface.h"

#include "base/tokens.h"

const char *identifier_for(const char *spelling) {
    g_autoptr(GRegex) casts = g_regex_new("\\([\\w: ]+\\)(?=-?\\d)", G_REGEX_RAW, 0, NULL);
    spelling = pool_take(g_regex_replace_literal(casts, spelling, -1, 0, "", 0, NULL));
    GPtrArray *tokens = tokenize_string(replace_all(spelling, "(anonymous namespace)", ""));
    GPtrArray *words = pool_array();
    EACH(Token, token, tokens) {
        char *word = pool_copy(token->text, strlen(token->text));
        if (token->kind == TOKEN_NUMBER)
            word[strspn(word, "0123456789")] = '\0';
        if (token->kind == TOKEN_PUNCTUATION)
            word = same(word, "*") ? "ptr" : same(word, "-") ? "minus" : "";
        else
            g_strcanon(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
        if (*word && !is_one_of(word, "struct union enum class"))
            g_ptr_array_add(words, word);
    }
    return array_join(words, "_");
}
