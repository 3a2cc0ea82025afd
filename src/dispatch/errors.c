/* What a call gives when its function is missing, and how a failure reaches the handler. */
#include "dispatch/dispatch.h"

CUDA_DYN_OPTIONAL(errors) void cuda_dyn_print_error(const cuda_dyn_error *error) {
    fprintf(stderr, "%s\n", error->message);
}

CUDA_DYN_OPTIONAL(names)
CUDA_DYN_PRIVATE const char *cuda_dyn_enum_name(const char *names, long long value) {
    char key[24];
    snprintf(key, sizeof key, "%lld", value);
    return cuda_dyn_fact(names, key);
}

CUDA_DYN_PRIVATE int cuda_dyn_missing_status(const struct cuda_dyn_loaded *loaded) {
    return cuda_dyn_number(loaded->facts, loaded->lookup ? "no-function" : "no-library");
}

CUDA_DYN_OPTIONAL(errors)
CUDA_DYN_PRIVATE char *cuda_dyn_why_missing(const struct cuda_dyn_loaded *loaded,
                                            const char *entry) {
    if (!loaded->lookup)
        return cuda_dyn_join(loaded->text, "", "");
    char *why = NULL;
    const char *refusal = cuda_dyn_refusal(loaded, entry);
    cuda_dyn_append(&why, "%s is %s %s", entry, refusal ? "not called in" : "missing from",
                    loaded->text);
    char *version = cuda_dyn_version_text(loaded);
    if (version)
        cuda_dyn_append(&why, ", which is version %s", version);
    free(version);
    long since = strtol(strchr(cuda_dyn_next(entry), ' '), NULL, 10);
    if (refusal)
        cuda_dyn_append(&why, ": %s", refusal);
    else if (since)
        cuda_dyn_append(&why, "; it came with CUDA %ld.%ld", since / 1000, since % 1000 / 10);
    cuda_dyn_append(&why, ". Install a version of %s that has it.",
                    cuda_dyn_fact(loaded->facts, "title"));
    return why;
}

/* Frees `message`, which holds the error up to its reason. */
CUDA_DYN_OPTIONAL(errors)
CUDA_DYN_PRIVATE void cuda_dyn_raise(cuda_dyn_error *error, char *message) {
    if (*error->reason)
        cuda_dyn_append(&message, "\n%s", error->reason);
    error->message = message ? message : error->call;
    void *handler = CUDA_DYN_GET(&cuda_dyn_handler);
    (handler ? CUDA_DYN_AS(cuda_dyn_error_handler, handler) : cuda_dyn_print_error)(error);
    free(message);
}

/* A function without a status has only the handler to tell. A handler's own calls do not. */
CUDA_DYN_OPTIONAL(errors)
CUDA_DYN_PRIVATE void cuda_dyn_raise_missing(struct cuda_dyn_home *home, const char *entry) {
    static CUDA_DYN_THREAD int reporting;
    if (reporting)
        return;
    char *why = cuda_dyn_why_missing(cuda_dyn_get(home), entry);
    cuda_dyn_error error = {home->library, "", 0, entry, 0, "", "", why ? why : "", ""};
    reporting = 1;
    cuda_dyn_raise(&error, cuda_dyn_join(entry, " ", "could not be called"));
    reporting = 0;
    free(why);
}

/* Returns what the call should: the library's own error status, or else zero. */
intptr_t cuda_dyn_missing(struct cuda_dyn_home *home, const char *entry) {
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno(); /* MinGW's thread-locals change it */
    int status = 0;
    const struct cuda_dyn_loaded *loaded = cuda_dyn_get(home);
    cuda_dyn_last_miss.home = home;
    cuda_dyn_last_miss.entry = entry;
    if (strstr(cuda_dyn_next(entry), "STATUS"))
        status = cuda_dyn_missing_status(loaded);
    else
        home->raise_missing(home, entry);
    cuda_dyn_os_restore_errno(saved);
    return status;
}
