/* Asks a library for its version, and prints a library's state. */
#include "search/search.h"

/* `call` is "SHAPE MAJOR_UNIT MINOR_UNIT SYMBOL". Returns 0 if there is nothing to ask. */
CUDA_DYN_UNCHECKED
CUDA_DYN_PRIVATE int cuda_dyn_ask_version(const char *call, cuda_dyn_lookup lookup, void *context,
                                          struct cuda_dyn_version *version) {
    if (!call)
        return 0;
    char *rest;
    long major_unit = strtol(strchr(call, ' '), &rest, 10), minor_unit = strtol(rest, &rest, 10);
    void *function = lookup(context, rest + 1);
    if (!function)
        return 0;
    memset(version, 0, sizeof *version);
    switch (*call) {
    case 'n': /* number */
        version->major = CUDA_DYN_AS(int (*)(void), function)();
        break;
    case 'o': /* output */
        version->status = CUDA_DYN_AS(int (*)(int *), function)(&version->major);
        break;
    case 't': /* two-outputs */
        version->status =
            CUDA_DYN_AS(int (*)(int *, int *), function)(&version->major, &version->minor);
        break;
    case 'p': /* property */
        version->status = CUDA_DYN_AS(int (*)(int, int *), function)(0, &version->major);
        CUDA_DYN_AS(int (*)(int, int *), function)(1, &version->minor);
        break;
    default: /* string */
        version->text = CUDA_DYN_AS(const char *(*)(void), function)();
    }
    if (version->text) {
        version->major = (int)strtol(version->text, &rest, 10);
        version->minor = (int)strtol(rest + (*rest == '.'), NULL, 10);
    } else if (major_unit > 1) {
        version->minor = (int)(version->major % major_unit / minor_unit);
        version->major = (int)(version->major / major_unit);
    }
    return 1;
}

CUDA_DYN_OPTIONAL(version)
CUDA_DYN_PRIVATE char *cuda_dyn_version_text(const struct cuda_dyn_loaded *loaded) {
    struct cuda_dyn_version version;
    char *text = NULL;
    if (!cuda_dyn_ask_version(cuda_dyn_fact(loaded->facts, "version"), loaded->lookup,
                              loaded->context, &version) ||
        version.status != 0)
        return NULL;
    if (version.text)
        cuda_dyn_append(&text, "%.63s", version.text);
    else
        cuda_dyn_append(&text, "%d.%d", version.major, version.minor);
    return text;
}

CUDA_DYN_PRIVATE
CUDA_DYN_OPTIONAL(report)
void cuda_dyn_describe(FILE *stream, const struct cuda_dyn_loaded *loaded) {
    fprintf(stream, "%s: ", cuda_dyn_fact(loaded->facts, "name"));
    if (!loaded->lookup) {
        fprintf(stream, "%s\n", loaded->text ? loaded->text : "not loaded yet");
        return;
    }
    char *version = cuda_dyn_version_text(loaded);
    char *real = cuda_dyn_os_real_path(loaded->text);
    int linked = real && strcmp(real, loaded->text) != 0;
    fprintf(stream, "loaded, version %s, %s%s%s\n", version ? version : "unknown", loaded->text,
            linked ? " -> " : "", linked ? real : "");
    free(real);
    free(version);
}
