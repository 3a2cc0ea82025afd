/* The account of a search: each file that was passed over, and what the user can do. */
#include "search/search.h"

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
        if (!search->cause && (search->source == CUDA_DYN_NAMED ||
                               (cuda_dyn_base_name(what) != what && cuda_dyn_exists(what))))
            cuda_dyn_append(&search->cause, "%.*s: %s", CUDA_DYN_LONGEST_SHOWN, what, why);
        if (!search->locating)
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

CUDA_DYN_PRIVATE int cuda_dyn_ran_short(const struct cuda_dyn_search *search) {
    return cuda_dyn_shortages() != search->shortages;
}

/* Whether an item of the text, between commas or spaces, is this word in any case. */
static int cuda_dyn_has_word(const char *text, const char *word) {
    for (size_t length; *(text += strspn(text, ", ")); text += length) {
        size_t same = 0;
        length = strcspn(text, ", ");
        while (same < length && word[same] && (text[same] | ' ') == (word[same] | ' '))
            same++;
        if (same == length && !word[same])
            return 1;
    }
    return 0;
}

/* A library opens the driver and its needs by itself, so it must stay away with them. */
CUDA_DYN_PRIVATE const char *cuda_dyn_disabled_with(const struct cuda_dyn_info *info) {
    char *names = cuda_dyn_os_getenv("CUDA_DYN_DISABLE");
    if (!names)
        return NULL;
    const char *found = NULL;
    CUDA_DYN_EACH(other, info->needs)
        found = cuda_dyn_has_word(names, other) ? other : found;
    CUDA_DYN_EACH(other, info->loads)
        found = cuda_dyn_has_word(names, other) ? other : found;
    CUDA_DYN_EACH(everything, "1\0all\0true\0yes\0on\0")
        found = cuda_dyn_has_word(names, everything) ? info->name : found;
    if (cuda_dyn_has_word(names, info->name) || cuda_dyn_has_word(names, info->api))
        found = info->name;
    free(names);
    return found;
}

/* Returns whether there is more to say. */
static int cuda_dyn_begin_account(const struct cuda_dyn_search *search, char **text) {
    const char *obstacle = cuda_dyn_os_unavailable();
    const char *disabled = cuda_dyn_disabled_with(search->info);
    if (disabled) {
        cuda_dyn_append(text, "%s is not available, as CUDA_DYN_DISABLE hides %s.",
                        search->info->title, disabled == search->info->name ? "it" : disabled);
        return 0;
    }
    if (obstacle || (!search->file && !search->tried)) {
        cuda_dyn_append(text, "%s is not available %s", search->info->title,
                        obstacle ? obstacle : "on this system");
        return 0;
    }
    cuda_dyn_append(text, "cannot load %s (%s)", search->info->title,
                    search->file ? search->file : search->variable);
    return 1;
}

CUDA_DYN_PRIVATE void cuda_dyn_explain(const struct cuda_dyn_search *search, char **text) {
    if (cuda_dyn_begin_account(search, text))
        cuda_dyn_append(text,
                        "; tried:%s\n%s\nIf it is installed, set %s to the file's absolute path, "
                        "or %s.",
                        search->tried ? search->tried : "", search->info->remedy, search->variable,
                        search->source == CUDA_DYN_NAMED ? "unset it"
                                                         : "add its folder to CUDA_DYN_PATH");
}

CUDA_DYN_PRIVATE void cuda_dyn_summarize(const struct cuda_dyn_search *search, char **text) {
    int named = search->source == CUDA_DYN_NAMED;
    if (cuda_dyn_begin_account(search, text))
        cuda_dyn_append(text, ": %s. %s%s%s", search->cause ? search->cause : "not found",
                        named ? "Correct or unset " : search->info->remedy,
                        named ? search->variable : "", named ? "." : "");
}
