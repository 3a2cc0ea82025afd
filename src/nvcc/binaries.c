/* The list of binaries, and their replay.
 *
 * A binary must be registered exactly once, and before any launch, so this is the one place where
 * the loader's threads wait for each other. The list is locked only to step through it. While a
 * thread calls the runtime it holds just one binary, which no other binary's constructor needs. */
#include "nvcc/binaries.h"
#include "os/system_headers.h"

#ifdef _WIN32
#define cuda_dyn_pause() Sleep(1)
#else
/* A thread that was cancelled here might hold a binary for good. */
static void cuda_dyn_pause(void) {
    int state = 0, before = errno;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    poll(NULL, 0, 1);
    pthread_setcancelstate(state, &state);
    errno = before;
}
#endif

static struct cuda_dyn_binary *cuda_dyn_first_binary, *cuda_dyn_last_binary;
static void *cuda_dyn_list_holder;
static CUDA_DYN_THREAD int cuda_dyn_replaying; /* a preloaded tool may call back */

/* A lock holds its holder's process. A child of fork has not got the thread that held it, and
 * that thread may have held the runtime's own locks too, so the child gives the runtime up. */
static int cuda_dyn_try_lock(void **lock) {
    void *self = (void *)cuda_dyn_os_process(), *holder = CUDA_DYN_GET(lock);
    if (holder && holder != self)
        cuda_dyn_end_library(
            &cuda_dyn_state_cudart,
            "the CUDA runtime cannot be used after a fork during the registration of kernels");
    return holder != self && CUDA_DYN_REPLACE(lock, holder, self);
}

static void cuda_dyn_lock(void **lock) {
    while (!cuda_dyn_try_lock(lock))
        cuda_dyn_pause();
}

/* A destructor may come with a handle that is freed already, so it is only compared. */
CUDA_DYN_PRIVATE int cuda_dyn_hold_binary(struct cuda_dyn_binary *binary) {
    for (;; cuda_dyn_pause()) {
        cuda_dyn_lock(&cuda_dyn_list_holder);
        struct cuda_dyn_binary *listed = cuda_dyn_last_binary;
        while (listed && listed != binary)
            listed = listed->previous;
        int held = listed && cuda_dyn_try_lock(&listed->holder);
        cuda_dyn_unlock(&cuda_dyn_list_holder);
        if (held || !listed)
            return held;
    }
}

/* The runtime's functions. They are looked up before a binary is held, since an application's
 * lookup may wait for the OS loader. */
struct cuda_dyn_registrar {
    void *begin, *calls[CUDA_DYN_REGISTRATIONS];
    int has_begun; /* some binary was new to the runtime */
};

/* A file that the user names may be called anything. */
static int cuda_dyn_runtime_is_resident(void) {
    const struct cuda_dyn_info *const *info = cuda_dyn_state_cudart.info;
    char *named = cuda_dyn_os_getenv(info[0]->variable);
    int found = (info[0]->file && cuda_dyn_has_resident(info[0]->file)) ||
                (named && cuda_dyn_has_resident(cuda_dyn_base_name(named))) ||
                (info[1] && info[1]->file && cuda_dyn_has_resident(info[1]->file));
    free(named);
    return found;
}

/* Leaves `begin` NULL unless some module has loaded the runtime. */
static void cuda_dyn_find_registrar(void *context) {
    struct cuda_dyn_registrar *registrar = (struct cuda_dyn_registrar *)context;
    const struct cuda_dyn_loaded *loaded = CUDA_DYN_PEEK(&cuda_dyn_state_cudart);
    registrar->begin = NULL;
    registrar->has_begun = 0;
    if (cuda_dyn_replaying || !((loaded && loaded->lookup) || cuda_dyn_runtime_is_resident()))
        return;
    if (loaded && !loaded->lookup)
        cuda_dyn_retry();
    registrar->begin = cuda_dyn_address(&cuda_dyn_state_cudart, "__cudaRegisterFatBinary");
    void **call = registrar->calls;
    CUDA_DYN_EACH(symbol, "__cudaRegisterFunction\0__cudaRegisterVar\0"
                          "__cudaRegisterManagedVar\0__cudaRegisterHostVar\0"
                          "__cudaRegisterUnifiedTable\0__cudaRegisterTexture\0"
                          "__cudaRegisterSurface\0__cudaRegisterFatBinaryEnd\0")
        *call++ = cuda_dyn_address(&cuda_dyn_state_cudart, symbol);
}

/* Every argument is an integer or a pointer, and a function ignores any beyond its own. So on each
 * system that has CUDA, the longest list serves all of these calls. */
