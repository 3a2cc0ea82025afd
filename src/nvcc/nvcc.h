/* Lets nvcc's objects start without the CUDA runtime.
 *
 * Each object's constructor registers a binary, which is its device code, and then that binary's
 * kernels and variables. Passing this on would load the runtime before main. So entry_points.c
 * gives the object a handle of the loader's, and binaries.c records each call behind it and replays
 * them once the runtime is there.
 *
 * One module may launch another's kernel, so all must replay as soon as any has loaded the runtime.
 * The loader exports nothing. A module with kernels therefore leaves a listener, a `void
 * (*)(void)`, where modules.c of the others can find it: behind an ELF note, or in a section of its
 * own on Windows. Loaders of other releases and prefixes read it too, so its form is fixed. */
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

/* Runs `work`, during which loading the runtime calls no listener. That is left to this module's
 * first call, so that a constructor never waits for another module. */
CUDA_DYN_PRIVATE void cuda_dyn_unannounced(void (*work)(void *), void *context);
