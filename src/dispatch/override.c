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
    for (void *link = CUDA_DYN_GET(&cuda_dyn_globals.used_slots); link != CUDA_DYN_CLAIMED;) {
        struct cuda_dyn_slot *slot = (struct cuda_dyn_slot *)link;
        void *old;
        do
            old = CUDA_DYN_GET(&slot->target);
        while (old && !CUDA_DYN_REPLACE(&slot->target, old,
                                        CUDA_DYN_IS_ADDRESS(old) ? NULL : CUDA_DYN_STALE));
        link = slot->next;
    }
    return 1;
}
