/* What loading, binding and reporting share: the state of one copy of the loader. */
#ifndef CUDA_DYN_DISPATCH_H
#define CUDA_DYN_DISPATCH_H

#include "runtime.h"

/* The generator sets these. */
#ifndef CUDA_DYN_COUNT
#define CUDA_DYN_COUNT 1
#define CUDA_DYN_TOOLKITS 2
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The folders that the application added. A list that is replaced stays, as a search may be
 * reading it. */
struct cuda_dyn_folders {
    void *previous;
    size_t size;
    char *list;
};

struct cuda_dyn_override {
    void *next;
    void *target;
    char *symbol;
};

static CUDA_DYN_UNUSED void *cuda_dyn_added_folders;
static CUDA_DYN_UNUSED void
    *cuda_dyn_search_epoch; /* failures of earlier ones are searched again */
static CUDA_DYN_UNUSED void *cuda_dyn_overrides;
static CUDA_DYN_UNUSED void *cuda_dyn_override_epoch;
static CUDA_DYN_UNUSED void *cuda_dyn_bound_slots;
static CUDA_DYN_UNUSED void *cuda_dyn_handler;
/* The entry of this thread's last call that found no function, until that is reported. */
static CUDA_DYN_UNUSED CUDA_DYN_THREAD const char *cuda_dyn_last_missing;

/* A library's facts for the toolkit that the loader was generated from (0) or the other one that
 * it accepts (1), or NULL. Libraries are counted from 0 by `index`. */
CUDA_DYN_PRIVATE const char *cuda_dyn_facts(int index, int toolkit);
CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_peek(int index);
CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_get(cuda_dyn_library library);
CUDA_DYN_PRIVATE int cuda_dyn_index_of(cuda_dyn_library library);
CUDA_DYN_PRIVATE int cuda_dyn_may_use(const char *facts, int toolkit, int settle);
CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_publish(int index,
                                                                struct cuda_dyn_loaded *fresh);
CUDA_DYN_PRIVATE void cuda_dyn_discard(struct cuda_dyn_loaded *record);
CUDA_DYN_PRIVATE struct cuda_dyn_override *cuda_dyn_override_of(void *overrides,
                                                                const char *symbol);
CUDA_DYN_PRIVATE void cuda_dyn_advance(void **counter);
CUDA_DYN_PRIVATE const char *cuda_dyn_refusal(const struct cuda_dyn_loaded *loaded,
                                              const char *symbol);

/* One place of the dispatch table. It starts as zeros. */
struct cuda_dyn_slot {
    void *target;
    void *next_bound;
    void *claim;
};

/* A function's entry is a list of two: its symbol, then "LIBRARY SINCE RESULT". RESULT is
 * STATUS for a function that returns one. The assembly stubs call these two. */
CUDA_DYN_HIDDEN CUDA_DYN_USED void *cuda_dyn_bind(struct cuda_dyn_slot *slot, const char *entry);
CUDA_DYN_HIDDEN CUDA_DYN_USED intptr_t cuda_dyn_missing(const char *entry);

CUDA_DYN_PRIVATE cuda_dyn_library cuda_dyn_library_of(const char *entry);
CUDA_DYN_PRIVATE int cuda_dyn_missing_status(const struct cuda_dyn_loaded *loaded);
CUDA_DYN_PRIVATE const char *cuda_dyn_enum_name(const char *names, long long value);
CUDA_DYN_PRIVATE char *cuda_dyn_why_missing(const struct cuda_dyn_loaded *loaded,
                                            const char *entry);
CUDA_DYN_PRIVATE void cuda_dyn_raise(cuda_dyn_error *error, char *message);
#ifndef CUDA_DYN_NO_STATUSES
CUDA_DYN_PRIVATE void cuda_dyn_report_status(cuda_dyn_error *error, const char *names,
                                             const char *symbol, const char *(*describe)(int));

/* The error-string functions, one helper for each shape that they come in. */
struct cuda_dyn_describer {
    struct cuda_dyn_slot *slot;
    const char *entry;
    const char *names;
    int explains; /* it gives a status's text, not its name */
};
CUDA_DYN_PRIVATE const char *cuda_dyn_return_string(struct cuda_dyn_describer self, int status);
CUDA_DYN_PRIVATE int cuda_dyn_store_string(struct cuda_dyn_describer self, int status, void *place);
CUDA_DYN_PRIVATE const char *cuda_dyn_return_message(struct cuda_dyn_describer self, void *object);
CUDA_DYN_PRIVATE void cuda_dyn_copy_message(struct cuda_dyn_describer self, void *buffer,
                                            size_t size);

#endif

#ifdef CUDA_DYN_TRACE
struct cuda_dyn_value {
    const void *address;
    size_t size;
};
/* The "VALUE=NAME" facts of the enum that a signature calls e<number>. */
CUDA_DYN_PRIVATE const char *cuda_dyn_enum(int number);
CUDA_DYN_PRIVATE void cuda_dyn_trace(const char *entry, const char *signature,
                                     const struct cuda_dyn_value *values, uint64_t start);
#endif

#ifdef __cplusplus
}
#endif

#endif
