/* Paths, and walks over those that a wildcard or a list of folders stands for. */
#include "os/os.h"

CUDA_DYN_PRIVATE const char *cuda_dyn_base_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !strchr(CUDA_DYN_SLASHES, name[-1]))
        name--;
    return name;
}

CUDA_DYN_PRIVATE char *cuda_dyn_folder_of(const char *path) {
    size_t length = (size_t)(cuda_dyn_base_name(path) - path);
    return cuda_dyn_copy(path, length ? length - 1 : 0);
}

CUDA_DYN_PRIVATE int cuda_dyn_keep_existing(void *place, const char *path) {
    return cuda_dyn_exists(path) && (*(char **)place = cuda_dyn_duplicate(path)) != NULL;
}

/* Either may be NULL. */
CUDA_DYN_PRIVATE int cuda_dyn_is_same_file(const char *a, const char *b) {
    char *real_a = a ? cuda_dyn_os_real_path(a) : NULL;
    char *real_b = b ? cuda_dyn_os_real_path(b) : NULL;
    int same = real_a && real_b && strcmp(real_a, real_b) == 0;
    free(real_a);
    free(real_b);
    return same;
}

/* Visits base/pattern, newest version first. Only `pattern` holds wildcards, so a user's folder is
 * always taken as it is spelled. */
CUDA_DYN_PRIVATE int cuda_dyn_walk(const char *base, const char *pattern, cuda_dyn_visit visit,
                                   void *context) {
    if (!*pattern)
        return visit(context, base);
    size_t length = strcspn(pattern, "/");
    const char *rest = pattern + length + (pattern[length] == '/');
    const char *slash =
        *base && strchr(CUDA_DYN_SLASHES, base[strlen(base) - 1]) ? "" : CUDA_DYN_SLASH;
    char *step = cuda_dyn_copy(pattern, length);
    int wild = step && strchr(step, '*'), done = 0;
    char *name = wild ? cuda_dyn_os_next_match(base, step, NULL) : step;
    while (name && !done) {
        char *path = cuda_dyn_join(base, slash, name);
        done = path && cuda_dyn_walk(path, rest, visit, context);
        free(path);
        if (!wild)
            break;
        char *following = done ? NULL : cuda_dyn_os_next_match(base, step, name);
        free(name);
        name = following;
    }
    free(step);
    return done;
}

CUDA_DYN_PRIVATE int cuda_dyn_walk_items(const char *list, const char *separators,
                                         const char *pattern, cuda_dyn_visit visit, void *context) {
    int done = 0;
    while (!done && *(list += strspn(list, separators))) {
        size_t length = strcspn(list, separators);
        char *folder = cuda_dyn_copy(list, length);
        done = folder && cuda_dyn_walk(folder, pattern, visit, context);
        free(folder);
        list += length;
    }
    return done;
}

CUDA_DYN_PRIVATE int cuda_dyn_walk_resident(cuda_dyn_name_test test, const char *key,
                                            cuda_dyn_visit visit, void *context) {
    int done = 0;
    char *path;
    for (int nth = 0; !done && (path = cuda_dyn_os_nth_resident(test, key, nth)) != NULL; nth++) {
        done = visit(context, path);
        free(path);
    }
    return done;
}
