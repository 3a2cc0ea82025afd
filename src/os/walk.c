/* Expands paths with wildcards, newest version first. */
#include "os/os.h"

CUDA_DYN_PRIVATE char *cuda_dyn_folder_of(const char *path) {
    size_t length = strlen(path);
    while (length > 0 && !strchr(CUDA_DYN_SLASHES, path[length - 1]))
        length--;
    return cuda_dyn_copy(path, length ? length - 1 : 0);
}

/* Compares runs of digits as numbers, so that cuda-12.10 ranks above cuda-12.9. */
static int cuda_dyn_compare(const char *a, const char *b) {
    while (*a && *a == *b)
        a++, b++;
    int longer = (int)strspn(a, "0123456789") - (int)strspn(b, "0123456789");
    return longer ? longer : *a - *b;
}

CUDA_DYN_PRIVATE void cuda_dyn_rank(char **best, const char *name, const char *pattern,
                                    const char *below) {
    if (*name == '.' || !cuda_dyn_matches(pattern, name) ||
        (below && cuda_dyn_compare(name, below) >= 0) ||
        (*best && cuda_dyn_compare(name, *best) <= 0))
        return;
    free(*best);
    *best = cuda_dyn_join(name, "", "");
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