CUDA_DYN_UNCHECKED static void cuda_dyn_replay_call(const struct cuda_dyn_registrar *registrar,
                                                    const struct cuda_dyn_binary *binary,
                                                    const union cuda_dyn_word *words) {
    typedef uintptr_t word;
    word a[9] = {0};
    void *target =
        registrar->calls[words->kernel.name ? (int)CUDA_DYN_OF_FUNCTION : words->call.kind];
    if (words->kernel.name) {
        a[0] = (word)((intptr_t)binary->code + words->kernel.on_host);
        a[1] = a[2] = (word)((intptr_t)binary->code + words->kernel.name);
        a[3] = (word)-1;
    }
    for (size_t i = 1; i < CUDA_DYN_WORDS_OF(words); i++)
        a[i - 1] = words[i].argument;
    if (target)
        CUDA_DYN_AS(void (*)(void *, word, word, word, word, word, word, word, word, word), target)
    (binary->handle, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8]);
}

/* The caller holds the binary. */
CUDA_DYN_UNCHECKED static void cuda_dyn_replay(struct cuda_dyn_binary *binary, void *context) {
    struct cuda_dyn_registrar *registrar = (struct cuda_dyn_registrar *)context;
    if (CUDA_DYN_GET(&cuda_dyn_state_cudart.ended))
        return;
    cuda_dyn_replaying = 1;
    registrar->has_begun |= binary->replayed == 0;
    if (binary->replayed == 0)
        binary->handle = CUDA_DYN_AS(void *(*)(void *), registrar->begin)(binary->code);
    while (binary->handle && binary->replayed < binary->count) {
        const union cuda_dyn_word *words = binary->words + binary->replayed;
        binary->replayed += CUDA_DYN_WORDS_OF(words);
        cuda_dyn_replay_call(registrar, binary, words);
    }
    cuda_dyn_replaying = 0;
}

CUDA_DYN_UNCHECKED static void cuda_dyn_unregister_from_runtime(void *context) {
    struct cuda_dyn_binary *binary = (struct cuda_dyn_binary *)context;
    void *target = binary->handle
                       ? cuda_dyn_address(&cuda_dyn_state_cudart, "__cudaUnregisterFatBinary")
                       : NULL;
    if (target)
        CUDA_DYN_AS(void (*)(void *), target)(binary->handle);
    binary->handle = NULL;
}

typedef void cuda_dyn_binary_work(struct cuda_dyn_binary *binary, void *context);

/* Returns 0 at a binary that another thread holds. One that is held stays in the list. */
static int cuda_dyn_try_each_binary(cuda_dyn_binary_work *work, void *context) {
    for (struct cuda_dyn_binary *done = NULL;;) {
        cuda_dyn_lock(&cuda_dyn_list_holder);
        struct cuda_dyn_binary *binary = done ? done->next : cuda_dyn_first_binary;
        int held = binary && cuda_dyn_try_lock(&binary->holder);
        if (done)
            cuda_dyn_release_binary(done);
        cuda_dyn_unlock(&cuda_dyn_list_holder);
        if (!held)
            return !binary;
        work(binary, context);
        done = binary;
    }
}

static void cuda_dyn_unregister_held(struct cuda_dyn_binary *binary, void *unused) {
    (void)unused;
    cuda_dyn_runtime_kernel_steps.unannounced(cuda_dyn_unregister_from_runtime, binary);
}

static void cuda_dyn_unregister_all(void) {
    cuda_dyn_try_each_binary(cuda_dyn_unregister_held, NULL);
}

/* This module's listener. A linked runtime outlives the objects' exit handlers, which unregister
 * them. One that was loaded later ends before those run, so their work is done just ahead of its
 * own handler, which its first binary has only now made it register. */
static void cuda_dyn_replay_all(void) {
    struct cuda_dyn_registrar registrar;
    cuda_dyn_runtime_kernel_steps.unannounced(cuda_dyn_find_registrar, &registrar);
    while (registrar.begin && !cuda_dyn_try_each_binary(cuda_dyn_replay, &registrar))
        cuda_dyn_pause();
    if (registrar.has_begun && CUDA_DYN_REPLACE(&cuda_dyn_state_cudart.last_work, NULL,
                                                CUDA_DYN_AS(void *, cuda_dyn_unregister_all)))
        cuda_dyn_watch_exit(&cuda_dyn_state_cudart);
}

