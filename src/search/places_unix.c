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

static int cuda_dyn_try_loader_path(struct cuda_dyn_search *search, cuda_dyn_base base,
                                    enum cuda_dyn_stretch stretch) {
    return cuda_dyn_os_walk_loader_path(cuda_dyn_os_module(base), stretch, search->file,
                                        cuda_dyn_try_in_folder, search);
}

CUDA_DYN_PRIVATE int cuda_dyn_try_shipped(struct cuda_dyn_search *search) {
#ifdef CUDA_DYN_SHARED /* the module that would have been linked is another one */
    if (cuda_dyn_try_loader_path(search, CUDA_DYN_FROM_EXECUTABLE, CUDA_DYN_SHIPPED_PLACES))
        return 1;
#endif
    return cuda_dyn_try_loader_path(search, CUDA_DYN_FROM_MODULE, CUDA_DYN_SHIPPED_PLACES);
}

CUDA_DYN_PRIVATE int cuda_dyn_try_environment(struct cuda_dyn_search *search,
                                              const char *variable) {
    return cuda_dyn_try_variable(search, variable,
                                 "lib/python*/site-packages\0lib64/python*/site-packages\0",
                                 CUDA_DYN_WHEEL_LAYOUT) ||
           cuda_dyn_try_variable(search, variable, "", "lib\0targets/*/lib\0");
}

/* The OS loader does not notice when a program sets LD_LIBRARY_PATH for itself. */
CUDA_DYN_PRIVATE int cuda_dyn_try_system(struct cuda_dyn_search *search) {
    if (cuda_dyn_try_loader_path(search, CUDA_DYN_FROM_MODULE, CUDA_DYN_SYSTEM_PLACES))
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
    return search->info->kind == CUDA_DYN_DRIVER_LIBRARY &&
           cuda_dyn_walk_list("/usr/lib/" CUDA_DYN_MULTIARCH "/nvidia/current:"
                              "/usr/local/nvidia/lib64:/usr/lib/wsl/lib:"
#ifdef __aarch64__
                              "/usr/lib/aarch64-linux-gnu/nvidia:/usr/lib/aarch64-linux-gnu/tegra:"
#endif
                              "/run/opengl-driver/lib",
                              search->file, cuda_dyn_try_in_folder, search);
}

#endif
