/* Plans the loading of a file. A need is a library that the file is linked to. Each is looked for
 * and judged in turn, with its own needs, so that dlopen meets no file that was not judged.
 *
 * A need comes from where the OS loader takes it. But one of the library's own family comes from
 * its installation, unless LD_LIBRARY_PATH or a run path has it. */
#include "search/dependencies.h"

/* A file whose needs are being planned, and the one that led to it. */
struct cuda_dyn_user {
    const struct cuda_dyn_user *parent;
    const char *name, *path;
    struct cuda_dyn_image image;
};

static int cuda_dyn_plan_with_needs(struct cuda_dyn_plan *plan, const struct cuda_dyn_user *parent,
                                    const char *name, const char *path, int in_family);

static int cuda_dyn_is_planned(const struct cuda_dyn_plan *plan, const struct cuda_dyn_user *user,
                               const char *name) {
    for (const struct cuda_dyn_planned *file = plan->first; file; file = file->next)
        if (cuda_dyn_matches(file->name, name))
            return 1;
    for (; user; user = user->parent)
        if (cuda_dyn_matches(user->name, name))
            return 1;
    return 0;
}

CUDA_DYN_PRIVATE void cuda_dyn_begin_locating(struct cuda_dyn_search *search,
                                              const struct cuda_dyn_plan *plan, const char *name,
                                              const char *variable) {
    cuda_dyn_begin_search(search, plan->search->info, plan->search->folders);
    search->shortages = plan->search->shortages;
    search->file = name;
    search->variable = variable;
    search->close_to = plan->candidate;
    search->locating = 1;
}

/* Those of the files that led to it count too, as an old-style run path serves its needs' needs. */
static int cuda_dyn_try_run_paths(struct cuda_dyn_search *search,
                                  const struct cuda_dyn_user *user) {
    return user && (cuda_dyn_walk_run_path(user->image.run_path, user->path, search->file,
                                           cuda_dyn_try_on_path, search) ||
                    cuda_dyn_try_run_paths(search, user->parent));
}

/* A library's parts are never taken from elsewhere: the path may hold those of a rejected copy. */
static int cuda_dyn_follows_path(const struct cuda_dyn_plan *plan, const char *name) {
    const struct cuda_dyn_dependency *other = plan->search->info->dependencies;
    for (; other && other->file; other++)
        if (other->role <= CUDA_DYN_OPTIONAL_PART && cuda_dyn_matches(other->file, name))
            return 0;
    return !plan->own_first;
}

/* The program may call a need too, so its path comes first, whatever the order of the calls. */
static int cuda_dyn_try_as_linked(struct cuda_dyn_search *search,
                                  const struct cuda_dyn_user *user) {
    return cuda_dyn_try_shipped(search) || cuda_dyn_try_run_paths(search, user);
}

/* Whether a linked program would have had the candidate with `bound` too. */
static int cuda_dyn_is_as_linked(struct cuda_dyn_plan *plan, const struct cuda_dyn_user *user,
                                 const char *name, const char *bound) {
    if (!cuda_dyn_follows_path(plan, name))
        return 0;
    if (plan->search->source == CUDA_DYN_SHIPPED)
        return 1;
    struct cuda_dyn_search search;
    cuda_dyn_begin_locating(&search, plan, name, "");
    int same = cuda_dyn_try_as_linked(&search, user) && cuda_dyn_is_same_file(search.path, bound);
    cuda_dyn_end_search(&search);
    return same;
}

static void cuda_dyn_try_own_first(struct cuda_dyn_search *search,
                                   const struct cuda_dyn_user *user) {
    if (!cuda_dyn_walk_installation(user->path, search->file, cuda_dyn_try_in_folder, search) &&
        !cuda_dyn_try_run_paths(search, user))
        cuda_dyn_try_everywhere(search);
}

/* A need such as libstdc++. */
static void cuda_dyn_try_foreign(struct cuda_dyn_search *search, const struct cuda_dyn_user *user) {
    if (cuda_dyn_os_is_absolute(search->file))
        cuda_dyn_try(search, search->file);
    else if (!cuda_dyn_try_as_linked(search, user) && !cuda_dyn_try_system(search))
        cuda_dyn_try_own_first(search, user);
}

static int cuda_dyn_is_that_file(void *file, const char *path) {
    return cuda_dyn_is_same_file(*(const char **)file, path);
}

CUDA_DYN_PRIVATE const char *cuda_dyn_damage_of(const char *path) {
    struct cuda_dyn_image image;
    const char *why = cuda_dyn_image_read(path, &image);
    cuda_dyn_os_unmap(&image.file);
    return why;
}

/* The file `user` is about to be bound to `bound` for `name`. That is a mix if it has a copy of its
 * own, or if the other installation has a `user` of its own. Where a linked program would have got
 * this candidate, it gives way only if both hold. */
