/* Finds in the model the functions and constants that a description names. */
#pragma once

#include "model/model.h"

/* The exported function that users call by this name, or NULL. */
Decl *function_named(const Model *model, const char *name);
/* i for an integer or enum, p for a pointer, v for void. */
char letter_for(const Type *type);
/* A signature in short: the result's letter, a colon, and each parameter's letter. */
const char *outline_of(const Decl *function);
G_NORETURN void fail_unknown_name(const Model *model, const Library *library, const char *group,
                                  const char *key, const char *name, const char *what);

/* Whether the description allows the headers to lack `name`. */
bool is_optional(const Library *library, const char *name);
/* Notes each glob that matches none of `names`. It is no error, since one description may serve
 * several versions of a library. */
void report_idle_globs(const Model *model, const Library *library, const char *group,
                       const char *key, GPtrArray *globs, GPtrArray *names);

/* An integer constant expression of macros and enumerators. */
bool evaluate(const Model *model, const char *expression, int64_t *value);
