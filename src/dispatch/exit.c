/* Keeps calls away from a library that has destroyed itself at exit.
 *
 * Destructors run in the reverse order of loading. A linked library is loaded before the program,
 * and so outlives the program's globals and atexit handlers. One that is loaded at a first call
 * ends before the older ones of those. A handler that is registered right after loading runs just
 * ahead of the library's own, and from then on the calls that could crash give a status. */
#include "dispatch/dispatch.h"

static const char cuda_dyn_shut_down[] = "the library has shut down, as the process is exiting";

CUDA_DYN_PRIVATE void cuda_dyn_end_library(struct cuda_dyn_state *state, const char *why) {
    (void)CUDA_DYN_SET(&state->ended, CUDA_DYN_AS(void *, why));
    cuda_dyn_empty_slots();
}

CUDA_DYN_PRIVATE const char *cuda_dyn_why_ended(struct cuda_dyn_state *state, const char *symbol) {
    CUDA_DYN_EACH(glob, CUDA_DYN_GET(&state->destroyed) ? state->info[0]->unsafe_at_exit : "")
        if (cuda_dyn_matches(glob, symbol))
            return cuda_dyn_shut_down;
    /* A library would start the driver by itself. */
    if (*state->ahead && CUDA_DYN_GET(&(*state->ahead)->ended))
        return cuda_dyn_shut_down;
    return (const char *)CUDA_DYN_GET(&state->ended);
}

static CUDA_DYN_UNUSED void cuda_dyn_note_destruction(struct cuda_dyn_state *state) {
    (void)CUDA_DYN_SET(&state->destroyed, state);
    cuda_dyn_empty_slots();
}

#if defined(__linux__)

#ifdef __cplusplus
extern "C" {
#endif
/* From the C++ ABI. Under names of our own, they clash with no header's declarations. */
int cuda_dyn_abi_atexit(void (*)(void *), void *, void *) __asm__("__cxa_atexit");
void cuda_dyn_abi_finalize(void *) __asm__("__cxa_finalize");
#ifdef __cplusplus
}
#endif

static CUDA_DYN_THREAD int cuda_dyn_withdrawing;
static void *cuda_dyn_watching;

/* A driver that was started turns every later call down. One that was not hangs or aborts when it
 * is started after its destructors. */
CUDA_DYN_UNCHECKED static int cuda_dyn_is_unstarted_driver(struct cuda_dyn_state *state) {
    enum { NOT_INITIALIZED = 3 };
    const struct cuda_dyn_loaded *loaded = CUDA_DYN_PEEK(state);
    void *ask = loaded && loaded->lookup && loaded->info->kind == CUDA_DYN_DRIVER_LIBRARY
                    ? loaded->lookup(loaded->context, "cuDeviceGetCount")
                    : NULL;
    int count = 0;
    return ask && CUDA_DYN_AS(int (*)(int *), ask)(&count) == NOT_INITIALIZED;
}

static void cuda_dyn_at_exit(void *context) {
    struct cuda_dyn_state *state = (struct cuda_dyn_state *)context;
    if (cuda_dyn_withdrawing)
        return;
    void *last_work = CUDA_DYN_GET(&state->last_work);
    if (last_work)
        CUDA_DYN_AS(cuda_dyn_proc_, last_work)();
    if (cuda_dyn_is_unstarted_driver(state))
        cuda_dyn_end_library(state, cuda_dyn_shut_down);
    cuda_dyn_note_destruction(state);
}

static void cuda_dyn_withdraw_watches(void) {
    cuda_dyn_withdrawing = 1;
    cuda_dyn_abi_finalize(&cuda_dyn_watching);
    cuda_dyn_withdrawing = 0;
    (void)CUDA_DYN_SET(&cuda_dyn_watching, NULL);
}

/* A handler from atexit also runs when its plugin is unloaded, which ends no library. So a watch is
 * registered under a handle that is no module's, and such a handler only withdraws it. */
static void cuda_dyn_register_watch(struct cuda_dyn_state *state) {
    if (!CUDA_DYN_REPLACE(&cuda_dyn_watching, NULL, state) ||
        atexit(cuda_dyn_withdraw_watches) == 0)
        cuda_dyn_abi_atexit(cuda_dyn_at_exit, state, &cuda_dyn_watching);
}

#elif defined(_WIN32)

CUDA_DYN_UNCHECKED CUDA_DYN_PRIVATE int cuda_dyn_dlls_are_ending(void) {
    void *ask = cuda_dyn_os_symbol(GetModuleHandleW(L"ntdll.dll"), "RtlDllShutdownInProgress");
    return ask && CUDA_DYN_AS(BOOLEAN(WINAPI *)(void), ask)();
}

/* A program's handlers run before any DLL ends. A DLL's run when it is detached, which at exit is
 * after the libraries that it has loaded. */
static void cuda_dyn_at_exit(void) {
    if (cuda_dyn_dlls_are_ending())
        for (struct cuda_dyn_state *const *each = cuda_dyn_libraries; *each; each++)
            if ((*each)->info[0]->kind != CUDA_DYN_SYSTEM_LIBRARY)
                cuda_dyn_note_destruction(*each);
}

#define cuda_dyn_register_watch(state) atexit(cuda_dyn_at_exit)

#else
#define cuda_dyn_register_watch(state) (void)(state)
#endif

CUDA_DYN_PRIVATE void cuda_dyn_watch_exit(struct cuda_dyn_state *state) {
    const struct cuda_dyn_loaded *loaded = CUDA_DYN_PEEK(state);
    if (loaded->lookup == cuda_dyn_os_scope_symbol && cuda_dyn_os_ends_early(loaded->context))
        cuda_dyn_register_watch(state);
}
