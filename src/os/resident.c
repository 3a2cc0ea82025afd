/* Linux: the libraries that are in the process, and whether more can be loaded. Asking dlopen for a
 * bare name would send it through folders, so its list of modules is read instead. */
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

/* A child that was forked during a dlopen finds ld.so's state for debuggers stuck, and glibc aborts
 * at its next dlopen. A living thread's dlopen ends: looking a module up waits for it, and the
 * state is read often enough to fall between two. */
static int cuda_dyn_loader_is_stuck(void) {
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

CUDA_DYN_PRIVATE const char *cuda_dyn_os_unavailable(void) {
    return cuda_dyn_os_module(CUDA_DYN_FROM_MODULE) ? NULL : "in a statically linked program";
}

/* Constructors run after that state is restored, so our own searches are counted too. */
CUDA_DYN_PRIVATE int cuda_dyn_os_forked_while_loading(void) {
    return (CUDA_DYN_GET(&cuda_dyn_searches) &&
            CUDA_DYN_GET(&cuda_dyn_searching_process) != getpid()) ||
           cuda_dyn_loader_is_stuck();
}

/* glibc relocates most of these addresses, and musl none. */
CUDA_DYN_PRIVATE const void *cuda_dyn_loaded_table(const void *section, uintptr_t base, long tag) {
    uintptr_t address = cuda_dyn_dynamic_value(section, tag, 0);
    return (const void *)(address + (address && address < base ? base : 0));
}

/* The first text is empty. */
CUDA_DYN_PRIVATE const char *cuda_dyn_soname(const void *section, uintptr_t base) {
    return (const char *)cuda_dyn_loaded_table(section, base, DT_STRTAB) +
           cuda_dyn_dynamic_value(section, DT_SONAME, 0);
}

CUDA_DYN_PRIVATE const char *cuda_dyn_os_built_name(void *handle) {
    struct link_map *map = NULL;
    return dlinfo(handle, RTLD_DI_LINKMAP, &map) ? "" : cuda_dyn_soname(map->l_ld, map->l_addr);
}

struct cuda_dyn_resident_query {
    cuda_dyn_name_test test;
    const char *key;
    int nth;
    char *path;
};

/* A library answers to its soname, or without one to its file's name. The program and the kernel's
 * own module have no path. */
static int cuda_dyn_test_module(struct dl_phdr_info *module, size_t size, void *context) {
    struct cuda_dyn_resident_query *query = (struct cuda_dyn_resident_query *)context;
    const char *name = "", *slash = strrchr(module->dlpi_name, '/');
    (void)size;
    for (int i = 0; slash && i < module->dlpi_phnum; i++)
        if (module->dlpi_phdr[i].p_type == PT_DYNAMIC)
            name = cuda_dyn_soname((const void *)(module->dlpi_addr + module->dlpi_phdr[i].p_vaddr),
                                   module->dlpi_addr);
    if (!slash || !query->test(query->key, *name ? name : slash + 1) || query->nth-- > 0)
        return 0;
    query->path = cuda_dyn_duplicate(module->dlpi_name);
    return 1;
}

/* The list also shows a library that another thread is about to fail to load. */
CUDA_DYN_PRIVATE char *cuda_dyn_os_nth_resident(cuda_dyn_name_test test, const char *key, int nth) {
    struct cuda_dyn_resident_query query = {test, key, nth, NULL};
    dl_iterate_phdr(cuda_dyn_test_module, &query);
    if (!query.path || cuda_dyn_os_is_open(query.path))
        return query.path;
    free(query.path);
    return NULL;
}

#endif
