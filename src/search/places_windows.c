/* Where installations keep their DLLs on Windows. */
#include "search/search.h"

#ifdef _WIN32

#define CUDA_DYN_PREFIX_LAYOUT                                                                     \
    "bin/x64\0bin/x86_64\0bin\0bin/*.*/x64\0bin/*.*\0extras/CUPTI/lib64\0"

/* The driver's DLLs come from System32, and from nowhere else that is searched by default. */
static int cuda_dyn_is_driver(const struct cuda_dyn_search *search) {
    return search->info->kind == CUDA_DYN_DRIVER_LIBRARY;
}

CUDA_DYN_PRIVATE int cuda_dyn_try_environment(struct cuda_dyn_search *search,
                                              const char *variable) {
    return !cuda_dyn_is_driver(search) &&
           cuda_dyn_try_roots(search, variable, "",
                              "Lib/site-packages/nvidia/*/bin/x86_64\0"
                              "Lib/site-packages/nvidia/*/bin/x64\0"
                              "Lib/site-packages/nvidia/*/bin\0"
                              "Library/bin/x64\0Library/bin\0bin\0");
}

static int cuda_dyn_try_taken_folder(struct cuda_dyn_search *search, char *folder) {
    int found = folder && cuda_dyn_walk(folder, search->file, cuda_dyn_try_in_folder, search);
    free(folder);
    return found;
}

CUDA_DYN_PRIVATE int cuda_dyn_try_loader(struct cuda_dyn_search *search) {
    if (cuda_dyn_is_driver(search))
        return cuda_dyn_try_taken_folder(search, cuda_dyn_os_system_folder());
    char *program = cuda_dyn_os_own_path(CUDA_DYN_FROM_EXECUTABLE);
    int found = program && cuda_dyn_try_taken_folder(search, cuda_dyn_folder_of(program));
    free(program);
    return found ||
           (!strchr(search->file, '*') && cuda_dyn_try(search, search->file, CUDA_DYN_BY_LOADER)) ||
           cuda_dyn_try_list(search, "PATH", CUDA_DYN_LIST_SEPARATOR);
}

CUDA_DYN_PRIVATE int cuda_dyn_try_prefix(struct cuda_dyn_search *search, const char *variable) {
    return !cuda_dyn_is_driver(search) &&
           cuda_dyn_try_roots(search, variable, "", CUDA_DYN_PREFIX_LAYOUT);
}

CUDA_DYN_PRIVATE int cuda_dyn_try_usual(struct cuda_dyn_search *search) {
    return search->info->kind == CUDA_DYN_TOOLKIT_LIBRARY &&
           cuda_dyn_try_roots(search, "ProgramFiles",
                              "NVIDIA GPU Computing Toolkit/CUDA/v*\0NVIDIA/CUDNN/v*\0",
                              CUDA_DYN_PREFIX_LAYOUT);
}

#endif
