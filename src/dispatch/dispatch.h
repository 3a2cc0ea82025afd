/* What loading, binding and reporting share: the state of one copy of the loader. */
#ifndef CUDA_DYN_DISPATCH_H
#define CUDA_DYN_DISPATCH_H

#include "search/search.h"

/* The generator sets these. */
#ifndef CUDA_DYN_COUNT
#define CUDA_DYN_COUNT 1
#define CUDA_DYN_TOOLKITS 2
#define CUDA_DYN_MOST_AHEAD 1
#define CUDA_DYN_SLOTS 1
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

/* One library's facts and state. Stubs lead to their own library's, so the linker can drop the
 * others. */
struct cuda_dyn_home {
    cuda_dyn_library library;
    void *loaded;
    const char *facts[CUDA_DYN_TOOLKITS]; /* the second is the other toolkit's, or NULL */
    const struct cuda_dyn_companions *companions;
    /* NULL if each of its functions returns a status */
    void (*raise_missing)(struct cuda_dyn_home *home, const char *entry);
    struct cuda_dyn_home *ahead[CUDA_DYN_MOST_AHEAD + 1]; /* to load first; ends with NULL */
};
#define CUDA_DYN_PEEK(home) ((const struct cuda_dyn_loaded *)CUDA_DYN_GET(&(home)->loaded))
#define CUDA_DYN_HOME(library)                                                                     \
    CUDA_DYN_USED CUDA_DYN_SECTION(                                                                \
        ".data.cuda_dyn_home_" #library) struct cuda_dyn_home cuda_dyn_home_##library

/* A call that found no function. */
struct cuda_dyn_miss {
    struct cuda_dyn_home *home;
    const char *entry;
};

static CUDA_DYN_UNUSED void *cuda_dyn_added_folders;
static CUDA_DYN_UNUSED void
    *cuda_dyn_search_epoch; /* failures of earlier ones are searched again */
static CUDA_DYN_UNUSED void *cuda_dyn_overrides;
static CUDA_DYN_UNUSED void *cuda_dyn_handler;
static CUDA_DYN_UNUSED CUDA_DYN_THREAD struct cuda_dyn_miss cuda_dyn_last_miss; /* until reported */

/* `index` is below CUDA_DYN_COUNT. */
CUDA_DYN_PRIVATE struct cuda_dyn_home *cuda_dyn_nth_home(int index);
/* NULL if this loader lacks the library, which the next three accept. */
CUDA_DYN_PRIVATE struct cuda_dyn_home *cuda_dyn_find_home(cuda_dyn_library library);
CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_get(struct cuda_dyn_home *home);
CUDA_DYN_PRIVATE const char *cuda_dyn_failure(struct cuda_dyn_home *home);
CUDA_DYN_PRIVATE void *cuda_dyn_address(struct cuda_dyn_home *home, const char *symbol);
CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_publish(struct cuda_dyn_home *home,
                                                                struct cuda_dyn_loaded *fresh);
CUDA_DYN_PRIVATE void cuda_dyn_discard(struct cuda_dyn_loaded *record);
CUDA_DYN_PRIVATE struct cuda_dyn_override *cuda_dyn_override_of(void *overrides,
                                                                const char *symbol);
CUDA_DYN_PRIVATE void *cuda_dyn_target(struct cuda_dyn_home *home, const char *symbol);

#if CUDA_DYN_TOOLKITS > 1
CUDA_DYN_PRIVATE int cuda_dyn_may_use(const char *facts, int toolkit, int settle);
CUDA_DYN_PRIVATE void cuda_dyn_follow_host(void);
CUDA_DYN_PRIVATE const char *cuda_dyn_refusal(const struct cuda_dyn_loaded *loaded,
                                              const char *symbol);
CUDA_DYN_PRIVATE int cuda_dyn_toolkit_of(const struct cuda_dyn_home *home, void *handle);
#else
#define cuda_dyn_may_use(facts, toolkit, settle) 1
#define cuda_dyn_follow_host() (void)0
#define cuda_dyn_refusal(loaded, symbol) NULL
#define cuda_dyn_toolkit_of(home, handle) 0
#endif

/* The dispatch table, which starts as zeros. A slot holds an address, or one of two marks while a
 * thread looks that up. Stubs compare with CUDA_DYN_STALE, in assembly too. */
extern CUDA_DYN_HIDDEN void *cuda_dyn_slots[CUDA_DYN_SLOTS];
#define CUDA_DYN_CLAIMED ((void *)1)
#define CUDA_DYN_STALE ((void *)2) /* an override came during the lookup */
#define CUDA_DYN_IS_ADDRESS(value) ((uintptr_t)(value) > (uintptr_t)CUDA_DYN_STALE)

/* A function's entry is a list: its symbol, then "SLOT SINCE RESULT", then for tracing its
 * signature. RESULT is STATUS for a function that returns one. Assembly calls these two. */
CUDA_DYN_HIDDEN CUDA_DYN_USED void *cuda_dyn_bind(struct cuda_dyn_home *home, const char *entry);
CUDA_DYN_HIDDEN CUDA_DYN_USED intptr_t cuda_dyn_missing(struct cuda_dyn_home *home,
                                                        const char *entry);

CUDA_DYN_PRIVATE int cuda_dyn_missing_status(const struct cuda_dyn_loaded *loaded);
CUDA_DYN_PRIVATE char *cuda_dyn_why_missing(const struct cuda_dyn_loaded *loaded,
                                            const char *entry);
CUDA_DYN_PRIVATE const char *cuda_dyn_enum_name(const char *names, long long value);
CUDA_DYN_PRIVATE void cuda_dyn_raise(cuda_dyn_error *error, char *message);
CUDA_DYN_PRIVATE void cuda_dyn_raise_missing(struct cuda_dyn_home *home, const char *entry);
#ifndef CUDA_DYN_NO_STATUSES
CUDA_DYN_PRIVATE void cuda_dyn_report_status(cuda_dyn_error *error, const char *names,
                                             const char *symbol, const char *(*describe)(int));

/* The error-string functions, one helper for each shape that they come in. */
struct cuda_dyn_describer {
    struct cuda_dyn_home *home;
    const char *entry;
    const char *names;
    int explains; /* it gives a status's text, not its name */
};
CUDA_DYN_PRIVATE const char *cuda_dyn_return_string(const struct cuda_dyn_describer *self,
                                                    int status);
CUDA_DYN_PRIVATE int cuda_dyn_store_string(const struct cuda_dyn_describer *self, int status,
                                           void *place);
CUDA_DYN_PRIVATE const char *cuda_dyn_return_message(const struct cuda_dyn_describer *self,
                                                     void *object);
CUDA_DYN_PRIVATE void cuda_dyn_copy_message(const struct cuda_dyn_describer *self, void *buffer,
                                            size_t size);

#endif

#ifdef CUDA_DYN_TRACE
struct cuda_dyn_value {
    const void *address;
    size_t size;
};
/* The "VALUE=NAME" facts of the enum that a signature calls e<number>. */
CUDA_DYN_PRIVATE const char *cuda_dyn_enum(int number);
CUDA_DYN_PRIVATE void cuda_dyn_trace(const struct cuda_dyn_home *home, const char *entry,
                                     const struct cuda_dyn_value *values, uint64_t start);
#endif

#ifdef __cplusplus
}
#endif

#endif
