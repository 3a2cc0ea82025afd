/* CUDA_DYN_OVERRIDE: records the replacement, and has every filled slot bound again. */
#include "dispatch/dispatch.h"

/* `symbol` is a literal of the caller's module, which may be unloaded, so it is copied. */
static struct cuda_dyn_override *cuda_dyn_enlist(const char *symbol) {
    for (;;) {
        void *first = CUDA_DYN_GET(&cuda_dyn_globals.overrides);
        struct cuda_dyn_override *known = cuda_dyn_override_of(first, symbol);
        if (known)
            return known;
        size_t size = strlen(symbol) + 1;
        known = (struct cuda_dyn_override *)calloc(1, sizeof *known + size);
        if (!known)
            return NULL;
        known->next = first;
        known->symbol = (char *)memcpy(known + 1, symbol, size);
        if (CUDA_DYN_REPLACE(&cuda_dyn_globals.overrides, first, known))
            return known;
        free(known);
    }
}

int cuda_dyn_override_(const char *symbol, cuda_dyn_proc_ replacement) {
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    struct cuda_dyn_override *known = cuda_dyn_enlist(symbol);
    cuda_dyn_os_restore_errno(saved);
    if (!known)
        return 0;
    (void)CUDA_DYN_SET(&known->target, CUDA_DYN_AS(void *, replacement));
    cuda_dyn_empty_slots();
    return 1;
}
