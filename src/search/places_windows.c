/* Where installations keep their DLLs on Windows. The driver's come from System32 or their own
 * folder under Program Files, and from nowhere else that is searched by default. */
#include "search/search.h"

#ifdef _WIN32

/* cuDNN keeps a folder for each version of CUDA, such as bin\12.9. */
#if defined(_M_ARM64) || defined(__aarch64__)
#define CUDA_DYN_INSTALLER_LAYOUT CUDA_DYN_PREFIX_LAYOUT "bin/\?\?.*/arm64\0"
#else
#define CUDA_DYN_INSTALLER_LAYOUT CUDA_DYN_PREFIX_LAYOUT "bin/\?\?.*/x64\0bin/\?\?.*\0"
#endif

static int cuda_dyn_is_driver(const struct cuda_dyn_search *search) {
    return search->info->kind == CUDA_DYN_DRIVER_LIBRARY;
}

/* Frees `folder`. */
static int cuda_dyn_try_taken_folder(struct cuda_dyn_search *search, char *folder) {
    int over = folder && cuda_dyn_walk(folder, search->file, cuda_dyn_try_in_folder, search);
    free(folder);
    return over;
}

/* Frees `file`. */
static int cuda_dyn_try_beside(struct cuda_dyn_search *search, char *file) {
    int over = file && cuda_dyn_try_taken_folder(search, cuda_dyn_folder_of(file));
    free(file);
    return over;
}

CUDA_DYN_PRIVATE int cuda_dyn_try_shipped(struct cuda_dyn_search *search) {
    if (cuda_dyn_is_driver(search))
        return 0;
    char *added = cuda_dyn_os_added_folders();
    int over = cuda_dyn_try_beside(search, cuda_dyn_os_own_path(CUDA_DYN_FROM_MODULE)) ||
               cuda_dyn_try_beside(search, cuda_dyn_os_own_path(CUDA_DYN_FROM_EXECUTABLE)) ||
               (added && cuda_dyn_walk_list(added, search->file, cuda_dyn_try_in_folder, search));
    free(added);
    return over;
}

CUDA_DYN_PRIVATE int cuda_dyn_try_environment(struct cuda_dyn_search *search,
                                              const char *variable) {
    return !cuda_dyn_is_driver(search) &&
           (cuda_dyn_try_variable(search, variable, CUDA_DYN_SITE_PACKAGES,
                                  CUDA_DYN_WHEEL_LAYOUT) ||
            cuda_dyn_try_variable(search, variable, "Library\0", CUDA_DYN_PREFIX_LAYOUT) ||
            cuda_dyn_try_variable(search, variable, "", "bin\0"));
}

CUDA_DYN_PRIVATE int cuda_dyn_try_system(struct cuda_dyn_search *search) {
    return cuda_dyn_try_taken_folder(search, cuda_dyn_os_system_folder()) ||
           (!cuda_dyn_is_driver(search) && cuda_dyn_try_list(search, "PATH"));
}

CUDA_DYN_PRIVATE int cuda_dyn_try_prefix(struct cuda_dyn_search *search, const char *variable) {
    return !cuda_dyn_is_driver(search) &&
           cuda_dyn_try_variable(search, variable, "", CUDA_DYN_INSTALLER_LAYOUT);
}

CUDA_DYN_PRIVATE int cuda_dyn_try_usual(struct cuda_dyn_search *search) {
    return (search->info->kind == CUDA_DYN_TOOLKIT_LIBRARY &&
            cuda_dyn_try_variable(search, "ProgramFiles",
                                  "NVIDIA GPU Computing Toolkit/CUDA/v*\0NVIDIA/CUDNN/v*\0",
                                  CUDA_DYN_INSTALLER_LAYOUT)) ||
           (*search->info->folders && cuda_dyn_try_variable(search, "ProgramFiles", "", ""));
}

#endif
