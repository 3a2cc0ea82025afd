/* The cause of a status in one line, where the loader knows more than the library does.
 *
 * A library that cannot use the driver says only "insufficient" or "not initialized". The loader
 * has searched for the driver itself, and so knows why. */
#include "dispatch/dispatch.h"

struct cuda_dyn_kept_text {
    void *next;
    char *text;
};

/* Programs hold on to error strings, so each different one stays for good. Takes `text`. */
static const char *cuda_dyn_keep_text(char *text) {
    static void *first;
    struct cuda_dyn_kept_text *kept = (struct cuda_dyn_kept_text *)CUDA_DYN_GET(&first);
    while (text && kept && strcmp(kept->text, text) != 0)
        kept = (struct cuda_dyn_kept_text *)kept->next;
    if (text && !kept && (kept = (struct cuda_dyn_kept_text *)malloc(sizeof *kept)) != NULL) {
        kept->text = text;
        do
            kept->next = CUDA_DYN_GET(&first);
        while (!CUDA_DYN_REPLACE(&first, kept->next, kept));
        return text;
    }
    const char *same = text && kept ? kept->text : NULL;
    free(text);
    return same;
}

CUDA_DYN_PRIVATE const char *cuda_dyn_driver_cause(struct cuda_dyn_state *state, int status,
                                                   int in_full) {
    const struct cuda_dyn_loaded *library = CUDA_DYN_PEEK(state);
    const struct cuda_dyn_loaded *driver = *state->ahead ? CUDA_DYN_PEEK(*state->ahead) : NULL;
    if (!status || status != state->info[0]->no_driver || !library || !library->lookup || !driver)
        return NULL;
    if (!driver->lookup)
        return in_full ? driver->text : driver->summary;
    struct cuda_dyn_version version;
    if (!cuda_dyn_tells_version(driver, &version) || version.major >= library->info->cuda_major)
        return NULL;
    char *text = NULL;
    cuda_dyn_append(
        &text, "%s (%s) supports CUDA %d.%d, but %s needs CUDA %d. Update NVIDIA's GPU driver.",
        driver->info->title, driver->text, version.major, version.minor, library->text,
        library->info->cuda_major);
    return cuda_dyn_keep_text(text);
}

CUDA_DYN_PRIVATE const char *cuda_dyn_cause(struct cuda_dyn_state *state, int status) {
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    const char *cause = cuda_dyn_driver_cause(state, status, 0);
    const struct cuda_dyn_miss *miss = cuda_dyn_last_miss();
    /* Most libraries give this status for other reasons too, so only one of its own will do. */
    if (!cause && miss->state == state &&
        (state->last_error || state->info[0]->kind == CUDA_DYN_DRIVER_LIBRARY) &&
        status == state->info[0]->no_function && cuda_dyn_get(state)->lookup)
        cause = cuda_dyn_keep_text(cuda_dyn_why_missing(cuda_dyn_get(state), miss->function));
    cuda_dyn_os_restore_errno(saved);
    return cause;
}
