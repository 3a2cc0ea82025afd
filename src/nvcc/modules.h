/* What copies of the loader in different modules need in order to work together.
 *
 * A module's kernel may be launched by another module, so it must be registered as soon as any of
 * them has loaded the runtime. The loader exports nothing, and so a module with kernels leaves a
 * listener, a `void (*)(void)`, where the others can find it: behind an ELF note, or in a section
 * of its own on Windows. Loaders of other releases and prefixes read it too, so its form is fixed.
 */
#pragma once

#include "dispatch/dispatch.h"

#ifdef __cplusplus
extern "C" {
#endif
/* This module's listener, or NULL while it has registered nothing. */
extern CUDA_DYN_HIDDEN void *cuda_dyn_listener;
#ifdef __cplusplus
}
#endif

/* Calls the listener of every module, and keeps that module loaded meanwhile. */
CUDA_DYN_PRIVATE void cuda_dyn_call_listeners(void);

/* Runs `work`, during which loading the runtime calls no listener. That is left to this module's
 * first call, so that a constructor never waits for another module. */
CUDA_DYN_PRIVATE void cuda_dyn_unannounced(void (*work)(void *), void *context);
