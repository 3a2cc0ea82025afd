#include "base/tokens.h"

Token *token_new(TokenKind kind, const char *text, bool spaced) {
    Token *token = POOL_NEW(Token);
    *token = (Token){kind, spaced, text};
    return token;
}

bool is_one_of(const char *word, const char *words) {
    size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

static bool is_name_char(char c) {
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

static bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static bool starts(const char *at, const char *end, const char *text) {
    return (size_t)(end - at) >= strlen(text) && memcmp(at, text, strlen(text)) == 0;
}

static size_t splice_length(const char *at, const char *end) {
    if (*at != '\\')
        return 0;
    const char *next = at + 1;
    while (next < end && (*next == ' ' || *next == '\t' || *next == '\r')) /* as compilers allow */
        next++;
    if (next < end && *next == '\n')
        return (size_t)(next + 1 - at);
    return next > at + 1 && at[1] == '\r' ? 2 : 0;
}

static const char *skip_comment(const char *start, const char *end) {
    for (const char *at = start + 3; at < end && (at = memchr(at, '/', (size_t)(end - at))); at++)
        if (at[-1] == '*')
            return at + 1;
    return end;
}

static const char *skip_space(const char *at, const char *end, bool one_line) {
    while (at < end) {
        if ((g_ascii_isspace(*at) || !*at) && !(one_line && is_line_end(*at))) {
            at++;
        } else if (splice_length(at, end)) {
            at += splice_length(at, end);
        } else if (*at == '/' && starts(at, end, "/*")) {
            at = skip_comment(at, end);
        } else if (*at == '/' && starts(at, end, "//")) {
            while (at < end && !is_line_end(*at))
                at += MAX(splice_length(at, end), 1);
        } else {
            break;
        }
    }
    return at;
}

static const char *skip_quoted(const char *at, const char *end) {
    char quote = *at++;
    while (at < end && *at != quote && !is_line_end(*at))
        at += *at == '\\' && at + 1 < end ? MAX(splice_length(at, end), 2) : 1;
    return at < end && *at == quote ? at + 1 : at;
}

/* R"tag(...)tag", which often holds the source of a kernel. */
static const char *skip_raw_string(const char *quote, const char *end) {
    const char *open = memchr(quote, '(', MIN((size_t)(end - quote), 18));
    if (!open)
        return skip_quoted(quote, end);
    g_autofree char *closer = g_strdup_printf(")%.*s\"", (int)(open - quote - 1), quote + 1);
    const char *close = g_strstr_len(open, end - open, closer);
    return close ? close + strlen(closer) : end;
}

static bool is_string_prefix(const char *text, size_t length) {
    char word[sizeof "u8R"] = "";
    return length == 0 || (length < sizeof word &&
                           is_one_of(memcpy(word, text, length), "L u U u8 R LR uR UR u8R"));
}

static const char *skip_token(const char *at, const char *end, TokenKind *kind) {
    const char *start = at;
    if (g_ascii_isdigit(*at) || (*at == '.' && at + 1 < end && g_ascii_isdigit(at[1]))) {
        *kind = TOKEN_NUMBER;
        while (at < end && (is_name_char(*at) || *at == '.' ||
                            (*at == '\'' && at + 1 < end && g_ascii_isxdigit(at[1])) ||
                            ((*at == '+' || *at == '-') && strchr("eEpP", at[-1]))))
            at++;
        return at;
    }
    while (at < end && is_name_char(*at))
        at++;
    if (at < end && (*at == '"' || *at == '\'') && is_string_prefix(start, (size_t)(at - start))) {
        *kind = TOKEN_STRING;
        return at > start && at[-1] == 'R' ? skip_raw_string(at, end) : skip_quoted(at, end);
    }
    *kind = at > start ? TOKEN_NAME : TOKEN_PUNCTUATION;
    if (at > start)
        return at;
    static const char *const operators[] = {"...", "<<=", ">>=", "##", "->", "++", "--", "<<",
                                            ">>",  "<=",  ">=",  "==", "!=", "&&", "||", "+=",
                                            "-=",  "*=",  "/=",  "%=", "&=", "|=", "^=", "::"};
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
        if (*at == operators[i][0] && starts(at, end, operators[i]))
            return at + strlen(operators[i]);
    return at + 1;
}

/* Compilers take a NUL byte for a space, but keep one in a literal. */
static char *copy_escaping_nul(const char *start, const char *end) {
    if (!memchr(start, '\0', (size_t)(end - start)))
        return pool_copy(start, (size_t)(end - start));
    GString *copy = pool_string();
    for (const char *at = start; at < end; at++)
        g_string_append(copy, *at ? (char[]){*at, '\0'} : "\\000");
    return copy->str;
}

/* Moves `at` past the token that starts there. */
static Token *read_token(const char **at, const char *end, bool spaced) {
    const char *start = *at;
    TokenKind kind;
    *at = skip_token(start, end, &kind);
    for (size_t splice; *at < end && is_name_char((*at)[-1]) &&
                        (splice = splice_length(*at, end)) && *at + splice < end &&
                        is_name_char((*at)[splice]);)
        *at = skip_token(*at + splice, end,
                         &(TokenKind){0}); /* a word that goes on in the next line */
    char *spelling = copy_escaping_nul(start, *at);
    if (strpbrk(spelling, "\r\n"))
        *join_lines(spelling) = '\0';
    return token_new(kind, spelling, spaced);
}

GPtrArray *tokenize(const char *text, size_t size, bool one_line) {
    GPtrArray *tokens = pool_array();
    for (const char *at = text, *end = text + size;;) {
        const char *start = skip_space(at, end, one_line);
        if (start == end || is_line_end(*start))
            return tokens;
        bool spaced = start > at;
        at = start;
        g_ptr_array_add(tokens, read_token(&at, end, spaced));
    }
}

GPtrArray *tokenize_lines(const char *text, const char *end, const char *limit) {
    GPtrArray *tokens = pool_array();
    int depth = 0;
    for (const char *at = text, *start;
         (start = skip_space(at, limit, false)) < (depth > 0 ? limit : end);) {
        bool breaks = skip_space(at, limit, true)<start, spaced = start> at && !breaks;
        if (breaks) {
            const char *line = start;
            while (!is_line_end(line[-1]))
                line--;
            g_ptr_array_add(tokens, token_new(TOKEN_PUNCTUATION,
                                              pool_printf("\n%.*s", (int)strspn(line, " \t"), line),
                                              false));
        }
        /* Branches of an #if may each open the same parenthesis. */
        depth = *start == '#' ? G_MININT / 2 : depth + (*start == '(') - (*start == ')');
        at = start;
        g_ptr_array_add(tokens, read_token(&at, limit, spaced));
    }
    return tokens;
}

/* To the end of the logical line. */
static const char *skip_line(const char *at, const char *end) {
    TokenKind kind;
    while ((at = skip_space(at, end, true)) < end && !is_line_end(*at))
        at = strchr("\"'", *at) ? skip_token(at, end, &kind)
                                : at + 1 + strcspn(at + 1, "\"'/\\\r\n");
    return MIN(at, end);
}

GArray *split_at_directives(const char *text, size_t size) {
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(TextSpan));
    const char *at = text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0), *end = text + size;
    for (bool in_code = false; (at = skip_space(at, end, false)) < end;) {
        TextSpan piece = {(unsigned)(at - text), 0, *at == '#', false};
        if (piece.is_directive || !in_code)
            g_array_append_val(pieces, piece);
        in_code = !piece.is_directive;
        at = skip_line(at, end);
        g_array_index(pieces, TextSpan, pieces->len - 1).end = (unsigned)(at - text);
    }
    return pieces;
}

