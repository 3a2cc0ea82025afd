/* From a stub's first call to the library's function: the state of one copy of the loader.
 *
 * A stub jumps to the address in its slot. While that is empty it calls cuda_dyn_bind, which has
 * the library loaded and fills the slot, or else cuda_dyn_missing, which gives a status.
 *
 * No lock is taken. Threads that race each do the work, and the first to finish publishes a record
 * that never changes again. So a call from a library's constructor, or in a child after fork, has
 * nothing to wait for. */
#pragma once

#include "search/search.h"

#ifndef CUDA_DYN_TOOLKITS /* the generator sets it: 2 with --also-toolkit, else 1 */
#define CUDA_DYN_TOOLKITS 2
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A stub's place in the dispatch table. It starts as zeros, and so needs no relocation. */
struct cuda_dyn_slot {
    void *target; /* an address, or one of two marks while a thread looks that up */
    void *next;   /* in the chain of slots that have been used */
};
#define CUDA_DYN_CLAIMED ((void *)1)
#define CUDA_DYN_STALE ((void *)2) /* the slots were emptied during the lookup */
#define CUDA_DYN_IS_ADDRESS(value) ((uintptr_t)(value) > (uintptr_t)CUDA_DYN_STALE)

/* What lies beside each stub, followed by the symbol's text. The assembly stubs spell it too.
 * There are thousands, so it is small and needs no alignment. */
struct cuda_dyn_function {
    unsigned char major, minor; /* the CUDA version that it came with, or zeros */
    unsigned char if_missing;   /* one of those below, which are macros for the assembly's sake */
};
#define CUDA_DYN_THEN_ZERO_ 0     /* tell the handler, and return zero */
#define CUDA_DYN_THEN_STATUS_ 1   /* return the library's error */
#define CUDA_DYN_THEN_ABORT_ 2    /* tell the handler, and abort, as the function must not return */
#define CUDA_DYN_THEN_STAND_IN_ 3 /* tell the handler; it is data */
#define CUDA_DYN_THEN_NUMBER_ 4   /* tell the handler, and return the int before the struct */
#define CUDA_DYN_SYMBOL_OF(function) ((const char *)((function) + 1))

/* One library. Stubs lead to their own library's state, so the linker can drop the others. */
struct cuda_dyn_state {
    cuda_dyn_library library;
    const struct cuda_dyn_info *info[2]; /* the second is the other toolkit's, or NULL */
    struct cuda_dyn_state *const *ahead; /* the libraries to load first, ending with NULL */
    /* What its device query requires. An entry is NULL if the link took no stub of that library. */
    struct cuda_dyn_state *const *const *required;
    size_t required_count;
    const struct cuda_dyn_stand_ins *stand_ins;       /* NULL unless it is the CUDA runtime */
    const struct cuda_dyn_kernel_steps *kernel_steps; /* the same */
    void *loaded;
    void *ended;     /* NULL, or why it can no longer be called */
    void *destroyed; /* not NULL once its destructors have run */
    void *last_work; /* NULL, or a function to call at exit just ahead of those */
};

/* The loader's own answers for some functions of the CUDA runtime; see cudart.c. The last two give
 * what to call in a function's place, or NULL. */
struct cuda_dyn_stand_ins {
    void (*keep_last_error)(const char *symbol, int status);
    void *(*for_missing)(const char *symbol);
    void *(*for_found)(const char *symbol);
};
extern CUDA_DYN_HIDDEN const struct cuda_dyn_stand_ins cuda_dyn_runtime_stand_ins;

/* What the CUDA runtime's loading has to do with kernels; see src/nvcc. */
struct cuda_dyn_kernel_steps {
    const char *(*needs)(void); /* lists the functions that the registered kernels call */
    void (*announce)(void);     /* has every module's kernels registered */
    /* Runs `work`, during which loading the runtime announces nothing. That is left to this
     * module's first call, so that a constructor never waits for another module. */
    void (*unannounced)(void (*work)(void *), void *context);
};
extern CUDA_DYN_HIDDEN const struct cuda_dyn_kernel_steps cuda_dyn_runtime_kernel_steps;
extern CUDA_DYN_HIDDEN void *cuda_dyn_listener; /* NULL while this module has no kernels */

#define CUDA_DYN_PEEK(state) ((const struct cuda_dyn_loaded *)CUDA_DYN_GET(&(state)->loaded))

