/* Asks a library for its version, and prints its state. */
#include "search/search.h"

/* Returns 0 if there is nothing to ask. */
CUDA_DYN_UNCHECKED
CUDA_DYN_PRIVATE int cuda_dyn_ask_version(const struct cuda_dyn_version_call *call,
                                          cuda_dyn_lookup lookup, void *context,
                                          struct cuda_dyn_version *version) {
    void *function = call->symbol ? lookup(context, call->symbol) : NULL;
    if (!function)
        return 0;
    memset(version, 0, sizeof *version);
    switch (call->gives) {
    case CUDA_DYN_GIVES_NUMBER:
        version->major = CUDA_DYN_AS(int (*)(void), function)();
        break;
    case CUDA_DYN_GIVES_OUTPUT:
        version->status = CUDA_DYN_AS(int (*)(int *), function)(&version->major);
        break;
    case CUDA_DYN_GIVES_TWO_OUTPUTS:
        version->status =
            CUDA_DYN_AS(int (*)(int *, int *), function)(&version->major, &version->minor);
        break;
    case CUDA_DYN_GIVES_PROPERTY:
        version->status = CUDA_DYN_AS(int (*)(int, int *), function)(0, &version->major);
        CUDA_DYN_AS(int (*)(int, int *), function)(1, &version->minor);
        break;
    case CUDA_DYN_GIVES_STRING:
        version->text = CUDA_DYN_AS(const char *(*)(void), function)();
        break;
    default:
        return 0;
    }
    version->number = version->major;
    if (version->text) {
        char *rest;
        version->major = (int)strtol(version->text, &rest, 10);
        version->minor = (int)strtol(rest + (*rest == '.'), NULL, 10);
    } else if (call->major_unit > 1) {
        version->minor = version->major % call->major_unit / call->minor_unit;
        version->major /= call->major_unit;
    }
    return 1;
}

CUDA_DYN_PRIVATE int cuda_dyn_tells_version(const struct cuda_dyn_loaded *loaded,
                                            struct cuda_dyn_version *version) {
    return loaded->lookup &&
           cuda_dyn_ask_version(&loaded->info->version, loaded->lookup, loaded->context, version) &&
           version->status == 0;
}

CUDA_DYN_PRIVATE int cuda_dyn_version_number(const struct cuda_dyn_loaded *loaded) {
    struct cuda_dyn_version version;
    return cuda_dyn_tells_version(loaded, &version) ? version.major * 1000 + version.minor * 10 : 0;
}

CUDA_DYN_PRIVATE char *cuda_dyn_version_text(const struct cuda_dyn_loaded *loaded) {
    struct cuda_dyn_version version;
    char *text = NULL;
    if (!cuda_dyn_tells_version(loaded, &version))
        return NULL;
    if (version.text)
        cuda_dyn_append(&text, "%.63s", version.text);
    else if (version.major == 0 && loaded->info->cuda_major) /* as CUPTI answered before 13 */
        cuda_dyn_append(&text, "%d (API %d)", loaded->info->cuda_major, version.number);
    else
        cuda_dyn_append(&text, "%d.%d", version.major, version.minor);
    return text;
}

/* CUDA 13 dropped Maxwell, Pascal and Volta, and CUDA 12 dropped Kepler. */
CUDA_DYN_PRIVATE int cuda_dyn_oldest_gpu_of(int cuda_major) {
    return cuda_major >= 13 ? 75 : cuda_major == 12 ? 50 : 35;
}

/* For cuda_dyn_report and for `doctor`. */
CUDA_DYN_PRIVATE void cuda_dyn_describe(FILE *stream, const struct cuda_dyn_loaded *loaded) {
    fprintf(stream, "%s: ", loaded->info->name);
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
