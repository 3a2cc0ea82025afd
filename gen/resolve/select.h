/* Marks the functions that the output holds. */
#pragma once

#include "model/model.h"

typedef struct {
    GPtrArray *only, *exclude; /* globs */
    GPtrArray *used_by;        /* paths */
    const char *prefix;
    bool restating;
    GPtrArray *majors; /* in a pair for several toolkits, the Model of each; else empty */
} Selection;

/* Sets `chosen` on functions and `wanted` on headers, and clears `chosen` on a library that is
 * left with no use. */
void select_functions(Model *model, const Selection *selection);