static void cuda_dyn_list_binary(struct cuda_dyn_binary *binary) {
    binary->is_listed = 1;
    cuda_dyn_lock(&cuda_dyn_list_holder);
    binary->previous = cuda_dyn_last_binary;
    *(binary->previous ? &binary->previous->next : &cuda_dyn_first_binary) = binary;
    cuda_dyn_last_binary = binary;
    cuda_dyn_unlock(&cuda_dyn_list_holder);
    (void)CUDA_DYN_SET(&cuda_dyn_listener, CUDA_DYN_AS(void *, cuda_dyn_replay_all));
}

/* The listener is set before the runtime is looked for, and a module that loads the runtime looks
 * for listeners afterwards. So one of the two sees the other. */
static void cuda_dyn_catch_up(struct cuda_dyn_binary *binary) {
    struct cuda_dyn_registrar registrar;
    if (!binary->is_listed)
        cuda_dyn_list_binary(binary);
    cuda_dyn_runtime_kernel_steps.unannounced(cuda_dyn_find_registrar, &registrar);
    if (registrar.begin) {
        cuda_dyn_lock(&binary->holder);
        cuda_dyn_replay(binary, &registrar);
        cuda_dyn_release_binary(binary);
    }
}

static int cuda_dyn_grow_binary(struct cuda_dyn_binary *binary) {
    size_t capacity = 2 * binary->capacity + 16;
    void *grown = realloc(binary->words, capacity * sizeof *binary->words);
    if (!grown) {
        cuda_dyn_log("a kernel or variable", "is not registered: out of memory");
        return 0;
    }
    binary->words = (union cuda_dyn_word *)grown;
    binary->capacity = capacity;
    return 1;
}

CUDA_DYN_PRIVATE int cuda_dyn_record_kernel(struct cuda_dyn_binary *binary, const void *on_host,
                                            const void *name) {
    if (!binary || binary->is_listed ||
        (binary->count == binary->capacity && !cuda_dyn_grow_binary(binary)))
        return 0;
    intptr_t to_host = (intptr_t)on_host - (intptr_t)binary->code;
    intptr_t to_name = (intptr_t)name - (intptr_t)binary->code;
    if (!to_name || to_host != (int32_t)to_host || to_name != (int32_t)to_name)
        return 0;
    binary->words[binary->count].kernel.on_host = (int32_t)to_host;
    binary->words[binary->count++].kernel.name = (int32_t)to_name;
    return 1;
}

/* Some compilers, such as Flang, go on registering after the end. */
CUDA_DYN_PRIVATE void cuda_dyn_record(struct cuda_dyn_binary *binary,
                                      enum cuda_dyn_registration kind, const uintptr_t *arguments,
                                      size_t count) {
    if (!binary)
        return;
    if (binary->is_listed)
        cuda_dyn_lock(&binary->holder);
    if (binary->count + count < binary->capacity || cuda_dyn_grow_binary(binary)) {
        union cuda_dyn_word *words = binary->words + binary->count;
        words->call.kind = (uint16_t)kind;
        words->call.count = (uint16_t)count;
        words->call.zero = 0;
        for (size_t i = 0; i < count; i++)
            words[1 + i].argument = arguments[i];
        binary->count += 1 + count;
    }
    if (binary->is_listed)
        cuda_dyn_release_binary(binary);
    if (binary->is_listed || kind == CUDA_DYN_OF_END)
        cuda_dyn_catch_up(binary);
}

static void cuda_dyn_unlist_binary(struct cuda_dyn_binary *binary) {
    cuda_dyn_lock(&binary->holder);
    cuda_dyn_lock(&cuda_dyn_list_holder);
    *(binary->previous ? &binary->previous->next : &cuda_dyn_first_binary) = binary->next;
    *(binary->next ? &binary->next->previous : &cuda_dyn_last_binary) = binary->previous;
    if (!cuda_dyn_first_binary)
        (void)CUDA_DYN_SET(&cuda_dyn_listener, NULL);
    cuda_dyn_unlock(&cuda_dyn_list_holder);
}

/* When Windows ends its DLLs, the runtime may be gone, and so is any thread that held a binary. */
CUDA_DYN_PRIVATE void cuda_dyn_unregister(struct cuda_dyn_binary *binary) {
    if (!binary || cuda_dyn_dlls_are_ending() || CUDA_DYN_GET(&cuda_dyn_state_cudart.ended))
        return;
    if (binary->is_listed)
        cuda_dyn_unlist_binary(binary);
    cuda_dyn_runtime_kernel_steps.unannounced(cuda_dyn_unregister_from_runtime, binary);
    free(binary->words);
    free(binary);
}
