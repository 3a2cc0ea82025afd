/* Loads a candidate with the files that belong to it. */
#include "search/dependencies.h"

/* It is used as it is, unless only asking can tell it from another version. It still gets help
 * with what it opens, since the thread that loaded it may not have come that far. */
static int cuda_dyn_take_resident(struct cuda_dyn_plan *plan) {
    struct cuda_dyn_search *search = plan->search;
    if ((plan->handle = cuda_dyn_open(search, plan->candidate, plan->candidate)) == NULL)
        return 0;
    int fit = !strchr(search->file, '*') || cuda_dyn_says_built_for_us(plan);
    if (fit && cuda_dyn_plan_preloads(plan, search->file, plan->candidate) &&
        cuda_dyn_run_plan(plan))
        cuda_dyn_prepare_opens(plan);
    if (fit && !cuda_dyn_ran_short(search))
        return 1;
    cuda_dyn_os_close(plan->handle);
    return 0;
}

static int cuda_dyn_judge_and_load(struct cuda_dyn_plan *plan) {
    const char *name = plan->search->file ? plan->search->file : plan->candidate;
    int fit = cuda_dyn_plan_file(plan, name, plan->candidate) && cuda_dyn_is_complete(plan) &&
              cuda_dyn_seems_built_for_us(plan);
    if (!fit || plan->search->dry_run)
        return fit;
    plan->handle = cuda_dyn_run_plan(plan) ? plan->last->handle : NULL;
    return plan->handle && cuda_dyn_says_built_for_us(plan) && cuda_dyn_prepare_opens(plan) &&
           !cuda_dyn_ran_short(plan->search);
}

static int cuda_dyn_load_with(struct cuda_dyn_search *search, const char *path, int own_first) {
    struct cuda_dyn_plan plan = {search, path, NULL, NULL, NULL, own_first, 0, 0};
    int fit = search->source == CUDA_DYN_RESIDENT ? cuda_dyn_take_resident(&plan)
                                                  : cuda_dyn_judge_and_load(&plan);
    search->handle = fit ? plan.handle : NULL;
    cuda_dyn_end_plan(&plan, fit);
    return fit || (plan.from_outside && cuda_dyn_load_with(search, path, 1));
}

/* A file that the user chose brings its own installation. Any other gets what it would when linked,
 * and its own installation only if that fails. */
static int cuda_dyn_load_together(struct cuda_dyn_search *search, const char *path) {
    int chosen = search->source == CUDA_DYN_IN_CHOSEN_FOLDER || search->source == CUDA_DYN_NAMED;
    return cuda_dyn_load_with(search, path, chosen);
}

static int cuda_dyn_note_if_other_version(void *context, const char *path) {
    struct cuda_dyn_search *search = (struct cuda_dyn_search *)context;
    return cuda_dyn_is_other_version(cuda_dyn_base_name(path), search->file) &&
           !cuda_dyn_pass_over(search, path, "is installed, but is another major version");
}

/* After a search that met no file at all, looks through its folders for any version. */
static void cuda_dyn_note_other_version(struct cuda_dyn_search *search) {
    const char *file = search->cause || search->info->per_toolkit ? NULL : search->file;
    const char *ending = file ? strstr(file, ".so.") : NULL;
    char *pattern = NULL;
    if (ending)
        cuda_dyn_append(&pattern, "%.*s.so.*", (int)(ending - file), file);
    CUDA_DYN_EACH(member, search->info->family)
        if (file && !pattern && cuda_dyn_matches(member, file))
            pattern = cuda_dyn_duplicate(member);
    if (pattern && search->seen)
        cuda_dyn_walk_items(search->seen, "\n", pattern, cuda_dyn_note_if_other_version, search);
    free(pattern);
}

const struct cuda_dyn_steps cuda_dyn_dependency_steps = {
    cuda_dyn_try_related, cuda_dyn_try_beside_prefix, cuda_dyn_note_other_version,
    cuda_dyn_load_together};
