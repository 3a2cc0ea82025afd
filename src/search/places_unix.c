/* Where installations keep their libraries on Linux. */
#include "search/search.h"

#ifndef _WIN32

#if defined(__aarch64__)
#define CUDA_DYN_MULTIARCH "aarch64-linux-gnu"
#elif defined(__x86_64__)
#define CUDA_DYN_MULTIARCH "x86_64-linux-gnu"
#else
#define CUDA_DYN_MULTIARCH "*-linux-gnu*"
#endif

static int cuda_dyn_try_shipped_with(struct cuda_dyn_search *search, void *module) {
    return module && cuda_dyn_os_walk_loader_path(module, CUDA_DYN_SHIPPED_PLACES, search->file,
                                                  cuda_dyn_try_on_path, search);
}

/* Linked directly, a library is loaded for the first module that uses it, by that one's run path.
 */
CUDA_DYN_PRIVATE int cuda_dyn_try_shipped(struct cuda_dyn_search *search) {
#ifdef CUDA_DYN_SHARED /* the module that would have been linked is another one */
    if (cuda_dyn_try_shipped_with(search, cuda_dyn_os_module(CUDA_DYN_FROM_EXECUTABLE)))
        return 1;
#endif
    void *first = cuda_dyn_os_first_user(search->file);
    void *own = cuda_dyn_os_module(CUDA_DYN_FROM_MODULE);
    int over = (first != own && cuda_dyn_try_shipped_with(search, first)) ||
               cuda_dyn_try_shipped_with(search, own);
    if (first)
        cuda_dyn_os_close(first);
    return over;
}

CUDA_DYN_PRIVATE int cuda_dyn_try_environment(struct cuda_dyn_search *search,
                                              const char *variable) {
    return cuda_dyn_try_variable(search, variable, CUDA_DYN_SITE_PACKAGES, CUDA_DYN_WHEEL_LAYOUT) ||
           cuda_dyn_try_variable(search, variable, "", "lib\0targets/*/lib\0");
}

/* The OS loader may have a file that lies in none of the folders that it tells of. */
static int cuda_dyn_try_bare_name(struct cuda_dyn_search *search) {
    if (search->locating || !cuda_dyn_os_supplies(search->file))
        return 0;
#ifdef __GLIBC__ /* musl claims to supply anything */
    if (search->dry_run)
        return (search->path = cuda_dyn_duplicate(search->file)) != NULL;
#endif
    void *handle = search->dry_run ? NULL : cuda_dyn_open(search, search->file, search->file);
    char *path = handle ? cuda_dyn_os_path_of(handle) : NULL;
    search->source = CUDA_DYN_RESIDENT;
    int over = path && cuda_dyn_try(search, path);
    search->source = CUDA_DYN_FROM_SYSTEM;
    if (handle)
        cuda_dyn_os_close(handle);
    free(path);
    return over;
}

/* The OS loader does not notice when a program sets LD_LIBRARY_PATH for itself. */
CUDA_DYN_PRIVATE int cuda_dyn_try_system(struct cuda_dyn_search *search) {
    if (cuda_dyn_os_walk_loader_path(cuda_dyn_os_module(CUDA_DYN_FROM_MODULE),
                                     CUDA_DYN_SYSTEM_PLACES, search->file, cuda_dyn_try_on_path,
                                     search) ||
        cuda_dyn_try_bare_name(search))
        return 1;
    search->terse = 1;
    int over = cuda_dyn_try_list(search, "LD_LIBRARY_PATH");
    search->terse = 0;
    return over;
}

CUDA_DYN_PRIVATE int cuda_dyn_try_prefix(struct cuda_dyn_search *search, const char *variable) {
    return cuda_dyn_try_variable(search, variable, "", CUDA_DYN_PREFIX_LAYOUT);
}

CUDA_DYN_PRIVATE int cuda_dyn_try_usual(struct cuda_dyn_search *search) {
    if ((search->info->kind != CUDA_DYN_SYSTEM_LIBRARY &&
         cuda_dyn_try_under(search, "/",
                            "usr/local/cuda\0usr/local/cuda-*\0opt/cuda\0"
                            "opt/nvidia/hpc_sdk/*/*.*/cuda/*.*\0"
                            "opt/nvidia/hpc_sdk/*/*.*/math_libs/*.*\0",
                            CUDA_DYN_PREFIX_LAYOUT)) ||
        cuda_dyn_try_under(search, "/usr", "", "lib/" CUDA_DYN_MULTIARCH "\0lib64\0lib\0"))
        return 1;
    /* Where Debian, containers, WSL, Jetson and NixOS keep the driver. */
    static const char for_driver[] =
        "/usr/lib/" CUDA_DYN_MULTIARCH "/nvidia/current:"
        "/usr/local/nvidia/lib64:/usr/lib/wsl/lib:"
#ifdef __aarch64__
        "/usr/lib/aarch64-linux-gnu/nvidia:/usr/lib/aarch64-linux-gnu/tegra:"
#endif
        "/run/opengl-driver/lib";
    return search->info->kind == CUDA_DYN_DRIVER_LIBRARY &&
           cuda_dyn_walk_list(for_driver, search->file, cuda_dyn_try_in_folder, search);
}

#endif
