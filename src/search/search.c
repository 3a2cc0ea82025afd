/* The order in which a library is looked for, and the account of a search that failed. */
#include "search/search.h"

enum {
    CUDA_DYN_LONGEST_VALUE = 32767, /* Windows' limit for a variable, applied everywhere */
    CUDA_DYN_LONGEST_SHOWN = 1024
};

CUDA_DYN_PRIVATE void cuda_dyn_log(const char *what, const char *outcome) {
    char *setting = cuda_dyn_os_getenv("CUDA_DYN_LOG");
    if (setting && *setting != '0')
        fprintf(stderr, "cuda-dyn: %.*s: %s\n", CUDA_DYN_LONGEST_SHOWN, what, outcome);
    free(setting);
}

/* Records why `what` is of no use. Returns 0, for the caller to pass on. */
CUDA_DYN_PRIVATE int cuda_dyn_pass_over(struct cuda_dyn_search *search, const char *what,
                                        const char *format, ...) {
    char *why = NULL;
    va_list arguments;
    va_start(arguments, format);
    cuda_dyn_vappend(&why, format, arguments);
    va_end(arguments);
    if (why) {
        cuda_dyn_append(&search->tried, "\n  %.*s: %s", CUDA_DYN_LONGEST_SHOWN, what, why);
        cuda_dyn_log(what, why);
    }
    free(why);
    return 0;
}

/* A relative path would lead into the working folder. */
CUDA_DYN_PRIVATE int cuda_dyn_is_usable(struct cuda_dyn_search *search, const char *variable,
                                        const char *path) {
    if (strlen(path) > CUDA_DYN_LONGEST_VALUE)
        return cuda_dyn_pass_over(search, variable, "skipped, as it is too long");
    return cuda_dyn_os_is_absolute(path) ||
           cuda_dyn_pass_over(search, variable, "skipped \"%.200s\", which is not an absolute path",
                              path);
}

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

CUDA_DYN_PRIVATE int cuda_dyn_exists(void *unused, const char *path) {
    char *real = cuda_dyn_os_real_path(path);
    int exists = real != NULL;
    (void)unused;
    free(real);
    return exists;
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

static int cuda_dyn_try_everywhere(struct cuda_dyn_search *search) {
    char *resident = cuda_dyn_os_resident(search->file);
    int found = resident && cuda_dyn_try(search, resident, CUDA_DYN_RESIDENT);
    free(resident);
    if (found || (search->companions && search->companions->try_beside_needs(search)) ||
        cuda_dyn_try_list(search, "CUDA_DYN_PATH", CUDA_DYN_LIST_SEPARATOR))
        return 1;
    for (const char *folder = search->folders; *folder; folder = cuda_dyn_next(folder))
        if (cuda_dyn_walk(folder, search->file, cuda_dyn_try_in_folder, search))
            return 1;
    if (cuda_dyn_os_try_environment(search, "VIRTUAL_ENV") ||
        cuda_dyn_os_try_environment(search, "CONDA_PREFIX") || cuda_dyn_os_try_loader(search))
        return 1;
    CUDA_DYN_EACH_FACT(variable, search->facts, "prefix") {
        if (cuda_dyn_os_try_prefix(search, variable))
            return 1;
    }
    return cuda_dyn_os_try_usual(search);
}

CUDA_DYN_PRIVATE void cuda_dyn_begin_search(struct cuda_dyn_search *search, const char *facts,
                                            const struct cuda_dyn_companions *companions,
                                            const char *folders) {
    memset(search, 0, sizeof *search);
    search->facts = facts;
    search->companions = companions;
    search->file = cuda_dyn_fact(facts, "file");
    search->variable = cuda_dyn_fact(facts, "variable");
    search->folders = folders;
}

CUDA_DYN_PRIVATE int cuda_dyn_find(struct cuda_dyn_search *search) {
    if (cuda_dyn_os_unavailable())
        return 0;
    int cancel_state = 0;
    cuda_dyn_os_count_search(1, &cancel_state);
    char *named = cuda_dyn_os_getenv(search->variable);
    int found;
    search->named = named != NULL;
    if (named)
        found = (cuda_dyn_is_usable(search, search->variable, named) &&
                 cuda_dyn_try(search, named, CUDA_DYN_NAMED)) ||
                cuda_dyn_pass_over(search, search->variable, "is set, so no other file is tried");
    else
        found = search->file && cuda_dyn_try_everywhere(search);
    free(named);
    cuda_dyn_os_count_search(-1, &cancel_state);
    if (found)
        cuda_dyn_log(search->path, "loaded");
    return found;
}

CUDA_DYN_PRIVATE char *cuda_dyn_explain(const struct cuda_dyn_search *search) {
    const char *title = cuda_dyn_fact(search->facts, "title");
    const char *obstacle = cuda_dyn_os_unavailable();
    char *text = NULL;
    if (obstacle || (!search->file && !search->tried))
        cuda_dyn_append(&text, "%s is not available %s", title,
                        obstacle ? obstacle : "on this system");
    else
        cuda_dyn_append(&text,
                        "cannot load %s (%s); tried:%s\n%s\nIf it is installed, set %s to the "
                        "file's absolute path, or %s.",
                        title, search->file ? search->file : search->variable,
                        search->tried ? search->tried : "", cuda_dyn_fact(search->facts, "remedy"),
                        search->variable,
                        search->named ? "unset it" : "add its folder to CUDA_DYN_PATH");
    return text;
}

CUDA_DYN_PRIVATE void cuda_dyn_end_search(struct cuda_dyn_search *search) {
    free(search->tried);
    free(search->seen);
    free(search->path);
}
