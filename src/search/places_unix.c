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

/* Neither "stubs" nor "compat" is here: both hold a libcuda that is not this machine's. */
#define CUDA_DYN_PREFIX_LAYOUT "lib64\0lib\0targets/*/lib\0extras/CUPTI/lib64\0"

CUDA_DYN_PRIVATE int cuda_dyn_try_environment(struct cuda_dyn_search *search,
                                              const char *variable) {
    return cuda_dyn_try_roots(
        search, variable, "",
        search->info->kind != CUDA_DYN_SYSTEM_LIBRARY
            ? "lib/python*/site-packages/nvidia/*/lib\0lib64/python*/site-packages/nvidia/*/lib\0"
              "lib\0targets/*/lib\0"
            : "lib\0");
}

static int cuda_dyn_is_trap(void *search, const char *path) {
    return cuda_dyn_os_is_cut_short(path) &&
           !cuda_dyn_pass_over((struct cuda_dyn_search *)search, path, "the file is cut short");
}

/* LD_LIBRARY_PATH is walked here, since dlopen stops at the first file, usable or not. dlopen is
 * left out if it could run into a damaged copy of the library, or of one that the library needs. */
CUDA_DYN_PRIVATE int cuda_dyn_try_loader(struct cuda_dyn_search *search) {
    if (cuda_dyn_try_list(search, "LD_LIBRARY_PATH", ":;"))
        return 1;
    if (search->loader_unsafe)
        return cuda_dyn_pass_over(search, "the system's loader",
                                  "skipped, as LD_LIBRARY_PATH may lead into the working folder");
#ifndef __GLIBC__
    if (search->tried && strstr(search->tried, "cut short"))
        return 0;
#endif
    CUDA_DYN_EACH_FILE(need, search->info, CUDA_DYN_NEEDED)
        if (cuda_dyn_os_walk_loader_path(need->file, cuda_dyn_is_trap, search))
            return 0;
    return !cuda_dyn_os_walk_loader_path(search->file, cuda_dyn_is_trap, search) &&
           cuda_dyn_try(search, search->file, CUDA_DYN_BY_LOADER);
}

CUDA_DYN_PRIVATE int cuda_dyn_try_prefix(struct cuda_dyn_search *search, const char *variable) {
    return cuda_dyn_try_roots(search, variable, "", CUDA_DYN_PREFIX_LAYOUT);
}

CUDA_DYN_PRIVATE int cuda_dyn_try_usual(struct cuda_dyn_search *search) {
    if ((search->info->kind != CUDA_DYN_SYSTEM_LIBRARY &&
         cuda_dyn_try_roots(search, NULL, "usr/local/cuda\0usr/local/cuda-*\0opt/cuda\0",
                            CUDA_DYN_PREFIX_LAYOUT)) ||
        cuda_dyn_try_roots(search, NULL, "usr\0", "lib/" CUDA_DYN_MULTIARCH "\0lib64\0lib\0"))
        return 1;
    /* Where Debian, containers, WSL, Jetson and NixOS keep the driver. */
    const char *folders = search->info->kind == CUDA_DYN_DRIVER_LIBRARY
                              ? "/usr/lib/" CUDA_DYN_MULTIARCH "/nvidia/current\0"
                                "/usr/local/nvidia/lib64\0/usr/lib/wsl/lib\0"
#ifdef __aarch64__
                                "/usr/lib/aarch64-linux-gnu/nvidia\0"
                                "/usr/lib/aarch64-linux-gnu/tegra\0"
#endif
                                "/run/opengl-driver/lib\0"
                              : "";
    CUDA_DYN_EACH(folder, folders)
        if (cuda_dyn_walk(folder, search->file, cuda_dyn_try_in_folder, search))
            return 1;
    return 0;
}

#endif
