/* Expands paths with wildcards, newest version first. */
#include "os/os.h"

CUDA_DYN_PRIVATE char *cuda_dyn_folder_of(const char *path) {
    size_t length = strlen(path);
    while (length > 0 && !strchr(CUDA_DYN_SLASHES, path[length - 1]))
        length--;
    return cuda_dyn_copy(path, length ? length - 1 : 0);
}

CUDA_DYN_PRIVATE int cuda_dyn_exists(void *unused, const char *path) {
    char *real = cuda_dyn_os_real_path(path);
    int exists = real != NULL;
    (void)unused;
    free(real);
    return exists;
}

/* Visits base/pattern until a visit returns nonzero. Only `pattern` holds wildcards, so a
 * user's folder is always taken as it is spelled. */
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
