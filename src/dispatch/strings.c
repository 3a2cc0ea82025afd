/* Error-string functions. Programs call them when something has gone wrong, so they give a valid
 * string whatever is missing, and whatever the library answers. */
#include "dispatch/dispatch.h"

static const char *cuda_dyn_own_string(const struct cuda_dyn_describer *self, int status) {
    static CUDA_DYN_THREAD char unknown[32];
    const struct cuda_dyn_loaded *loaded = cuda_dyn_get(self->state);
    if (self->explains && !loaded->lookup && status == loaded->info->no_library)
        return loaded->summary;
    const char *name = cuda_dyn_name_of(self->names, status);
    if (name)
        return name;
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    name = unknown;
    snprintf(unknown, sizeof unknown, "unknown status %d", status);
    cuda_dyn_os_restore_errno(saved);
    return name;
}

CUDA_DYN_UNCHECKED CUDA_DYN_PRIVATE void *
cuda_dyn_return_string(const struct cuda_dyn_describer *self, int status) {
    void *target = cuda_dyn_bind(self->state, self->function, self->slot);
    const char *string = self->explains ? cuda_dyn_cause(self->state, status) : NULL;
    if (!string && target)
        string = CUDA_DYN_AS(const char *(*)(int), target)(status);
    return CUDA_DYN_AS(void *, string ? string : cuda_dyn_own_string(self, status));
}

CUDA_DYN_UNCHECKED CUDA_DYN_PRIVATE int cuda_dyn_store_string(const struct cuda_dyn_describer *self,
                                                              int status, void *place) {
    const char **string = (const char **)place;
    void *target = cuda_dyn_bind(self->state, self->function, self->slot);
    int result = 0;
    if (string)
        *string = NULL;
    if (target)
        result = CUDA_DYN_AS(int (*)(int, const char **), target)(status, string);
    else if (!string || !cuda_dyn_name_of(self->names, status))
        result = (int)cuda_dyn_missing(self->state, self->function);
    const char *cause = self->explains ? cuda_dyn_cause(self->state, status) : NULL;
    if (string && (cause || !*string))
        *string = cause ? cause : cuda_dyn_own_string(self, status);
    return result;
}

/* The two below give the last error's message, and take no status. */

static const char *cuda_dyn_summary(struct cuda_dyn_state *state) {
    const struct cuda_dyn_loaded *loaded = cuda_dyn_get(state);
    return loaded->lookup ? "" : loaded->summary;
}

CUDA_DYN_UNCHECKED CUDA_DYN_PRIVATE void *
cuda_dyn_return_message(const struct cuda_dyn_describer *self, void *object) {
    void *target = cuda_dyn_bind(self->state, self->function, self->slot);
    const char *message = target ? CUDA_DYN_AS(const char *(*)(void *), target)(object) : NULL;
    return CUDA_DYN_AS(void *, message ? message : cuda_dyn_summary(self->state));
}

CUDA_DYN_UNCHECKED CUDA_DYN_PRIVATE void
cuda_dyn_copy_message(const struct cuda_dyn_describer *self, void *buffer, size_t size) {
    void *target = cuda_dyn_bind(self->state, self->function, self->slot);
    if (target)
        CUDA_DYN_AS(void (*)(void *, size_t), target)(buffer, size);
    else if (buffer)
        snprintf((char *)buffer, size, "%s", cuda_dyn_summary(self->state));
}
