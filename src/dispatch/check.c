/* Reports a status that a checked wrapper found to be a failure. */
#include "dispatch/dispatch.h"

/* CUDA_DYN_CHECK_<NAME> has no symbol to give, only its argument's text. If that is no call of one
 * of the library's functions, the status may have come from any of them. */
CUDA_DYN_PRIVATE int cuda_dyn_may_be_from(struct cuda_dyn_state *state, const char *call,
                                          const char *symbol, const char *functions) {
    char name[256] = "";
    size_t length = strcspn(call, " (");
    if (length < sizeof name && call[length + strspn(call + length, " ")] == '(')
        memcpy(name, call, length);
    CUDA_DYN_EACH(function, functions)
        if (strcmp(function, name) == 0)
            return 1;
    if (!symbol || *symbol)
        return 0;
    const struct cuda_dyn_loaded *loaded = CUDA_DYN_PEEK(state);
    return !*name || !loaded || !loaded->lookup || !cuda_dyn_address(state, name);
}

/* Completes `error` and hands it on. `symbol` is the function that was called, if that is
 * known. `describe` gives the library's own text. */
CUDA_DYN_PRIVATE void cuda_dyn_report_status(struct cuda_dyn_state *state, cuda_dyn_error *error,
                                             const struct cuda_dyn_names *names, const char *symbol,
                                             const char *(*describe)(int)) {
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    struct cuda_dyn_miss miss = *cuda_dyn_last_miss();
    char *why = NULL;
    cuda_dyn_last_miss()->state = NULL;
    if (miss.state == state &&
        (!symbol || !*symbol || strcmp(symbol, CUDA_DYN_SYMBOL_OF(miss.function)) == 0 ||
         (state->stand_ins && strstr(symbol, "LastError")))) {
        const struct cuda_dyn_loaded *loaded =
            cuda_dyn_after_miss(miss.state, CUDA_DYN_SYMBOL_OF(miss.function));
        /* A retry or an override may have brought the function since. */
        if (error->status == cuda_dyn_missing_status(state, loaded) &&
            (loaded->passing || !cuda_dyn_target(miss.state, CUDA_DYN_SYMBOL_OF(miss.function))))
            why = cuda_dyn_why_missing(loaded, miss.function);
    }
    const char *cause = cuda_dyn_device_cause(state, error->status, 1);
    cause = cause ? cause : why;
    if (cause || !error->reason)
        error->reason = cause ? cause : "";
    const char *name = cuda_dyn_name_of(names, error->status);
    const char *text = describe(error->status);
    error->name = name ? name : "unknown status";
    /* Where the loader is the cause, the text would only repeat the reason. */
    error->text = cause || strncmp(text, error->name, strlen(error->name)) == 0 ||
                          strcmp(text, error->reason) == 0
                      ? ""
                      : text;
    char *message = NULL;
    cuda_dyn_append(&message, "%s:%d: %s failed: %s (%d)%s%s", error->file, error->line,
                    error->call, error->name, error->status, *error->text ? ": " : "", error->text);
    cuda_dyn_raise(error, message);
    free(why);
    cuda_dyn_os_restore_errno(saved);
}
