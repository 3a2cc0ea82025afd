/* C text as tokens, for macros, inline bodies and users' sources. Comments are dropped. */
#pragma once

#include "base/base.h"

typedef enum { TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING, TOKEN_PUNCTUATION } TokenKind;

typedef struct {
    TokenKind kind;
    bool spaced; /* white space comes before it */
    const char *text;
} Token;

/* With `one_line`, stops at the end of the logical line. */
GPtrArray *tokenize(const char *text, size_t size, bool one_line);
GPtrArray *tokenize_string(const char *text);
/* Keeps the layout: each line break is a token too, with the next line's indentation. Reads from
 * `text` to `end`, and on towards `limit` while a parenthesis is open. */
GPtrArray *tokenize_lines(const char *text, const char *end, const char *limit);
Token *token_new(TokenKind kind, const char *text, bool spaced);
char *tokens_text(GPtrArray *tokens);

/* For text that is too large to keep as tokens. join_lines() removes each backslash-newline in
 * place, and returns the new end. next_name() moves `at` past a name, which it puts in `name`. */
char *join_lines(char *text);
bool next_name(const char **at, const char *end, GString *name);

/* A directive, or the code between two. */
typedef struct {
    unsigned start, end;
    bool is_directive;
    bool is_skipped; /* by the preprocessor, which the scanner fills in. A failed #if itself is not.
                      */
} TextSpan;
/* A zero byte must follow the text. The caller frees the array. */
GArray *split_at_directives(const char *text, size_t size);

/* How many brackets are open after this code, if `depth` were before it. Not extern "C"'s. */
int nesting_after(const char *code, const char *end, int depth);

/* The text of tokens[index], or "" outside the array. */
const char *token_at(GPtrArray *tokens, long index);

/* Whether `word` is one of the space-separated `words`. */
bool is_one_of(const char *word, const char *words);
