/* An installation is a set of folders that were installed together: those under a toolkit's prefix,
 * NVIDIA's wheels in one site-packages, or one CUDA version's prefixes in the HPC SDK. It is told
 * from the path of any of its files. */
#include "search/dependencies.h"

/* One walk over an installation. Links often lead to one folder; it is visited once. */
struct cuda_dyn_folder_walk {
    const char *name;
    cuda_dyn_visit visit;
    void *context;
    char *seen;
};

static int cuda_dyn_visit_folder(void *context, const char *folder) {
    struct cuda_dyn_folder_walk *walk = (struct cuda_dyn_folder_walk *)context;
    return cuda_dyn_see(&walk->seen, folder, "") == CUDA_DYN_FRESH &&
           cuda_dyn_walk(folder, walk->name, walk->visit, walk->context);
}

static int cuda_dyn_walk_layout(const char *base, const char *layout,
                                struct cuda_dyn_folder_walk *walk) {
    CUDA_DYN_EACH(folder, layout)
        if (cuda_dyn_walk(base, folder, cuda_dyn_visit_folder, walk))
            return 1;
    return 0;
}

/* What is left of `folder` once one of the layout's folders is taken off its end, or NULL. The
 * longest wins, so that targets/x86_64-linux/lib is not taken for a prefix's lib. */
static char *cuda_dyn_base_of(const char *folder, const char *layout) {
    const char *longest = NULL;
    CUDA_DYN_EACH(pattern, layout) {
        const char *tail = folder + strlen(folder);
        for (const char *step = pattern; step && tail > folder; step = strchr(step + 1, '/'))
            while (--tail > folder && !strchr(CUDA_DYN_SLASHES, *tail))
                continue;
        if (*tail && cuda_dyn_matches(pattern, tail + 1) && (!longest || tail < longest))
            longest = tail;
    }
    return longest ? cuda_dyn_copy(folder, (size_t)(longest - folder)) : NULL;
}

/* The HPC SDK has cuda/13.0, math_libs/13.0 and comm_libs/13.0/nccl side by side. */
static int cuda_dyn_walk_sdk(const char *prefix, struct cuda_dyn_folder_walk *walk) {
    static const char parts[] = "cuda\0math_libs\0comm_libs\0", inside[] = "cuda/*\0math_libs/*\0";
    static const char layout[] = CUDA_DYN_PREFIX_LAYOUT "nccl/lib\0";
    char *sdk = cuda_dyn_base_of(prefix, inside);
    int done = 0;
    for (const char *part = parts; sdk && *part && !done; part = cuda_dyn_next(part)) {
        char *other = NULL;
        cuda_dyn_append(&other, "%s/%s/%s", sdk, part, cuda_dyn_base_name(prefix));
        done = other && cuda_dyn_walk_layout(other, layout, walk);
        free(other);
    }
    free(sdk);
    return done;
}

static int cuda_dyn_walk_around(const char *folder, struct cuda_dyn_folder_walk *walk) {
    if (cuda_dyn_visit_folder(walk, folder))
        return 1;
    char *packages = cuda_dyn_base_of(folder, CUDA_DYN_WHEEL_LAYOUT);
    char *prefix = packages ? NULL : cuda_dyn_base_of(folder, CUDA_DYN_PREFIX_LAYOUT);
    int done = (packages && cuda_dyn_walk_layout(packages, CUDA_DYN_WHEEL_LAYOUT, walk)) ||
               (prefix && (cuda_dyn_walk_layout(prefix, CUDA_DYN_PREFIX_LAYOUT, walk) ||
                           cuda_dyn_walk_sdk(prefix, walk)));
    free(packages);
    free(prefix);
    return done;
}

/* A link belongs both where it lies and where it leads. A resident library's path may be relative
 * to a working folder of long ago. */
CUDA_DYN_PRIVATE int cuda_dyn_walk_installation(const char *path, const char *name,
                                                cuda_dyn_visit visit, void *context) {
    if (!cuda_dyn_os_is_absolute(path))
        return 0;
    struct cuda_dyn_folder_walk walk = {name, visit, context, NULL};
    char *folder = cuda_dyn_folder_of(path);
    int done = folder && cuda_dyn_walk_around(folder, &walk);
    char *real = done || !folder ? NULL : cuda_dyn_os_real_path(path);
    char *real_folder = real ? cuda_dyn_folder_of(real) : NULL;
    if (real_folder && strcmp(real_folder, folder) != 0)
        done = cuda_dyn_walk_around(real_folder, &walk);
    free(walk.seen);
    free(real_folder);
    free(real);
    free(folder);
    return done;
}

CUDA_DYN_PRIVATE int cuda_dyn_walk_versions(const char *path, const char *name,
                                            cuda_dyn_visit visit, void *context) {
    if (cuda_dyn_walk_installation(path, name, visit, context))
        return 1;
    char *longer = cuda_dyn_matches("*.so.*", name) ? cuda_dyn_join(name, ".", "*") : NULL;
    int done = longer && cuda_dyn_walk_installation(path, longer, visit, context);
    free(longer);
    return done;
}

