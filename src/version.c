/* Asks a library for its version, and prints a library's state. */
#include "runtime.h"

/* `call` is "SHAPE MAJOR_UNIT MINOR_UNIT SYMBOL". Returns 0 if there is nothing to ask. */
CUDA_DYN_PRIVATE int cuda_dyn_ask_version(const char *call, cuda_dyn_lookup lookup, void *context,
                                          struct cuda_dyn_version *version) {
    if (!call)
        return 0;
    char *rest;
    long major_unit = strtol(strchr(call, ' '), &rest, 10), minor_unit = strtol(rest, &rest, 10);
    void *function = lookup(context, rest + 1);
    if (!function)
        return 0;
    int major = 0, minor = 0, status = 0;
    const char *text = NULL;
    switch (*call) {
    case 'n': /* number */
        major = CUDA_DYN_AS(int (*)(void), function)();
        break;
    case 'o': /* output */
        status = CUDA_DYN_AS(int (*)(int *), function)(&major);
        break;
    case 't': /* two-outputs */
        status = CUDA_DYN_AS(int (*)(int *, int *), function)(&major, &minor);
        break;
    case 'p': /* property */
        status = CUDA_DYN_AS(int (*)(int, int *), function)(0, &major);
        CUDA_DYN_AS(int (*)(int, int *), function)(1, &minor);
        break;
    default: /* string */
        text = CUDA_DYN_AS(const char *(*)(void), function)();
    }
    if (major_unit > 1) {
        minor = (int)(major % major_unit / minor_unit);
        major = (int)(major / major_unit);
    }
    version->status = status;
    version->major = text ? (int)strtol(text, NULL, 10) : major;
    if (text)
        snprintf(version->text, sizeof version->text, "%s", text);
    else
        snprintf(version->text, sizeof version->text, "%d.%d", major, minor);
    return 1;
}

CUDA_DYN_PRIVATE
CUDA_DYN_OPTIONAL(report)
void cuda_dyn_describe(FILE *stream, const struct cuda_dyn_loaded *loaded) {
    fprintf(stream, "%s: ", cuda_dyn_fact(loaded->facts, "name"));
    if (!loaded->lookup) {
        fprintf(stream, "%s\n", loaded->text ? loaded->text : "not loaded yet");
        return;
    }
    struct cuda_dyn_version version;
    if (!cuda_dyn_ask_version(cuda_dyn_fact(loaded->facts, "version"), loaded->lookup,
                              loaded->context, &version) ||
        version.status != 0)
        snprintf(version.text, sizeof version.text, "unknown");
    char *real = cuda_dyn_os_real_path(loaded->text);
    int linked = real && strcmp(real, loaded->text) != 0;
    fprintf(stream, "loaded, version %s, %s%s%s\n", version.text, loaded->text,
            linked ? " -> " : "", linked ? real : "");
    free(real);
}