/* Every library of this loader, ending with NULL. */
extern CUDA_DYN_HIDDEN struct cuda_dyn_state *const cuda_dyn_libraries[];
/* The one library that the loader itself has to name, if it has it. */
extern CUDA_DYN_HIDDEN struct cuda_dyn_state cuda_dyn_state_cudart;

/* The names of an enum's values. */
struct cuda_dyn_names {
    const long long *values;
    const char *list;
};

/* A call that found no function. */
struct cuda_dyn_miss {
    struct cuda_dyn_state *state;
    const struct cuda_dyn_function *function;
};

struct cuda_dyn_globals {
    void *folders,
        *overrides; /* sets: what the application added, and symbols with their targets */
    void *handler;
    void *epoch;      /* failed searches of earlier ones are run again */
    void *used_slots; /* a chain that ends with CUDA_DYN_CLAIMED, so that no link is NULL */
};
extern CUDA_DYN_HIDDEN struct cuda_dyn_globals cuda_dyn_globals;
/* This thread's last one, until it is reported. */
CUDA_DYN_PRIVATE struct cuda_dyn_miss *cuda_dyn_last_miss(void);

/* The result of the library's search, or NULL if that is yet to run, or to run again. */
CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_standing(struct cuda_dyn_state *state);
/* NULL if this loader lacks the library, which the next two accept. */
CUDA_DYN_PRIVATE struct cuda_dyn_state *cuda_dyn_find_state(cuda_dyn_library library);
CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_get(struct cuda_dyn_state *state);
CUDA_DYN_PRIVATE void *cuda_dyn_address(struct cuda_dyn_state *state, const char *symbol);
CUDA_DYN_PRIVATE int cuda_dyn_is_installed(struct cuda_dyn_state *state);
/* The record that explains why a call of `symbol` has just found no function. */
CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_after_miss(struct cuda_dyn_state *state,
                                                                   const char *symbol);
CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_publish(struct cuda_dyn_state *state,
                                                                struct cuda_dyn_loaded *fresh);
/* Has a record that holds a handle look symbols up in a scope. Returns 0 if memory ran out. */
CUDA_DYN_PRIVATE int cuda_dyn_give_scope(struct cuda_dyn_loaded *record);
CUDA_DYN_PRIVATE void cuda_dyn_watch_exit(struct cuda_dyn_state *state);
/* Makes every later call to the library give a status. */
CUDA_DYN_PRIVATE void cuda_dyn_end_library(struct cuda_dyn_state *state, const char *why);
#ifdef _WIN32
CUDA_DYN_PRIVATE int cuda_dyn_dlls_are_ending(void);
#else
#define cuda_dyn_dlls_are_ending() 0
#endif
/* Why a function must no longer be called, or NULL. */
CUDA_DYN_PRIVATE const char *cuda_dyn_why_ended(struct cuda_dyn_state *state, const char *symbol);
CUDA_DYN_PRIVATE int cuda_dyn_claim_slot(struct cuda_dyn_slot *slot);
CUDA_DYN_PRIVATE void cuda_dyn_fill_slot(struct cuda_dyn_slot *slot, void *target);
/* Has every function bound again at its next call. */
CUDA_DYN_PRIVATE void cuda_dyn_empty_slots(void);
CUDA_DYN_PRIVATE void cuda_dyn_discard(struct cuda_dyn_loaded *record);
CUDA_DYN_PRIVATE void *cuda_dyn_target(struct cuda_dyn_state *state, const char *symbol);

#if CUDA_DYN_TOOLKITS > 1
CUDA_DYN_PRIVATE int cuda_dyn_may_use(const struct cuda_dyn_info *info, int toolkit, int settle);
CUDA_DYN_PRIVATE int cuda_dyn_first_toolkit(const struct cuda_dyn_state *state, void *folders);
CUDA_DYN_PRIVATE const char *cuda_dyn_refusal(const struct cuda_dyn_loaded *loaded,
                                              const char *symbol);
CUDA_DYN_PRIVATE int cuda_dyn_toolkit_of(const struct cuda_dyn_state *state, void *handle);
CUDA_DYN_PRIVATE int cuda_dyn_serves_kernels(const struct cuda_dyn_state *state,
                                             struct cuda_dyn_search *search);
#else
#define cuda_dyn_serves_kernels(state, search) 1
#define cuda_dyn_may_use(info, toolkit, settle) 1
#define cuda_dyn_first_toolkit(state, folders) 0
#define cuda_dyn_refusal(loaded, symbol) NULL
#define cuda_dyn_toolkit_of(state, handle) 0
#endif

