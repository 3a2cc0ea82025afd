/* What a call gives when its function is missing, and how a failure reaches the handler. */
#include "dispatch/dispatch.h"

void cuda_dyn_print_error(const cuda_dyn_error *error) {
    fprintf(stderr, "%s\n", error->message);
}

CUDA_DYN_PRIVATE const char *cuda_dyn_name_of(const struct cuda_dyn_names *names, long long value) {
    const long long *known = names->values;
    CUDA_DYN_EACH(name, names->list)
        if (*known++ == value)
            return name;
    return NULL;
}

CUDA_DYN_PRIVATE struct cuda_dyn_miss *cuda_dyn_last_miss(void) {
    static CUDA_DYN_THREAD struct cuda_dyn_miss miss;
    return &miss;
}

/* A program decides between GPU and CPU at its first device query, so that fails for want of a
 * library that it would need later. Only one that is not found gets a real search, to say why. */
CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_unmet(struct cuda_dyn_state *state,
                                                              const char *symbol) {
    if (!state || !state->required_count ||
        (symbol && strcmp(symbol, state->stand_ins ? "cudaGetDeviceCount" : "cuInit") != 0) ||
        (!cuda_dyn_get(state)->lookup && state->stand_ins))
        return NULL;
    /* A program on its CPU path may ask often, so failures that stand come before any search. */
    const struct cuda_dyn_loaded *known;
    for (size_t i = 0; i < state->required_count; i++)
        if (state->required[i] && (known = cuda_dyn_standing(*state->required[i])) != NULL &&
            !known->lookup)
            return known;
    for (size_t i = 0; i < state->required_count; i++)
        if (state->required[i] && !cuda_dyn_is_installed(*state->required[i]) &&
            !cuda_dyn_get(*state->required[i])->lookup)
            return cuda_dyn_get(*state->required[i]);
    return NULL;
}

CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_driver_of(struct cuda_dyn_state *state) {
    struct cuda_dyn_state *driver =
        state->info[0]->kind == CUDA_DYN_DRIVER_LIBRARY ? state : *state->ahead;
    return driver ? CUDA_DYN_PEEK(driver) : NULL;
}

/* Without the CUDA runtime, programs get the two statuses that they know to mean "no GPU". */
CUDA_DYN_PRIVATE int cuda_dyn_missing_status(struct cuda_dyn_state *state,
                                             const struct cuda_dyn_loaded *loaded) {
    const struct cuda_dyn_info *info = loaded->info;
    if (loaded->lookup)
        return info->no_function;
    if (loaded->passing || !state->stand_ins || !info->no_driver)
        return info->no_library;
    const struct cuda_dyn_loaded *driver = cuda_dyn_driver_of(state);
    return driver && driver->lookup ? CUDA_DYN_NO_DEVICE_ : info->no_driver;
}

CUDA_DYN_PRIVATE char *cuda_dyn_why_missing(const struct cuda_dyn_loaded *loaded,
                                            const struct cuda_dyn_function *function) {
    if (!loaded->lookup)
        return cuda_dyn_duplicate(loaded->text);
    char *why = NULL;
    const char *symbol = CUDA_DYN_SYMBOL_OF(function), *refusal = cuda_dyn_refusal(loaded, symbol);
    cuda_dyn_append(&why, "%s is %s %s", symbol, refusal ? "not called in" : "missing from",
                    loaded->text);
    char *version = cuda_dyn_version_text(loaded);
    if (version)
        cuda_dyn_append(&why, ", which is version %s", version);
    free(version);
    int since = function->major * 1000 + function->minor * 10;
    int has = since ? cuda_dyn_version_number(loaded) : 0;
    if (refusal)
        cuda_dyn_append(&why, ": %s. Install the version that the program was compiled for.",
                        refusal);
    else if (has && has < since)
        cuda_dyn_append(&why, "; it came with CUDA %d.%d. Update %s.", function->major,
                        function->minor, loaded->info->title);
    else
        cuda_dyn_append(&why, ". Use a build of %s that exports it.", loaded->info->title);
    return why;
}

/* Frees `message`, which holds the error up to its reason. */
CUDA_DYN_PRIVATE void cuda_dyn_raise(cuda_dyn_error *error, char *message) {
    if (*error->reason)
        cuda_dyn_append(&message, "\n%s", error->reason);
    error->message = message ? message : error->call;
    void *handler = CUDA_DYN_GET(&cuda_dyn_globals.handler);
    (handler ? CUDA_DYN_AS(cuda_dyn_error_handler, handler) : cuda_dyn_print_error)(error);
    free(message);
}

/* A function without a status has only the handler to tell. A handler's own calls do not. */
static void cuda_dyn_raise_missing(struct cuda_dyn_state *state,
                                   const struct cuda_dyn_function *function) {
    static CUDA_DYN_THREAD int reporting;
    if (reporting)
        return;
    const char *symbol = CUDA_DYN_SYMBOL_OF(function);
    char *why = cuda_dyn_why_missing(cuda_dyn_after_miss(state, symbol), function);
    cuda_dyn_error error = {state->library, "", 0, symbol, 0, "", "", why ? why : "", ""};
    reporting = 1;
    cuda_dyn_raise(
        &error, cuda_dyn_join(symbol, " could not be ",
                              function->if_missing == CUDA_DYN_THEN_STAND_IN_ ? "read" : "called"));
    reporting = 0;
    free(why);
}

/* Returns what the call should: the library's own error status, or else the function's result. */
intptr_t cuda_dyn_missing(struct cuda_dyn_state *state, const struct cuda_dyn_function *function) {
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno(); /* MinGW's thread-locals change it */
    int number = 0;
    if (function->if_missing == CUDA_DYN_THEN_NUMBER_)
        memcpy(&number, (const char *)function - sizeof number, sizeof number);
    const char *symbol = CUDA_DYN_SYMBOL_OF(function);
    const struct cuda_dyn_loaded *loaded = cuda_dyn_after_miss(state, symbol);
    struct cuda_dyn_miss miss = {state, function};
    *cuda_dyn_last_miss() = miss;
    int result = number;
    if (function->if_missing == CUDA_DYN_THEN_STATUS_) {
        result = cuda_dyn_unmet(state, symbol) ? CUDA_DYN_NO_DEVICE_
                                               : cuda_dyn_missing_status(state, loaded);
        if (state->stand_ins)
            state->stand_ins->keep_last_error(symbol, result);
    } else {
        cuda_dyn_raise_missing(state, function);
    }
    if (function->if_missing == CUDA_DYN_THEN_ABORT_)
        abort();
    cuda_dyn_os_restore_errno(saved);
    if (number == -1) /* after which a caller reads errno */
        errno = ENOSYS;
    return result;
}
