#ifndef EMIT_RESTATE_MACROS_H
#define EMIT_RESTATE_MACROS_H

#include "emit.h"
#include "restate.h"

/* The #define lines of the macros that pass the rules. What they name goes to `restater`. */
char *restate_macros(const Emission *emission, Restater *restater);

#endif
