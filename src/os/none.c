/* Systems without CUDA, such as macOS and the BSDs: everything builds, and no search runs. */
#include "os/os.h"

#if !defined(__linux__) && !defined(_WIN32)

#include <unistd.h>

CUDA_DYN_PRIVATE const char *cuda_dyn_os_unavailable(void) {
    return "on this system";
}

CUDA_DYN_PRIVATE char *cuda_dyn_os_getenv(const char *name) {
    const char *value = getuid() == geteuid() && getgid() == getegid() ? getenv(name) : NULL;
    return value && *value ? cuda_dyn_join(value, "", "") : NULL;
}

#define CUDA_DYN_NOTHING(type, name, parameters, uses)                                             \
    CUDA_DYN_PRIVATE type cuda_dyn_os_##name parameters {                                          \
        uses;                                                                                      \
        return (type)0;                                                                            \
    }
CUDA_DYN_NOTHING(char *, real_path, (const char *a), (void)a)
CUDA_DYN_NOTHING(char *, own_path, (cuda_dyn_base a), (void)a)
CUDA_DYN_NOTHING(char *, next_match, (const char *a, const char *b, const char *c),
                 ((void)a, (void)b, (void)c))
CUDA_DYN_NOTHING(void *, open, (const char *a, char **b), ((void)a, (void)b))
CUDA_DYN_NOTHING(void *, symbol, (void *a, const char *b), ((void)a, (void)b))
CUDA_DYN_NOTHING(char *, path_of, (void *a), (void)a)
CUDA_DYN_NOTHING(char *, resident, (const char *a), (void)a)
CUDA_DYN_NOTHING(int, would_find, (void *a, const char *b, const char *c),
                 ((void)a, (void)b, (void)c))
CUDA_DYN_NOTHING(int, walk_loader_path, (const char *a, cuda_dyn_visit b, void *c),
                 ((void)a, (void)b, (void)c))

CUDA_DYN_PRIVATE const char *cuda_dyn_os_built_name(void *handle) {
    (void)handle;
    return "";
}

CUDA_DYN_PRIVATE void cuda_dyn_os_count_search(int change, int *cancel_state) {
    (void)change, (void)cancel_state;
}

CUDA_DYN_NOTHING(int, is_cut_short, (const char *a), (void)a)

CUDA_DYN_PRIVATE void cuda_dyn_os_close(void *handle) {
    (void)handle;
}

#endif
