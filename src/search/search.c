/* The order in which a library is looked for. */
#include "search/search.h"

static int cuda_dyn_try_everywhere(struct cuda_dyn_search *search) {
    char *resident = cuda_dyn_os_resident(search->file);
    int found = resident && cuda_dyn_try(search, resident, CUDA_DYN_RESIDENT);
    free(resident);
    if (found || (search->info->steps && search->info->steps->try_beside_needs(search)) ||
        cuda_dyn_try_list(search, "CUDA_DYN_PATH", CUDA_DYN_LIST_SEPARATOR))
        return 1;
    CUDA_DYN_EACH(folder, search->folders)
        if (cuda_dyn_walk(folder, search->file, cuda_dyn_try_in_folder, search))
            return 1;
    if (cuda_dyn_try_environment(search, "VIRTUAL_ENV") ||
        cuda_dyn_try_environment(search, "CONDA_PREFIX") || cuda_dyn_try_loader(search))
        return 1;
    CUDA_DYN_EACH(variable, search->info->prefix_variables) {
        if (cuda_dyn_try_prefix(search, variable))
            return 1;
    }
    return cuda_dyn_try_usual(search);
}

CUDA_DYN_PRIVATE void cuda_dyn_begin_search(struct cuda_dyn_search *search,
                                            const struct cuda_dyn_info *info, const char *folders) {
    memset(search, 0, sizeof *search);
    search->info = info;
    search->file = info->file;
    search->variable = info->variable;
    search->folders = folders;
}

CUDA_DYN_PRIVATE int cuda_dyn_find(struct cuda_dyn_search *search) {
    if (cuda_dyn_os_unavailable())
        return 0;
    int cancel_state = 0;
    cuda_dyn_os_count_search(1, &cancel_state);
    char *named = cuda_dyn_os_getenv(search->variable);
    int found;
    search->named = named != NULL;
    if (named)
        found = (cuda_dyn_is_usable(search, search->variable, named) &&
                 cuda_dyn_try(search, named, CUDA_DYN_NAMED)) ||
                cuda_dyn_pass_over(search, search->variable, "is set, so no other file is tried");
    else
        found = search->file && cuda_dyn_try_everywhere(search);
    free(named);
    cuda_dyn_os_count_search(-1, &cancel_state);
    if (found)
        cuda_dyn_log(search->path, "loaded");
    return found;
}

CUDA_DYN_PRIVATE void cuda_dyn_end_search(struct cuda_dyn_search *search) {
    free(search->tried);
    free(search->seen);
    free(search->path);
}