CUDA_DYN_PRIVATE char *cuda_dyn_beside(const char *path, const char *name) {
    char *found = NULL;
    cuda_dyn_walk_versions(path, name, cuda_dyn_keep_existing, &found);
    return found;
}

CUDA_DYN_PRIVATE int cuda_dyn_is_in_family(const char *family, const char *name) {
    CUDA_DYN_EACH(pattern, family)
        if (cuda_dyn_matches(pattern, name))
            return 1;
    return 0;
}

static int cuda_dyn_try_installation(void *search, const char *path) {
    const char *file = ((struct cuda_dyn_search *)search)->file;
    return cuda_dyn_walk_installation(path, file, cuda_dyn_try_in_folder, search);
}

/* Fedora keeps compiled packages under lib64 and pure ones, NVIDIA's among them, under lib. */
static int cuda_dyn_try_packages(struct cuda_dyn_search *search, const char *folder) {
    char *prefix = cuda_dyn_base_of(folder, "lib*/python*/*-packages\0"), *twins = NULL;
    const char *rest = prefix ? strpbrk(folder + strlen(prefix) + 1, CUDA_DYN_SLASHES) : NULL;
    if (rest)
        cuda_dyn_append(&twins, "lib%s%clib64%s%c", rest, '\0', rest, '\0');
    int over = cuda_dyn_try_under(search, folder, "", CUDA_DYN_WHEEL_LAYOUT) ||
               (twins && cuda_dyn_try_under(search, prefix, twins, CUDA_DYN_WHEEL_LAYOUT));
    free(twins);
    free(prefix);
    return over;
}

/* Any folder above an extension may be the one that Python imported it from. Frees `path`. */
static int cuda_dyn_try_above(struct cuda_dyn_search *search, char *path) {
    int over = 0, absolute = path && cuda_dyn_os_is_absolute(path);
    for (const char *name; absolute && !over && (name = cuda_dyn_base_name(path)) > path + 1;) {
        path[name - path - 1] = '\0';
        over = !cuda_dyn_os_is_public(path) && cuda_dyn_try_packages(search, path);
    }
    free(path);
    return over;
}

/* A relative entry leads into the working folder, which only Python itself would trust. */
static int cuda_dyn_try_python_path_entry(void *search, const char *entry) {
    int trusted = cuda_dyn_os_is_absolute(entry) || cuda_dyn_any(cuda_dyn_os_python());
    char *folder = trusted ? cuda_dyn_os_real_path(entry) : NULL;
    int over = folder && cuda_dyn_try_packages((struct cuda_dyn_search *)search, folder);
    free(folder);
    return over;
}

/* NVIDIA's wheels, where Python would import them. The module's path is taken both as it was loaded
 * and as links lead. An interpreter lies in its environment's bin or Scripts, or at its top. */
static int cuda_dyn_try_wheels(struct cuda_dyn_search *search) {
    if (cuda_dyn_try_above(search, cuda_dyn_os_path_of(cuda_dyn_os_module(CUDA_DYN_FROM_MODULE))) ||
        cuda_dyn_try_above(search, cuda_dyn_os_own_path(CUDA_DYN_FROM_MODULE)))
        return 1;
    char *python = cuda_dyn_os_python(), *list = cuda_dyn_os_getenv("PYTHONPATH");
    char *folder = python ? cuda_dyn_folder_of(python) : NULL;
    char *prefix = folder ? cuda_dyn_base_of(folder, "bin\0Scripts\0") : NULL;
    int over = (list && cuda_dyn_walk_list(list, "", cuda_dyn_try_python_path_entry, search)) ||
               (folder && cuda_dyn_try_under(search, prefix ? prefix : folder,
                                             CUDA_DYN_SITE_PACKAGES, CUDA_DYN_WHEEL_LAYOUT));
    free(prefix);
    free(folder);
    free(list);
    free(python);
    return over;
}

CUDA_DYN_PRIVATE int cuda_dyn_try_related(struct cuda_dyn_search *search) {
    return cuda_dyn_try_wheels(search) ||
           (search->close_to && cuda_dyn_try_installation(search, search->close_to)) ||
           cuda_dyn_walk_resident(cuda_dyn_is_in_family, search->info->family,
                                  cuda_dyn_try_installation, search);
}

/* The rest of the HPC SDK, if the variable names a prefix in it. Its plain "cuda" has links into
 * the default version. */
CUDA_DYN_PRIVATE int cuda_dyn_try_beside_prefix(struct cuda_dyn_search *search,
                                                const char *variable) {
    char *value = cuda_dyn_os_getenv(variable);
    char *link =
        value && cuda_dyn_os_is_absolute(value) ? cuda_dyn_join(value, "/", "lib64") : NULL;
    char *folder = link ? cuda_dyn_os_real_path(link) : NULL;
    char *prefix = folder ? cuda_dyn_base_of(folder, CUDA_DYN_PREFIX_LAYOUT) : NULL;
    struct cuda_dyn_folder_walk walk = {search->file, cuda_dyn_try_in_folder, search, NULL};
    int over = prefix && cuda_dyn_walk_sdk(prefix, &walk);
    free(walk.seen);
    free(prefix);
    free(folder);
    free(link);
    free(value);
    return over;
}