CUDA_DYN_PRIVATE int cuda_dyn_stays_unmixed(struct cuda_dyn_plan *plan, const char *user,
                                            const char *name, const char *bound) {
    enum cuda_dyn_source source = plan->search->source;
    if (source >= CUDA_DYN_NAMED ||
        cuda_dyn_walk_versions(user, name, cuda_dyn_is_that_file, (void *)&bound))
        return 1;
    char *twin = cuda_dyn_beside(bound, cuda_dyn_base_name(user));
    int has_own = cuda_dyn_has_beside(user, name);
    int has_rival = twin && !cuda_dyn_is_same_file(twin, user) && !cuda_dyn_damage_of(twin);
    free(twin);
    if (source >= CUDA_DYN_FROM_SYSTEM ? !(has_own && has_rival) : !has_own && !has_rival)
        return 1;
    return cuda_dyn_pass_over(plan->search, plan->candidate,
                              "would be bound to %s, of another installation", bound);
}

/* The variable with which the user names the need, or "". NULL if the need is of another version
 * than a toolkit's library must have: cuSPARSE has one name in two versions of CUDA. */
static const char *cuda_dyn_variable_for(const struct cuda_dyn_info *info, const char *name) {
    CUDA_DYN_EACH_FILE(need, info, CUDA_DYN_NEEDED) {
        if (cuda_dyn_matches(need->file, name))
            return need->detail;
        if (info->kind == CUDA_DYN_TOOLKIT_LIBRARY && cuda_dyn_is_other_version(name, need->file))
            return NULL;
    }
    return "";
}

/* Only the OS loader can fill these in. */
static int cuda_dyn_has_other_tokens(const char *run_path) {
    return strchr(run_path, '$') && (strstr(run_path, "LIB") || strstr(run_path, "PLATFORM"));
}

static int cuda_dyn_plan_absent(struct cuda_dyn_plan *plan, const struct cuda_dyn_user *user,
                                struct cuda_dyn_search *search, int in_family, int named) {
    const char *name = search->file;
    int on_path = in_family && !named && cuda_dyn_follows_path(plan, name) &&
                  cuda_dyn_try_as_linked(search, user);
    if (on_path)
        plan->from_outside |=
            search->path &&
            !cuda_dyn_walk_versions(user->path, name, cuda_dyn_is_that_file, &search->path);
    else if (named)
        cuda_dyn_try_everywhere(search);
    else if (in_family)
        cuda_dyn_try_own_first(search, user);
    else
        cuda_dyn_try_foreign(search, user);
    plan->avoids_damage |= !in_family && search->cause;
    if (search->path)
        return (named || !in_family || on_path ||
                cuda_dyn_stays_unmixed(plan, user->path, name, search->path)) &&
               cuda_dyn_plan_with_needs(plan, user, name, search->path, in_family);
    if (search->cause)
        return cuda_dyn_pass_over(plan->search, plan->candidate, "needs %s", search->cause);
    return cuda_dyn_has_other_tokens(user->image.run_path) ||
           cuda_dyn_pass_over(plan->search, plan->candidate, "needs %s, which was not found", name);
}

static int cuda_dyn_plan_need(struct cuda_dyn_plan *plan, const struct cuda_dyn_user *user,
                              const char *name) {
    const struct cuda_dyn_info *info = plan->search->info;
    const char *variable = cuda_dyn_variable_for(info, name);
    if (!variable)
        return cuda_dyn_pass_over(plan->search, plan->candidate,
                                  "needs %s, of another major version", name);
    if (cuda_dyn_is_planned(plan, user, name))
        return 1;
    int in_family = *variable || cuda_dyn_is_in_family(info->family, name), fit = 1;
    int named = cuda_dyn_any(cuda_dyn_os_getenv(variable));
    char *resident = cuda_dyn_os_resident(name);
    if (resident) {
        fit = named || !in_family || cuda_dyn_is_as_linked(plan, user, name, resident) ||
              cuda_dyn_stays_unmixed(plan, user->path, name, resident);
    } else if (in_family || !cuda_dyn_os_supplies(name)) {
        struct cuda_dyn_search search;
        cuda_dyn_begin_locating(&search, plan, name, variable);
        fit = cuda_dyn_plan_absent(plan, user, &search, in_family, named);
        cuda_dyn_end_search(&search);
    }
    free(resident);
    return fit;
}

/* The description may name needs that the file does not: it loads them with a delay, or was linked
 * without them. Those count where they are at hand. */
static int cuda_dyn_plan_described_needs(struct cuda_dyn_plan *plan,
                                         const struct cuda_dyn_user *user) {
    CUDA_DYN_EACH_FILE(need, plan->search->info, CUDA_DYN_NEEDED) {
        int named = cuda_dyn_any(cuda_dyn_os_getenv(need->detail));
        if (!strchr(need->file, '*') && (named || cuda_dyn_has_beside(user->path, need->file)) &&
            !cuda_dyn_plan_need(plan, user, need->file))
            return 0;
    }
    return 1;
}

