/* Tries the library's file in a folder, in a list of folders, or under a prefix. */
#include "search/search.h"

/* Several names often lead to one folder. `*seen` has a line for each real one, and for each
 * `file` in it that a wildcard has led to. */
CUDA_DYN_PRIVATE enum cuda_dyn_sight cuda_dyn_see(char **seen, const char *folder,
                                                  const char *file) {
    char *real = cuda_dyn_os_real_path(*folder ? folder : "/"), *line = NULL;
    if (real)
        cuda_dyn_append(&line, "\n%s/%s\n", real, file);
    enum cuda_dyn_sight sight = !line                          ? CUDA_DYN_ABSENT
                                : *seen && strstr(*seen, line) ? CUDA_DYN_SEEN
                                                               : CUDA_DYN_FRESH;
    if (sight == CUDA_DYN_FRESH)
        cuda_dyn_append(seen, "%s", line);
    free(line);
    free(real);
    return sight;
}

CUDA_DYN_PRIVATE int cuda_dyn_try_in_folder(void *context, const char *path) {
    struct cuda_dyn_search *search = (struct cuda_dyn_search *)context;
    if (!cuda_dyn_os_is_absolute(path))
        return cuda_dyn_pass_over(search, path, "skipped, as it is not an absolute path");
    char *folder = cuda_dyn_folder_of(path);
    const char *file = strchr(search->file, '*') ? cuda_dyn_base_name(path) : "";
    enum cuda_dyn_sight sight = folder ? cuda_dyn_see(&search->seen, folder, file) : CUDA_DYN_SEEN;
    free(folder);
    return (sight == CUDA_DYN_FRESH || (sight == CUDA_DYN_ABSENT && !search->terse)) &&
           cuda_dyn_try(search, path);
}

CUDA_DYN_PRIVATE int cuda_dyn_try_on_path(void *search, const char *path) {
#ifndef _WIN32
    char *whole = *path == '/' ? NULL : cuda_dyn_os_path_at_start(path);
    if (whole) {
        int over = cuda_dyn_try_in_folder(search, whole);
        free(whole);
        return over;
    }
#endif
    return cuda_dyn_try_in_folder(search, path);
}

/* Tries each folder of a variable that is written like PATH. */
CUDA_DYN_PRIVATE int cuda_dyn_try_list(struct cuda_dyn_search *search, const char *variable) {
    char *value = cuda_dyn_os_getenv(variable);
    int over =
        value &&
        (strlen(value) <= CUDA_DYN_LONGEST_VALUE || cuda_dyn_is_usable(search, variable, value)) &&
        cuda_dyn_walk_list(value, search->file, cuda_dyn_try_in_folder, search);
    free(value);
    return over;
}

static int cuda_dyn_try_layout(struct cuda_dyn_search *search, const char *base, const char *root,
                               const char *layout) {
    int over = 0;
    for (; *layout && !over; layout = cuda_dyn_next(layout)) {
        char *pattern = NULL;
        cuda_dyn_append(&pattern, "%s%s%s/%s", root, *root ? "/" : "", layout, search->file);
        over = pattern && cuda_dyn_walk(base, pattern, cuda_dyn_try_in_folder, search);
        free(pattern);
    }
    return over;
}

/* Tries base/ROOT/FOLDER for each root, if there are any, and for each folder of the layout and of
 * the library's own. */
CUDA_DYN_PRIVATE int cuda_dyn_try_under(struct cuda_dyn_search *search, const char *base,
                                        const char *roots, const char *layout) {
    int over;
    search->terse = 1;
    do
        over = cuda_dyn_try_layout(search, base, roots, layout) ||
               cuda_dyn_try_layout(search, base, roots, search->info->folders);
    while (!over && *roots && *(roots = cuda_dyn_next(roots)));
    search->terse = 0;
    return over;
}

/* The same, under the folder that a variable names. */
CUDA_DYN_PRIVATE int cuda_dyn_try_variable(struct cuda_dyn_search *search, const char *variable,
                                           const char *roots, const char *layout) {
    char *base = cuda_dyn_os_getenv(variable);
    int over = 0;
    if (base && cuda_dyn_is_usable(search, variable, base)) {
        over = cuda_dyn_try_under(search, base, roots, layout);
        if (!over && !*roots && (!search->tried || !strstr(search->tried, base)))
            cuda_dyn_pass_over(search, variable, "nothing to try under %.*s",
                               CUDA_DYN_LONGEST_SHOWN, base);
    }
    free(base);
    return over;
}
