/* The part of cuda_dyn.c that is about libraries: the facts and the home of each. */
#ifndef EMIT_LIBRARIES_H
#define EMIT_LIBRARIES_H

#include "emit/emit.h"

typedef struct {
    const char *definitions;
    const char *table; /* the address of each home */
    const char *notes; /* for packagers */
    unsigned count, most_ahead;
    bool have_companions;
} Homes;

Homes emit_homes(const Emission *emission);

#endif
