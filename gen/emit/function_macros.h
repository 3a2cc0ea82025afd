/* What cuda_dyn.h adds for each function. It is all macros, which need nothing from the libraries'
 * headers until they are used. Even so, NPP's 10,000 functions make each macro cost an including
 * file a sixth of the headers' own time, so most functions get one alone: their checked wrapper. */
#pragma once

#include "emit/emit.h"

typedef struct {
    /* Goes before the libraries' headers. After 200,000 lines, GCC runs out of its compact form for
     * a token's place, and reads more slowly. */
    const char *always;
    const char *conditional; /* on what those headers define */
} FunctionMacros;

FunctionMacros emit_function_macros(const Emission *emission);
/* For CUDA_DYN_MUST_USE. */
char *emit_must_use(const Emission *emission);
