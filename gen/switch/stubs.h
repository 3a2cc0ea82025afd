/* Takes the stubs for one link out of the archives that `cuda-dyn archives` writes. Unless ready
 * ones were given, they are built into the user's cache, once for each toolkit and compiler. */
#pragma once

#include "switch/linker.h"
#include "switch/plan.h"

/* The linker's arguments that bring in the stubs of the plan, and the loader behind them. A library
 * that cannot be given all of its stubs stays linked. */
GPtrArray *stubs_for(const Plan *plan, const Linker *linker, const LinkSettings *settings);

/* The arguments with which ready archives serve what the project's own link line cannot: a call of
 * the C API, and a -lcuda for which NVIDIA's file is not installed. */
GPtrArray *stubs_as_last_resort(const Linker *linker, const LinkSettings *settings);
