/* Fills the slots of the dispatch table, each at its function's first call. */
#include "dispatch/dispatch.h"

/* In a named section, no sanitizer tags it and no code model moves it out of the stubs' reach. */
CUDA_DYN_USED CUDA_DYN_SECTION(".bss.cuda_dyn_slots") void *cuda_dyn_slots[CUDA_DYN_SLOTS];

CUDA_DYN_PRIVATE struct cuda_dyn_override *cuda_dyn_override_of(void *overrides,
                                                                const char *symbol) {
    struct cuda_dyn_override *known = (struct cuda_dyn_override *)overrides;
    while (known && strcmp(known->symbol, symbol) != 0)
        known = (struct cuda_dyn_override *)known->next;
    return known;
}

CUDA_DYN_PRIVATE void *cuda_dyn_target(struct cuda_dyn_home *home, const char *symbol) {
    struct cuda_dyn_override *known =
        cuda_dyn_override_of(CUDA_DYN_GET(&cuda_dyn_overrides), symbol);
    void *target = known ? CUDA_DYN_GET(&known->target) : NULL;
    return target ? target : cuda_dyn_address(home, symbol);
}

/* Returns the function to call, or NULL if there is none. One thread claims the slot and fills
 * it, unless an override has made its answer stale meanwhile; the others just make their call. */
void *cuda_dyn_bind(struct cuda_dyn_home *home, const char *entry) {
    void **slot = &cuda_dyn_slots[strtol(cuda_dyn_next(entry), NULL, 10)];
    void *target = CUDA_DYN_GET(slot);
    if (CUDA_DYN_IS_ADDRESS(target))
        return target;
    int claimed = CUDA_DYN_REPLACE(slot, NULL, CUDA_DYN_CLAIMED);
    target = cuda_dyn_target(home, entry);
    if (claimed && !CUDA_DYN_REPLACE(slot, CUDA_DYN_CLAIMED, target))
        (void)CUDA_DYN_SET(slot, NULL);
    return target;
}
