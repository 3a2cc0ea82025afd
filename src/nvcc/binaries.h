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

/* The calls that take a binary's handle and return nothing. */
enum cuda_dyn_registration {
    CUDA_DYN_OF_FUNCTION,
    CUDA_DYN_OF_VARIABLE,
    CUDA_DYN_OF_MANAGED_VARIABLE,
    CUDA_DYN_OF_HOST_VARIABLE,
    CUDA_DYN_OF_UNIFIED_TABLE,
    CUDA_DYN_OF_TEXTURE,
    CUDA_DYN_OF_SURFACE,
    CUDA_DYN_OF_END,
    CUDA_DYN_REGISTRATIONS
};

/* A call is recorded as a word that opens it, and then a word for each argument but the handle.
 *
 * A program may have thousands of kernels, and each page of records slows its start. So the usual
 * call of __cudaRegisterFunction takes one word, whose `kernel.name` is never 0. */
union cuda_dyn_word {
    struct {
        uint16_t kind, count;
        int32_t zero;
    } call;
    struct {
        int32_t on_host, name; /* distances from the binary's `code` */
    } kernel;
    uintptr_t argument;
};
#define CUDA_DYN_WORDS_OF(first) ((first)->kernel.name ? 1U : 1U + (first)->call.count)

struct cuda_dyn_binary {
    void *code; /* first, as behind the runtime's own handles */
    struct cuda_dyn_binary *previous, *next;
    union cuda_dyn_word *words;
    size_t count, capacity, replayed;
    int is_listed; /* its constructor has ended it, and other threads may see it */
    void *holder;  /* the process in which a thread is using it, or NULL */
    void *handle;  /* the runtime's, or NULL */
};

/* Each of these accepts NULL, which is what an object got if memory ran out. */
CUDA_DYN_PRIVATE void cuda_dyn_record(struct cuda_dyn_binary *binary,
                                      enum cuda_dyn_registration kind, const uintptr_t *arguments,
                                      size_t count);
/* Records a usual kernel. Returns 0 if it must be recorded as any other call. */
CUDA_DYN_PRIVATE int cuda_dyn_record_kernel(struct cuda_dyn_binary *binary, const void *on_host,
                                            const void *name);
CUDA_DYN_PRIVATE void cuda_dyn_unregister(struct cuda_dyn_binary *binary);

/* Gives this thread the sole use of a binary. Returns 0 if it is not registered. */
CUDA_DYN_PRIVATE int cuda_dyn_hold_binary(struct cuda_dyn_binary *binary);
#define cuda_dyn_unlock(lock) (void)CUDA_DYN_SET(lock, NULL)
#define cuda_dyn_release_binary(binary) cuda_dyn_unlock(&(binary)->holder)

/* __cudaInitModule, which host code calls before it touches a __managed__ variable. */
CUDA_DYN_PRIVATE char cuda_dyn_init_managed(struct cuda_dyn_binary *binary);