/* Assembly calls these two. */
CUDA_DYN_HIDDEN CUDA_DYN_USED CUDA_DYN_COLD void *
cuda_dyn_bind(struct cuda_dyn_state *state, const struct cuda_dyn_function *function,
              struct cuda_dyn_slot *slot);
CUDA_DYN_HIDDEN CUDA_DYN_USED CUDA_DYN_COLD intptr_t
cuda_dyn_missing(struct cuda_dyn_state *state, const struct cuda_dyn_function *function);

enum { CUDA_DYN_NO_DEVICE_ = 100 }; /* in the driver's statuses and in the runtime's */
/* The failure of a required library, if `symbol` is NULL or the device query. Else NULL. */
CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_unmet(struct cuda_dyn_state *state,
                                                              const char *symbol);
/* What the search for the library's driver gave, or NULL. */
CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_driver_of(struct cuda_dyn_state *state);
CUDA_DYN_PRIVATE int cuda_dyn_missing_status(struct cuda_dyn_state *state,
                                             const struct cuda_dyn_loaded *loaded);
CUDA_DYN_PRIVATE char *cuda_dyn_why_missing(const struct cuda_dyn_loaded *loaded,
                                            const struct cuda_dyn_function *function);
CUDA_DYN_PRIVATE const char *cuda_dyn_name_of(const struct cuda_dyn_names *names, long long value);
CUDA_DYN_PRIVATE void cuda_dyn_raise(cuda_dyn_error *error, char *message);

#ifndef CUDA_DYN_NO_STATUSES
/* Why the library gave a status, if the loader knows that better, else NULL. */
CUDA_DYN_PRIVATE const char *cuda_dyn_cause(struct cuda_dyn_state *state, int status);
CUDA_DYN_PRIVATE const char *cuda_dyn_device_cause(struct cuda_dyn_state *state, int status,
                                                   int in_full);
/* Whether a status may be from one of `functions`, a list of names. */
CUDA_DYN_PRIVATE int cuda_dyn_may_be_from(struct cuda_dyn_state *state, const char *call,
                                          const char *symbol, const char *functions);
CUDA_DYN_PRIVATE void cuda_dyn_report_status(struct cuda_dyn_state *state, cuda_dyn_error *error,
                                             const struct cuda_dyn_names *names, const char *symbol,
                                             const char *(*describe)(int));

/* The error-string functions, with a helper for each form that they come in. As for their stubs, a
 * string is a `void *`. */
struct cuda_dyn_describer {
    struct cuda_dyn_state *state;
    const struct cuda_dyn_function *function;
    struct cuda_dyn_slot *slot;
    const struct cuda_dyn_names *names;
    int explains; /* it gives a status's text, not its name */
};
CUDA_DYN_PRIVATE void *cuda_dyn_return_string(const struct cuda_dyn_describer *self, int status);
CUDA_DYN_PRIVATE int cuda_dyn_store_string(const struct cuda_dyn_describer *self, int status,
                                           void *place);
CUDA_DYN_PRIVATE void *cuda_dyn_return_message(const struct cuda_dyn_describer *self, void *object);
CUDA_DYN_PRIVATE void cuda_dyn_copy_message(const struct cuda_dyn_describer *self, void *buffer,
                                            size_t size);
#endif

#ifdef CUDA_DYN_TRACE
enum cuda_dyn_print_as {
    CUDA_DYN_AS_NOTHING,
    CUDA_DYN_AS_ADDRESS,
    CUDA_DYN_AS_SIGNED,
    CUDA_DYN_AS_UNSIGNED,
    CUDA_DYN_AS_REAL,
    CUDA_DYN_AS_WORDS, /* a few unsigned ints, such as dim3 */
    CUDA_DYN_AS_BYTES  /* any other struct, by its size */
};

/* A function's name and result, or one of its parameters. */
struct cuda_dyn_traced {
    const char *name;
    enum cuda_dyn_print_as print_as;
    const struct cuda_dyn_names *names; /* of an enum, else NULL */
};

struct cuda_dyn_value {
    const void *address;
    size_t size;
};

/* `traced` and `values` each hold `count`: the result, then the arguments. */
CUDA_DYN_PRIVATE void cuda_dyn_trace(const struct cuda_dyn_state *state,
                                     const struct cuda_dyn_function *function,
                                     const struct cuda_dyn_traced *traced,
                                     const struct cuda_dyn_value *values, size_t count,
                                     uint64_t start);
#endif

#ifdef __cplusplus
}
#endif
