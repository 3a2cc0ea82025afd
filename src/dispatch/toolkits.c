/* For --also-toolkit: keeps the libraries of two major versions from mixing in one process. */
#include "dispatch/dispatch.h"

static void *cuda_dyn_toolkit; /* 1 + the toolkit that the process has settled on */

/* The first library that is tied to a toolkit's major version settles it for all the others. */
CUDA_DYN_PRIVATE int cuda_dyn_may_use(const struct cuda_dyn_info *info, int toolkit, int settle) {
    void *wanted = (void *)(uintptr_t)(toolkit + 1);
    if (!info->tied)
        return 1;
    if (settle)
        (void)CUDA_DYN_REPLACE(&cuda_dyn_toolkit, NULL, wanted);
    void *settled = CUDA_DYN_GET(&cuda_dyn_toolkit);
    return !settled || settled == wanted;
}

static int cuda_dyn_is_resident(const struct cuda_dyn_info *info) {
    const char *file = info ? info->file : NULL;
    char *path = file ? cuda_dyn_os_resident(file) : NULL;
    int resident = path != NULL;
    free(path);
    return resident;
}

/* A host program that has loaded the other toolkit's libraries has settled it already. */
CUDA_DYN_PRIVATE void cuda_dyn_follow_host(void) {
    if (cuda_dyn_os_unavailable())
        return;
    for (struct cuda_dyn_state *const *each = cuda_dyn_libraries;
         *each && !CUDA_DYN_GET(&cuda_dyn_toolkit); each++) {
        const struct cuda_dyn_info *const *info = (*each)->info;
        if (cuda_dyn_is_resident(info[1]) && !cuda_dyn_is_resident(info[0]))
            cuda_dyn_may_use(info[1], 1, 1);
    }
}

/* The library's own name tells when a handle is the other toolkit's. */
CUDA_DYN_PRIVATE int cuda_dyn_toolkit_of(const struct cuda_dyn_state *state, void *handle) {
    const char *own = state->info[0]->file;
    const char *other = state->info[1] ? state->info[1]->file : NULL;
    return own && other && strcmp(own, other) != 0 &&
           strcmp(cuda_dyn_os_built_name(handle), other) == 0;
}

/* Why the other toolkit's function of this name must not be called, or NULL. */
CUDA_DYN_PRIVATE const char *cuda_dyn_refusal(const struct cuda_dyn_loaded *loaded,
                                              const char *symbol) {
    for (const char *refused = loaded->info->refusals; *refused;
         refused = cuda_dyn_next(cuda_dyn_next(refused)))
        if (strcmp(refused, symbol) == 0)
            return cuda_dyn_next(refused);
    return NULL;
}
