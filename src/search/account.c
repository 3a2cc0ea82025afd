/* The account of a search: each file that was passed over, and what the user can do. */
#include "search/search.h"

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

CUDA_DYN_PRIVATE char *cuda_dyn_explain(const struct cuda_dyn_search *search) {
    const char *title = search->info->title;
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
                        search->tried ? search->tried : "", search->info->remedy, search->variable,
                        search->named ? "unset it" : "add its folder to CUDA_DYN_PATH");
    return text;
}
