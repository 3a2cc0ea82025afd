/* Finds a loaded library's functions by reading its symbol table in memory.
 *
 * dlsym takes the OS loader's lock and may allocate, so a first call through it can deadlock
 * against dlclose, or in a signal handler. A scope is made once, at loading, and lists the modules
 * that the OS loader would have searched for a linked program: LD_PRELOAD's tools, then the
 * library, then those that it needs. Looking a symbol up in it only reads memory. */
#pragma once

#include "os/os.h"

struct cuda_dyn_scope;

/* NULL if memory ran out. free() releases it. */
CUDA_DYN_PRIVATE struct cuda_dyn_scope *cuda_dyn_os_scope(void *handle);

/* A cuda_dyn_lookup for a scope. On Linux, `symbol` may be "name@VERSION". */
CUDA_DYN_PRIVATE void *cuda_dyn_os_scope_symbol(void *scope, const char *symbol);

/* Whether the library destroys itself at exit while the program may still call it: it was loaded
 * after the program, and registers something to run then, as each C++ global does. */
CUDA_DYN_PRIVATE int cuda_dyn_os_ends_early(const struct cuda_dyn_scope *scope);
