/* A Macro is only a place in a header's text: there are thousands, and most are never looked at.
 * These functions read one from there when it is wanted, and change nothing. */
#pragma once

#include "base/tokens.h"
#include "model/model.h"

GPtrArray *macro_parameters(const Macro *macro); /* names */
GPtrArray *macro_body(const Macro *macro);       /* tokens */
/* The macro of this name in `table`, unless a later #undef removed it. */
Macro *macro_find(GHashTable *table, const char *name);
/* "NAME(a, b) body", on one line. */
char *macro_definition(const Macro *macro);

/* The one that the name stood for at that place, or NULL. */
Macro *macro_at(GHashTable *table, const char *name, Place place);
/* A quick test: it is object-like, and begins with "(" or a literal, as most do. */
bool macro_is_value(const Macro *macro);
/* Such as _GNU_SOURCE: it tells the C library's headers what to declare. */
bool macro_is_feature_test(const Macro *macro);

typedef struct {
    GHashTable *table;
    Place place;         /* where the tokens stand; without one, after all headers */
    const Macro *within; /* whose body they are, or NULL */
    GPtrArray *used;     /* gets each macro that is expanded, or is NULL */
    bool spares_values;  /* leaves the values that wanted headers define */
} Scope;

/* The C library's macros are left as they are. Returns NULL if the expansion is malformed or runs
 * away. */
GPtrArray *macros_expand(Scope scope, GPtrArray *tokens);
