/* The files that a library opens later, by bare name: its parts, and other libraries. They are
 * large and often never used, so one is left alone if the library will come to the right file by
 * itself. Otherwise it is loaded now, by its path, and the library later finds it resident. */
#include "search/dependencies.h"

/* Ends the walk if the part is there and unfit. */
static int cuda_dyn_judge_part(void *context, const char *path) {
    struct cuda_dyn_plan *plan = (struct cuda_dyn_plan *)context;
    const char *why = cuda_dyn_exists(path) ? cuda_dyn_damage_of(path) : NULL;
    return why && !cuda_dyn_pass_over(plan->search, plan->candidate, "incomplete: %s: %s",
                                      cuda_dyn_base_name(path), why);
}

/* cuDNN first asks for a part under its full version, such as libcudnn_ops.so.9.20.0. No resident
 * library answers to that, so another installation on LD_LIBRARY_PATH would supply it. */
static int cuda_dyn_is_not_shadowed(struct cuda_dyn_plan *plan, const char *part) {
    char *list = cuda_dyn_os_getenv("LD_LIBRARY_PATH"), *real = cuda_dyn_os_real_path(part);
    char *first = NULL;
    if (list && real && cuda_dyn_matches("*.so.*.*", cuda_dyn_base_name(real)))
        cuda_dyn_walk_list(list, cuda_dyn_base_name(real), cuda_dyn_keep_existing, &first);
    int fit = !first || plan->search->source >= CUDA_DYN_NAMED ||
              cuda_dyn_is_same_file(first, real) ||
              cuda_dyn_pass_over(plan->search, plan->candidate,
                                 "would open %s, of another installation", first);
    free(first);
    free(real);
    free(list);
    return fit;
}

static int cuda_dyn_has_part(struct cuda_dyn_plan *plan, const char *name) {
    char *path = cuda_dyn_beside(plan->candidate, name), *resident = cuda_dyn_os_resident(name);
    int fit = path
                  ? !cuda_dyn_judge_part(plan, path) && cuda_dyn_is_not_shadowed(plan, path) &&
                        (!resident || cuda_dyn_stays_unmixed(plan, plan->candidate, name, resident))
                  : cuda_dyn_pass_over(plan->search, plan->candidate,
                                       "incomplete: %s is not beside it", name);
    free(resident);
    free(path);
    return fit;
}

static int cuda_dyn_mentions(const char *path, const char *text) {
    struct cuda_dyn_file file;
    int mentions = !cuda_dyn_os_map(path, &file) && cuda_dyn_find_text(&file, 0, text);
    cuda_dyn_os_unmap(&file);
    return mentions;
}

static char *cuda_dyn_locate_opened(struct cuda_dyn_plan *plan,
                                    const struct cuda_dyn_dependency *opened) {
    struct cuda_dyn_search search;
    cuda_dyn_begin_locating(&search, plan, opened->file, opened->detail);
    if (cuda_dyn_any(cuda_dyn_os_getenv(opened->detail)) || !plan->own_first ||
        !cuda_dyn_walk_installation(plan->candidate, opened->file, cuda_dyn_try_in_folder, &search))
        cuda_dyn_try_everywhere(&search);
    char *path = search.path;
    search.path = NULL;
    cuda_dyn_end_search(&search);
    return path;
}

/* Releases differ in what they require, so a missing file counts if the library spells its name. */
static int cuda_dyn_has_required(struct cuda_dyn_plan *plan,
                                 const struct cuda_dyn_dependency *required) {
    if (cuda_dyn_any(cuda_dyn_locate_opened(plan, required)))
        return 1;
    for (const struct cuda_dyn_planned *file = plan->first; file; file = file->next)
        if (file->in_family && cuda_dyn_mentions(file->path, required->file))
            return cuda_dyn_pass_over(plan->search, plan->candidate,
                                      "incomplete: it opens %s, which was not found",
                                      required->file);
    return 1;
}

/* When the search for the driver has failed, a library still opens it by name, and dlopen crashes
 * on a damaged one. */
static int cuda_dyn_opens_safely(struct cuda_dyn_plan *plan, const char *name) {
    struct cuda_dyn_image image;
    char *path = cuda_dyn_has_resident(name)
                     ? NULL
                     : cuda_dyn_os_would_open(cuda_dyn_os_module(CUDA_DYN_FROM_EXECUTABLE), name);
    if (!path)
        return 1;
    const char *why = cuda_dyn_image_read(path, &image);
    int fit = !why || !image.looks_loadable ||
              cuda_dyn_pass_over(plan->search, plan->candidate, "would open %s: %s", path, why);
    cuda_dyn_os_unmap(&image.file);
    free(path);
    return fit;
}

