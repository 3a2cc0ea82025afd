/* Linux: what the OS loader does for a library that has other files with it, which is where glibc
 * and musl differ most. */
#include "os/os.h"
#include "os/system_headers.h"

#ifdef __linux__
#ifdef __GLIBC__

/* dlopen obeys its caller's run path. Where a sanitizer or a tool wraps it, that is the caller. */
static void *cuda_dyn_caller_of_dlopen(void *opener) {
    Dl_info info;
    void *wrapper = NULL, *function = cuda_dyn_os_symbol(RTLD_DEFAULT, "dlopen");
    if (!dladdr1(function, &info, &wrapper, RTLD_DL_LINKMAP))
        return opener;
    const char *name = cuda_dyn_base_name(info.dli_fname);
    return cuda_dyn_matches("libc.so*", name) || cuda_dyn_matches("libdl.so*", name) ? opener
                                                                                     : wrapper;
}

CUDA_DYN_PRIVATE int cuda_dyn_os_supplies(const char *name) {
    (void)name;
    return 0;
}

CUDA_DYN_PRIVATE void *cuda_dyn_os_open_apart(const char *path, void *first) {
    Lmid_t place = LM_ID_NEWLM;
    errno = 0;
    void *handle = first && dlinfo(first, RTLD_DI_LMID, &place) != 0
                       ? NULL
                       : dlmopen(place, path, RTLD_LAZY | RTLD_LOCAL);
    if (!handle)
        cuda_dyn_os_open_failure(path);
    return handle;
}

#else

#define cuda_dyn_caller_of_dlopen(opener) (opener)

/* These are all one file in musl. */
CUDA_DYN_PRIVATE int cuda_dyn_os_supplies(const char *name) {
    CUDA_DYN_EACH(own, "libc.*\0libm.*\0libdl.*\0librt.*\0libpthread.*\0libutil.*\0")
        if (cuda_dyn_matches(own, name))
            return 1;
    return 0;
}

CUDA_DYN_PRIVATE void *cuda_dyn_os_open_apart(const char *path, void *first) {
    (void)path, (void)first;
    return NULL;
}

#endif

CUDA_DYN_PRIVATE char *cuda_dyn_os_would_open(void *opener, const char *name) {
    char *path = NULL;
    void *caller = cuda_dyn_caller_of_dlopen(opener);
    if (!cuda_dyn_os_walk_loader_path(caller, CUDA_DYN_SHIPPED_PLACES, name, cuda_dyn_keep_existing,
                                      &path))
        cuda_dyn_os_walk_loader_path(caller, CUDA_DYN_SYSTEM_PLACES, name, cuda_dyn_keep_existing,
                                     &path);
    return path;
}

#endif