static int cuda_dyn_add_to_plan(struct cuda_dyn_plan *plan, const char *name, const char *path,
                                int in_family) {
    struct cuda_dyn_planned *file = (struct cuda_dyn_planned *)cuda_dyn_allocate(sizeof *file);
    if (!file)
        return 0;
    file->name = cuda_dyn_duplicate(name);
    file->path = cuda_dyn_duplicate(path);
    file->in_family = in_family;
    *(plan->last ? &plan->last->next : &plan->first) = file;
    plan->last = file;
    return file->name && file->path;
}

static int cuda_dyn_plan_with_needs(struct cuda_dyn_plan *plan, const struct cuda_dyn_user *parent,
                                    const char *name, const char *path, int in_family) {
    struct cuda_dyn_user user;
    user.parent = parent;
    user.name = name;
    user.path = path;
    const char *why = cuda_dyn_image_read(path, &user.image), *need;
    int fit = !why || cuda_dyn_pass_over(plan->search, plan->candidate, "%s: %s", path, why);
    if (fit && path == plan->candidate)
        fit = cuda_dyn_plan_described_needs(plan, &user);
    for (int nth = 0; fit && (need = cuda_dyn_image_need(&user.image, nth)) != NULL; nth++)
        fit = cuda_dyn_plan_need(plan, &user, need);
    cuda_dyn_os_unmap(&user.image.file);
    return fit && cuda_dyn_plan_preloads(plan, name, path) &&
           cuda_dyn_add_to_plan(plan, name, path, in_family);
}

CUDA_DYN_PRIVATE int cuda_dyn_plan_file(struct cuda_dyn_plan *plan, const char *name,
                                        const char *path) {
    return cuda_dyn_plan_with_needs(plan, NULL, name, path, 1);
}

/* Windows knows a loaded library by its file's name. */
CUDA_DYN_PRIVATE const char *cuda_dyn_known_as(const struct cuda_dyn_image *image,
                                               const char *path) {
#ifndef _WIN32
    if (*image->name)
        return image->name;
#endif
    (void)image;
    return cuda_dyn_base_name(path);
}

/* Ends the walk if the file is unfit. Several names may lead to one library. */
static int cuda_dyn_plan_preload(void *context, const char *path) {
    struct cuda_dyn_plan *plan = (struct cuda_dyn_plan *)context;
    struct cuda_dyn_image image;
    if (!cuda_dyn_exists(path))
        return 0;
    const char *name = cuda_dyn_image_read(path, &image) ? path : cuda_dyn_known_as(&image, path);
    int fit = cuda_dyn_has_resident(name) || cuda_dyn_is_planned(plan, NULL, name) ||
              cuda_dyn_plan_file(plan, name, path);
    cuda_dyn_os_unmap(&image.file);
    return !fit;
}

/* What is loaded ahead of the library `name`, whose file is `path`. */
CUDA_DYN_PRIVATE int cuda_dyn_plan_preloads(struct cuda_dyn_plan *plan, const char *name,
                                            const char *path) {
    CUDA_DYN_EACH_FILE(preload, plan->search->info, CUDA_DYN_PRELOADED)
        if (cuda_dyn_matches(preload->detail, name) &&
            cuda_dyn_walk_versions(path, preload->file, cuda_dyn_plan_preload, plan))
            return 0;
    return 1;
}

static int cuda_dyn_load_files(struct cuda_dyn_plan *plan, int all) {
    for (struct cuda_dyn_planned *file = plan->first; file; file = file->next) {
        if (!file->handle && (all || file->in_family))
            file->handle = cuda_dyn_open(plan->search, plan->candidate, file->path);
        if (!file->handle && file->in_family)
            return 0;
    }
    return 1;
}

/* A library that is loaded by its path is then found under its name by those that need it. */
CUDA_DYN_PRIVATE int cuda_dyn_run_plan(struct cuda_dyn_plan *plan) {
    int has_foreign = 0;
    for (const struct cuda_dyn_planned *file = plan->first; file; file = file->next)
        has_foreign |= !file->in_family;
    return (has_foreign && !plan->avoids_damage && cuda_dyn_load_files(plan, 0)) ||
           cuda_dyn_load_files(plan, 1);
}

CUDA_DYN_PRIVATE void cuda_dyn_end_plan(struct cuda_dyn_plan *plan, int keep_loaded) {
    for (struct cuda_dyn_planned *file; (file = plan->first) != NULL; free(file)) {
        plan->first = file->next;
        if (file->handle && !keep_loaded)
            cuda_dyn_os_close(file->handle);
        free(file->name);
        free(file->path);
    }
}
