/* Systems without CUDA, such as macOS and the BSDs: everything builds, and no search runs. */
#include "os/os.h"
#include "os/system_headers.h"

#if !defined(__linux__) && !defined(_WIN32)

CUDA_DYN_PRIVATE const char *cuda_dyn_os_unavailable(void) {
    return "on this system";
}

CUDA_DYN_PRIVATE char *cuda_dyn_os_getenv(const char *name) {
    const char *value = getuid() == geteuid() && getgid() == getegid() ? getenv(name) : NULL;
    return value && *value ? cuda_dyn_duplicate(value) : NULL;
}

#define CUDA_DYN_NOTHING(type, name, parameters, uses)                                             \
    CUDA_DYN_PRIVATE type cuda_dyn_##name parameters {                                             \
        uses;                                                                                      \
        return (type)0;                                                                            \
    }
CUDA_DYN_NOTHING(char *, os_real_path, (const char *a), (void)a)
CUDA_DYN_NOTHING(char *, os_own_path, (cuda_dyn_base a), (void)a)
CUDA_DYN_NOTHING(void *, os_module, (cuda_dyn_base a), (void)a)
CUDA_DYN_NOTHING(char *, os_next_match, (const char *a, const char *b, const char *c),
                 ((void)a, (void)b, (void)c))
CUDA_DYN_NOTHING(void *, os_open, (const char *a, int b, char **c), ((void)a, (void)b, (void)c))
CUDA_DYN_NOTHING(char *, os_path_at_start, (const char *a), (void)a)
CUDA_DYN_NOTHING(void *, os_first_user, (const char *a), (void)a)
CUDA_DYN_NOTHING(int, os_is_public, (const char *a), (void)a)
CUDA_DYN_NOTHING(char *, os_python, (void), (void)0)
CUDA_DYN_NOTHING(void *, os_scope_symbol, (void *a, const char *b), ((void)a, (void)b))
CUDA_DYN_NOTHING(void *, os_symbol, (void *a, const char *b), ((void)a, (void)b))
CUDA_DYN_NOTHING(char *, os_path_of, (void *a), (void)a)
CUDA_DYN_NOTHING(char *, os_nth_resident, (cuda_dyn_name_test a, const char *b, int c),
                 ((void)a, (void)b, (void)c))
CUDA_DYN_NOTHING(char *, os_would_open, (void *a, const char *b), ((void)a, (void)b))
CUDA_DYN_NOTHING(int, os_supplies, (const char *a), (void)a)
CUDA_DYN_NOTHING(int, os_walk_loader_path,
                 (void *a, enum cuda_dyn_stretch b, const char *c, cuda_dyn_visit d, void *e),
                 ((void)a, (void)b, (void)c, (void)d, (void)e))
CUDA_DYN_NOTHING(const char *, image_need, (const struct cuda_dyn_image *a, int b),
                 ((void)a, (void)b))

CUDA_DYN_PRIVATE const char *cuda_dyn_os_map(const char *path, struct cuda_dyn_file *file) {
    (void)path;
    memset(file, 0, sizeof *file);
    return cuda_dyn_os_unavailable();
}

CUDA_DYN_PRIVATE const char *cuda_dyn_image_read(const char *path, struct cuda_dyn_image *image) {
    return cuda_dyn_os_map(path, &image->file);
}

CUDA_DYN_PRIVATE void cuda_dyn_os_unmap(const struct cuda_dyn_file *file) {
    (void)file;
}

CUDA_DYN_PRIVATE void cuda_dyn_os_close(void *handle) {
    (void)handle;
}

#endif
