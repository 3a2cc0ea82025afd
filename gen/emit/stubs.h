/* The part of cuda_dyn.c that is about functions. */
#ifndef EMIT_STUBS_H
#define EMIT_STUBS_H

#include "model/model.h"

typedef struct {
    const char *types;     /* the structs that go by value */
    const char *shapes;    /* each distinct function type, with its caller */
    const char *statuses;  /* for each library: status names, error strings, failure reports */
    const char *functions; /* the list */
    const char *enums;     /* for tracing */
    unsigned slots;
    bool has_variadic;
} Stubs;

Stubs emit_stubs(const Model *model);

#endif