/* A replacement, such as ZLUDA's cuDNN, is one file that has no part and names none. */
static int cuda_dyn_has_parts(const struct cuda_dyn_plan *plan) {
    int has = 0;
    for (const struct cuda_dyn_dependency *part = plan->search->info->dependencies;
         !has && part->file; part++) {
        if (part->role > CUDA_DYN_FULL_PART)
            continue;
        char *stem = cuda_dyn_copy(part->file, strcspn(part->file, ".0123456789"));
        has = !stem || cuda_dyn_has_beside(plan->candidate, part->file) ||
              cuda_dyn_mentions(plan->candidate, stem);
        free(stem);
    }
    return has;
}

CUDA_DYN_PRIVATE int cuda_dyn_is_complete(struct cuda_dyn_plan *plan) {
    const struct cuda_dyn_info *info = plan->search->info;
    int has_parts = cuda_dyn_has_parts(plan), full = 0, fit = 1;
    CUDA_DYN_EACH_FILE(part, info, CUDA_DYN_FULL_PART)
        full = full || cuda_dyn_has_beside(plan->candidate, part->file);
    for (const struct cuda_dyn_dependency *other = info->dependencies; fit && other->file; other++)
        if ((other->role == CUDA_DYN_PART && has_parts) ||
            (other->role == CUDA_DYN_FULL_PART && full))
            fit = cuda_dyn_has_part(plan, other->file);
        else if (other->role == CUDA_DYN_OPTIONAL_PART)
            fit = !cuda_dyn_walk_versions(plan->candidate, other->file, cuda_dyn_judge_part, plan);
        else if (other->role == CUDA_DYN_REQUIRED)
            fit = cuda_dyn_has_required(plan, other);
        else if (other->role == CUDA_DYN_SOUGHT)
            fit = cuda_dyn_opens_safely(plan, other->file);
    return fit;
}

static int cuda_dyn_would_open(void *opener, const char *name, const char *path) {
    char *first = cuda_dyn_os_would_open(opener, name);
    int same = cuda_dyn_is_same_file(first, path);
    free(first);
    return same;
}

/* Loads the file, or else only what must be loaded ahead of it. */
static int cuda_dyn_load_ahead(const struct cuda_dyn_plan *outer, const char *name,
                               const char *path, int with_file) {
    struct cuda_dyn_plan plan = {outer->search, outer->candidate, NULL, NULL,
                                 NULL,          outer->own_first, 0,    0};
    int loaded = (with_file ? cuda_dyn_plan_file : cuda_dyn_plan_preloads)(&plan, name, path) &&
                 cuda_dyn_run_plan(&plan);
    cuda_dyn_end_plan(&plan, loaded);
    return loaded;
}

/* Returns 0 if the part is there, and fails to load. */
static int cuda_dyn_prepare_part(struct cuda_dyn_plan *plan, const char *name) {
    char *path = cuda_dyn_has_resident(name) ? NULL : cuda_dyn_beside(plan->candidate, name);
    int ready = !path || cuda_dyn_would_open(plan->handle, name, path) ||
                cuda_dyn_load_ahead(plan, name, path, 1);
    free(path);
    return ready;
}

/* A part that a pattern led to is asked for by the name that it will answer to. */
static int cuda_dyn_prepare_optional_part(void *plan, const char *path) {
    struct cuda_dyn_image image;
    if (!cuda_dyn_image_read(path, &image))
        cuda_dyn_prepare_part((struct cuda_dyn_plan *)plan, cuda_dyn_known_as(&image, path));
    cuda_dyn_os_unmap(&image.file);
    return 0;
}

/* Any of the files that were loaded with the library may be the one that opens it. Not finding it
 * is no failure: most programs never make the library open it. */
static void cuda_dyn_prepare_library(struct cuda_dyn_plan *plan,
                                     const struct cuda_dyn_dependency *opened) {
    char *resident = cuda_dyn_os_resident(opened->file);
    char *path = resident ? resident : cuda_dyn_locate_opened(plan, opened);
    if (!path)
        return;
    int reached = resident || cuda_dyn_would_open(plan->handle, opened->file, path);
    for (struct cuda_dyn_planned *file = plan->first; file && !resident; file = file->next)
        if (file->in_family && file->handle != plan->handle)
            reached = reached && cuda_dyn_would_open(file->handle, opened->file, path);
    cuda_dyn_load_ahead(plan, opened->file, path, !reached);
    free(path);
}

/* Returns 0 if a part that the library cannot do without fails to load. */
CUDA_DYN_PRIVATE int cuda_dyn_prepare_opens(struct cuda_dyn_plan *plan) {
    int ready = 1;
    for (const struct cuda_dyn_dependency *other = plan->search->info->dependencies;
         ready && other->file; other++)
        if (other->role == CUDA_DYN_PART || other->role == CUDA_DYN_FULL_PART)
            ready = cuda_dyn_prepare_part(plan, other->file);
        else if (other->role == CUDA_DYN_OPTIONAL_PART)
            cuda_dyn_walk_versions(plan->candidate, other->file, cuda_dyn_prepare_optional_part,
                                   plan);
        else if (other->role == CUDA_DYN_OPENED || other->role == CUDA_DYN_REQUIRED)
            cuda_dyn_prepare_library(plan, other);
    return ready;
}
