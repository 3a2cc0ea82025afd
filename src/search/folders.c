/* Tries the library's file in a folder, in a list of folders, or under a prefix. */
#include "search/search.h"

/* Several names often lead to one folder; it is tried once. */
CUDA_DYN_PRIVATE int cuda_dyn_try_in_folder(void *context, const char *path) {
    struct cuda_dyn_search *search = (struct cuda_dyn_search *)context;
    char *folder = cuda_dyn_folder_of(path);
    char *real = folder ? cuda_dyn_os_real_path(folder) : NULL;
    char *key = NULL;
    if (real)
        cuda_dyn_append(&key, "\n%s%s\n", real, path + strlen(folder));
    int fresh = key ? !search->seen || !strstr(search->seen, key) : !search->terse;
    if (key && fresh)
        cuda_dyn_append(&search->seen, "%s", key);
    free(key);
    free(real);
    free(folder);
    return fresh && cuda_dyn_try(search, path, CUDA_DYN_IN_FOLDER);
}

/* Tries each folder of a variable that is written like PATH. */
CUDA_DYN_PRIVATE int cuda_dyn_try_list(struct cuda_dyn_search *search, const char *variable,
                                       const char *separators) {
    char *value = cuda_dyn_os_getenv(variable);
    int found = 0;
    search->loader_unsafe = 0;
    if (value && strlen(value) > CUDA_DYN_LONGEST_VALUE) {
        search->loader_unsafe = !cuda_dyn_is_usable(search, variable, value);
    } else {
        for (char *entry = value, *rest; entry && !found; entry = rest) {
            char *end = entry + strcspn(entry, separators);
            rest = *end ? end + 1 : NULL;
            *end = '\0';
            if (*entry && cuda_dyn_is_usable(search, variable, entry))
                found = cuda_dyn_walk(entry, search->file, cuda_dyn_try_in_folder, search);
            else if (cuda_dyn_walk(*entry ? entry : ".", search->file, cuda_dyn_exists, NULL))
                search->loader_unsafe = 1;
        }
    }
    free(value);
    return found;
}

/* Tries $variable/ROOT/FOLDER for each of the two lists, or /ROOT/FOLDER with no variable. */
CUDA_DYN_PRIVATE int cuda_dyn_try_roots(struct cuda_dyn_search *search, const char *variable,
                                        const char *roots, const char *layout) {
    char *base = variable ? cuda_dyn_os_getenv(variable) : cuda_dyn_join("/", "", "");
    int found = 0;
    if (base && (!variable || cuda_dyn_is_usable(search, variable, base))) {
        size_t seen = search->seen ? strlen(search->seen) : 0;
        search->terse = 1;
        do {
            for (const char *folder = layout; *folder && !found; folder = cuda_dyn_next(folder)) {
                char *pattern = NULL;
                cuda_dyn_append(&pattern, "%s%s%s/%s", roots, *roots ? "/" : "", folder,
                                search->file);
                found = pattern && cuda_dyn_walk(base, pattern, cuda_dyn_try_in_folder, search);
                free(pattern);
            }
        } while (!found && *roots && *(roots = cuda_dyn_next(roots)));
        search->terse = 0;
        if (variable && !found && seen == (search->seen ? strlen(search->seen) : 0))
            cuda_dyn_pass_over(search, variable, "nothing more to try under %.*s",
                               CUDA_DYN_LONGEST_SHOWN, base);
    }
    free(base);
    return found;
}
