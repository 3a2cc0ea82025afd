/* The part of cuda_dyn.c that is about functions. */
#pragma once

#include "model/model.h"

typedef struct {
    const char *types;           /* the structs that go by value */
    const char *signatures;      /* each distinct function type, with its caller */
    const char *names;           /* of statuses, and of the other enums that tracing prints */
    const char *statuses;        /* for each library: error strings and failure reports */
    const char *functions;       /* the list */
    const char *versioned_names; /* what stubs answer to where a header has .symver */
    bool has_variadic;
} Stubs;

Stubs emit_stubs(const Model *model);
