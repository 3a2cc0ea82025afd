#ifndef EMIT_STANDALONE_RESTATE_MACROS_H
#define EMIT_STANDALONE_RESTATE_MACROS_H

#include "emit/emit.h"
#include "emit/standalone/restate.h"

/* The #define lines of the macros that pass the rules. What they name goes to `restater`. */
char *restate_macros(const Emission *emission, Restater *restater);

#endif
