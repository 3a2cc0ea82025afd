/* The order in which a library is looked for: what the user chose, what the program ships with,
 * the active environment, and then the system. */
#include "search/search.h"

/* The oldest first. */
static int cuda_dyn_try_added(struct cuda_dyn_search *search, const struct cuda_dyn_entry *folder) {
    return folder && (cuda_dyn_try_added(search, folder->next) ||
                      cuda_dyn_walk(folder->text, search->file, cuda_dyn_try_in_folder, search));
}

static int cuda_dyn_try_places(struct cuda_dyn_search *search) {
    const struct cuda_dyn_steps *steps = search->info->steps;
    search->source = CUDA_DYN_RESIDENT;
    if (cuda_dyn_walk_resident(cuda_dyn_matches, search->file, cuda_dyn_try, search))
        return 1;
    search->source = CUDA_DYN_IN_CHOSEN_FOLDER;
    if (cuda_dyn_try_list(search, "CUDA_DYN_PATH") ||
        cuda_dyn_try_added(search, (const struct cuda_dyn_entry *)search->folders))
        return 1;
    search->source = CUDA_DYN_SHIPPED;
    if (cuda_dyn_try_shipped(search))
        return 1;
    search->source = CUDA_DYN_IN_FOLDER;
    if ((steps && steps->try_related(search)) || cuda_dyn_try_environment(search, "VIRTUAL_ENV") ||
        cuda_dyn_try_environment(search, "CONDA_PREFIX"))
        return 1;
    search->source = CUDA_DYN_FROM_SYSTEM;
    if (cuda_dyn_try_system(search))
        return 1;
    search->source = CUDA_DYN_IN_FOLDER;
    CUDA_DYN_EACH(variable, search->info->prefix_variables)
        if (cuda_dyn_try_prefix(search, variable) ||
            (steps && steps->try_beside_prefix(search, variable)))
            return 1;
    return cuda_dyn_try_usual(search);
}

CUDA_DYN_PRIVATE int cuda_dyn_try_everywhere(struct cuda_dyn_search *search) {
    char *named = cuda_dyn_os_getenv(search->variable);
    if (!named)
        return search->file && cuda_dyn_try_places(search);
    search->source = CUDA_DYN_NAMED;
    if (!cuda_dyn_is_usable(search, search->variable, named) || !cuda_dyn_try(search, named))
        cuda_dyn_pass_over(search, search->variable, "is set, so no other file is tried");
    free(named);
    return 1;
}

CUDA_DYN_PRIVATE void cuda_dyn_begin_search(struct cuda_dyn_search *search,
                                            const struct cuda_dyn_info *info, void *folders) {
    memset(search, 0, sizeof *search);
    search->info = info;
    search->file = info->file;
    search->variable = info->variable;
    search->folders = folders;
    search->shortages = cuda_dyn_shortages();
}

CUDA_DYN_PRIVATE int cuda_dyn_find(struct cuda_dyn_search *search) {
    if (cuda_dyn_os_unavailable() || cuda_dyn_disabled_with(search->info))
        return 0;
    cuda_dyn_try_everywhere(search);
    if (!search->path && search->last_resort) {
        search->source = CUDA_DYN_NAMED;
        cuda_dyn_try(search, search->last_resort);
        search->source = CUDA_DYN_IN_FOLDER;
    }
    if (!search->path && search->info->steps)
        search->info->steps->note_other_version(search);
    if (search->handle)
        cuda_dyn_log(search->path, "loaded");
    return search->path != NULL;
}

CUDA_DYN_PRIVATE void cuda_dyn_end_search(struct cuda_dyn_search *search) {
    free(search->seen);
    free(search->last_resort);
    free(search->path);
    free(search->tried);
    free(search->cause);
}