int nesting_after(const char *code, const char *end, int depth) {
    for (TokenKind kind = TOKEN_NAME; (code = skip_space(code, end, false)) < end;) {
        if (*code == '(' || (*code == '{' && kind != TOKEN_STRING))
            depth++;
        else if ((*code == ')' || *code == '}') && depth > 0)
            depth--;
        if (strchr("(){},;*", *code)) {
            kind = TOKEN_PUNCTUATION;
            code++;
        } else {
            code = skip_token(code, end, &kind);
        }
    }
    return depth;
}

char *join_lines(char *text) {
    char *to = text;
    for (const char *at = text, *end = text + strlen(text); at < end;) {
        size_t splice = splice_length(at, end);
        if (!splice)
            *to++ = *at;
        at += MAX(splice, 1);
    }
    return to;
}

bool next_name(const char **at, const char *end, GString *name) {
    for (const char *start; (start = skip_space(*at, end, false)) < end;) {
        TokenKind kind;
        *at = skip_token(start, end, &kind);
        if (kind == TOKEN_NAME)
            return g_string_append_len(g_string_truncate(name, 0), start, *at - start) != NULL;
    }
    return false;
}

GPtrArray *tokenize_string(const char *text) {
    return tokenize(text, strlen(text), false);
}

char *tokens_text(GPtrArray *tokens) {
    GString *text = pool_string();
    EACH(Token, token, tokens) {
        char last = text->len ? text->str[text->len - 1] : '\0', next = *token->text;
        bool would_merge = (is_name_char(last) && is_name_char(next)) ||
                           (last == next && strchr("+-&|<>", next)) || (last == '/' && next == '*');
        g_string_append(text, last && (token->spaced || would_merge) ? " " : "");
        g_string_append(text, token->text);
    }
    return text->str;
}

const char *token_at(GPtrArray *tokens, long index) {
    return index >= 0 && index < (long)tokens->len ? ((Token *)tokens->pdata[index])->text : "";
}
