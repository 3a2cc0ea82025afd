/* Compares functions and types of two models by what a call depends on.
 *
 * Names of parameters and qualifiers do not count. Nor do enumerators and union members that one
 * side has added, since a library turns down a value that it does not know. They do count if the
 * other side has something else in their place. */
#pragma once

#include "model/model.h"

typedef struct {
    const char *kind; /* "symbol", "result", "parameter", "struct" or "enum" */
    const char *text;
} Difference;

/* Remembers what it has compared, so that each pair of types is looked at once. */
typedef struct Comparison Comparison;
Comparison *comparison_new(void);

/* How the signatures differ, and each type that they reach. Empty if the two agree. */
GPtrArray *compare_functions(Comparison *self, const Decl *a, const Decl *b);

/* How two structs, unions or enums differ in themselves, or NULL. */
const Difference *compare_tags(Comparison *self, const Decl *a, const Decl *b);

/* The model's exported functions, by symbol. */
GHashTable *functions_by_symbol(const Model *model);

/* "struct cudaDeviceProp", or the name of its typedef. */
const char *tag_title(const Decl *tag);
