/* The cause of a status in one line, where the loader knows more than the library does.
 *
 * A library that cannot use the driver says only "insufficient" or "not initialized". The loader
 * has searched for the driver itself, and so knows why. */
#include "dispatch/dispatch.h"

/* Programs hold on to error strings, so each different one stays for good. Takes `text`. */
static const char *cuda_dyn_keep_text(char *text) {
    static void *texts;
    const struct cuda_dyn_entry *kept = text ? cuda_dyn_enter_set(&texts, text) : NULL;
    free(text);
    return kept ? kept->text : NULL;
}

/* Installing the library would not help without the driver, so that comes first. */
static const char *cuda_dyn_after_driver(struct cuda_dyn_state *state,
                                         const struct cuda_dyn_loaded *absent, int in_full) {
    const struct cuda_dyn_loaded *driver = cuda_dyn_driver_of(state);
    const char *own = in_full ? absent->text : absent->summary, *both = NULL;
    if (driver && !driver->lookup && driver != absent && !absent->passing)
        both = cuda_dyn_keep_text(
            cuda_dyn_join(driver->summary, in_full ? "\nAlso, " : " Also, ", own));
    return both ? both : own;
}

CUDA_DYN_PRIVATE const char *cuda_dyn_device_cause(struct cuda_dyn_state *state, int status,
                                                   int in_full) {
    const struct cuda_dyn_loaded *library = CUDA_DYN_PEEK(state);
    const struct cuda_dyn_loaded *driver = cuda_dyn_driver_of(state);
    const struct cuda_dyn_loaded *unmet =
        status == CUDA_DYN_NO_DEVICE_ ? cuda_dyn_unmet(state, NULL) : NULL;
    if (unmet)
        return cuda_dyn_after_driver(state, unmet, in_full);
    if (state->stand_ins && library && !library->lookup)
        return status == cuda_dyn_missing_status(state, library)
                   ? cuda_dyn_after_driver(state, library, in_full)
                   : NULL;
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
    const char *cause = cuda_dyn_device_cause(state, status, 0);
    const struct cuda_dyn_miss *miss = cuda_dyn_last_miss();
    /* Most libraries give this status for other reasons too, so only one of its own will do. */
    if (!cause && miss->state == state &&
        (state->stand_ins || state->info[0]->kind == CUDA_DYN_DRIVER_LIBRARY) &&
        status == state->info[0]->no_function && cuda_dyn_get(state)->lookup)
        cause = cuda_dyn_keep_text(cuda_dyn_why_missing(cuda_dyn_get(state), miss->function));
    cuda_dyn_os_restore_errno(saved);
    return cause;
}
