/* Linux: whether this process is a child that can load no library. A fork copies the OS loader as
 * the parent's other threads had it, and glibc then aborts or hangs at the next dlopen. */
#include "os/os.h"
#include "os/system_headers.h"

#ifdef __linux__

static int cuda_dyn_searches, cuda_dyn_searching_process;

#ifdef __SANITIZE_THREAD__
void cuda_dyn_tsan_pause(const char *file, int line) __asm__("AnnotateIgnoreReadsBegin");
void cuda_dyn_tsan_resume(const char *file, int line) __asm__("AnnotateIgnoreReadsEnd");
#endif

/* A thread that was cancelled in a search would leave it counted for good. */
CUDA_DYN_PRIVATE void cuda_dyn_os_count_search(int change, int *cancel_state) {
    pthread_setcancelstate(change > 0 ? PTHREAD_CANCEL_DISABLE : *cancel_state, cancel_state);
#ifdef __SANITIZE_THREAD__
    /* GCC's cannot see the lock that orders ld.so's records of libraries. */
    (change > 0 ? cuda_dyn_tsan_pause : cuda_dyn_tsan_resume)(__FILE__, __LINE__);
#endif
    __atomic_store_n(&cuda_dyn_searching_process, getpid(), __ATOMIC_SEQ_CST);
    __atomic_add_fetch(&cuda_dyn_searches, change, __ATOMIC_SEQ_CST);
}

/* ld.so tells debuggers when it is changing its list of modules. A living thread's change ends:
 * looking a module up waits for it, and the state is read often enough to fall between two. */
static int cuda_dyn_list_is_half_changed(void) {
    enum { LOOKS = 1000 };
    const unsigned consistent = 0; /* RT_CONSISTENT, which C++ spells differently */
    for (int look = 0; look < LOOKS; look++) {
        const void *program = cuda_dyn_os_module(CUDA_DYN_FROM_EXECUTABLE);
        uintptr_t debug =
            program ? cuda_dyn_dynamic_value(((const struct link_map *)program)->l_ld, DT_DEBUG, 0)
                    : 0;
        if (!debug || (unsigned)((const volatile struct r_debug *)debug)->r_state == consistent)
            return 0;
    }
    return 1;
}

/* The ninth field of this file has the kernel's PF_FORKNOEXEC. The second may hold any text. */
static int cuda_dyn_is_forked(void) {
    enum { FORKED_WITHOUT_EXEC = 0x40 };
    char line[256] = "";
    int descriptor = open("/proc/self/stat", O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    const char *at = read(descriptor, line, sizeof line - 1) > 0 ? strrchr(line, ')') : NULL;
    close(descriptor);
    for (int field = 2; at && field < 9; field++)
        at = strchr(at + 1, ' ');
    return at && (strtoull(at, NULL, 10) & FORKED_WITHOUT_EXEC);
}

static int cuda_dyn_probes_waiting, cuda_dyn_probe_timed_out;

static int cuda_dyn_end_probe(struct dl_phdr_info *module, size_t size, void *context) {
    (void)module, (void)size, (void)context;
    __atomic_sub_fetch(&cuda_dyn_probes_waiting, 1, __ATOMIC_SEQ_CST);
    return 1;
}

static void *cuda_dyn_probe_list(void *context) {
    dl_iterate_phdr(cuda_dyn_end_probe, context);
    return NULL;
}

/* glibc leaves the list's lock taken in the child, and cannot be asked about it. So a thread goes
 * ahead, and is left behind if it hangs. A program without the functions for threads had no other
 * thread, and ThreadSanitizer ends a child that starts one. */
CUDA_DYN_UNCHECKED static int cuda_dyn_list_is_locked(void) {
    typedef int starter(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
    typedef int joiner(pthread_t, void **, const struct timespec *);
    if (CUDA_DYN_GET(&cuda_dyn_probe_timed_out))
        return CUDA_DYN_GET(&cuda_dyn_probes_waiting) > 0;
    if (!cuda_dyn_is_forked() || cuda_dyn_os_symbol(RTLD_DEFAULT, "__tsan_init"))
        return 0;
    void *start = cuda_dyn_os_symbol(RTLD_DEFAULT, "pthread_create");
    void *join = cuda_dyn_os_symbol(RTLD_DEFAULT, "pthread_timedjoin_np");
    pthread_t thread;
    struct timespec limit;
    __atomic_add_fetch(&cuda_dyn_probes_waiting, 1, __ATOMIC_SEQ_CST);
    if (!start || !join || CUDA_DYN_AS(starter *, start)(&thread, NULL, cuda_dyn_probe_list, NULL))
        return !cuda_dyn_end_probe(NULL, 0, NULL);
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec++;
    if (CUDA_DYN_AS(joiner *, join)(thread, NULL, &limit) == 0)
        return 0;
    __atomic_store_n(&cuda_dyn_probe_timed_out, 1, __ATOMIC_SEQ_CST);
    return 1;
}

/* Constructors run after the list is whole again, so our own searches are counted too. */
CUDA_DYN_PRIVATE int cuda_dyn_os_forked_while_loading(void) {
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    int unfit = (CUDA_DYN_GET(&cuda_dyn_searches) &&
                 CUDA_DYN_GET(&cuda_dyn_searching_process) != getpid()) ||
                cuda_dyn_list_is_half_changed() || cuda_dyn_list_is_locked();
    pthread_setcancelstate(cancel_state, NULL);
    return unfit;
}

#endif
