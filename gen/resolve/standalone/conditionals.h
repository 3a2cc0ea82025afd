/* Finds the conditionals of the described libraries' headers that affect a declaration: they stand
 * within one, hold another form of one, or set a macro that does. One that only adds declarations
 * does not, since a program that needs those fails to compile anyway. The built-in libraries have
 * none, apart from those that the standalone header follows itself. */
#pragma once

#include "model/macros.h"

/* An #if with its #elif lines, which the preprocessor reached. */
typedef struct {
    const Header *header;
    GPtrArray *tests;  /* Pieces, up to the one that held */
    GPtrArray *macros; /* the tokens of each #define and #undef within it, skipped or not */
    unsigned depth;    /* of the conditionals in its skipped lines that are still open */
    bool is_inside;    /* a declaration */
    bool includes[2];  /* in the lines that were kept, and in the skipped ones */
    bool affects_declarations;
} Conditional;

typedef struct {
    GPtrArray *all;
    GHashTable *in_declarations; /* names that declarations are written with */
    GHashTable *tested;          /* names that such a conditional asks for */
} Conditionals;

Conditionals find_conditionals(const Model *model);

GPtrArray *tokens_of_piece(const Header *header, const TextSpan *piece);

/* Pieces lie in an array, and an #endif follows each test. */
static inline bool held(const TextSpan *test) {
    return !test[1].is_skipped;
}
