/* Fills the slots of the dispatch table, each at its function's first call. */
#include "dispatch/dispatch.h"

struct cuda_dyn_globals cuda_dyn_globals = {NULL, NULL, NULL, NULL, CUDA_DYN_CLAIMED};

/* Tells other loaders that this module is no tool, should LD_PRELOAD name it. */
#if defined(CUDA_DYN_SHARED) && defined(__ELF__)
extern CUDA_DYN_API const char cudadyn_exports_stubs;
const char cudadyn_exports_stubs = 1;
#endif

CUDA_DYN_PRIVATE struct cuda_dyn_override *cuda_dyn_override_of(void *overrides,
                                                                const char *symbol) {
    struct cuda_dyn_override *known = (struct cuda_dyn_override *)overrides;
    while (known && strcmp(known->symbol, symbol) != 0)
        known = (struct cuda_dyn_override *)known->next;
    return known;
}

CUDA_DYN_PRIVATE void *cuda_dyn_target(struct cuda_dyn_state *state, const char *symbol) {
    struct cuda_dyn_override *known =
        cuda_dyn_override_of(CUDA_DYN_GET(&cuda_dyn_globals.overrides), symbol);
    void *target = known ? CUDA_DYN_GET(&known->target) : NULL;
    if (target)
        return target;
    target = cuda_dyn_unmet(state, symbol) ? NULL : cuda_dyn_address(state, symbol);
    void *instead = target && state->stand_ins ? state->stand_ins->for_found(symbol) : NULL;
    return instead ? instead : target;
}

/* Returns the function to call, or NULL if there is none. One thread claims the slot and fills
 * it, unless the slots were emptied meanwhile; the others just make their call. */
void *cuda_dyn_bind(struct cuda_dyn_state *state, const struct cuda_dyn_function *function,
                    struct cuda_dyn_slot *slot) {
    void *target = CUDA_DYN_GET(&slot->target);
    if (CUDA_DYN_IS_ADDRESS(target))
        return target;
    int claimed = CUDA_DYN_REPLACE(&slot->target, NULL, CUDA_DYN_CLAIMED);
    if (claimed && !slot->next) {
        do
            slot->next = CUDA_DYN_GET(&cuda_dyn_globals.used_slots);
        while (!CUDA_DYN_REPLACE(&cuda_dyn_globals.used_slots, slot->next, slot));
    }
    target = cuda_dyn_target(state, CUDA_DYN_SYMBOL_OF(function));
    if (claimed && !CUDA_DYN_REPLACE(&slot->target, CUDA_DYN_CLAIMED, target))
        (void)CUDA_DYN_SET(&slot->target, NULL);
    return !target && state->stand_ins ? state->stand_ins->for_missing(function) : target;
}

CUDA_DYN_PRIVATE void cuda_dyn_empty_slots(void) {
    for (void *link = CUDA_DYN_GET(&cuda_dyn_globals.used_slots); link != CUDA_DYN_CLAIMED;) {
        struct cuda_dyn_slot *slot = (struct cuda_dyn_slot *)link;
        void *old;
        do
            old = CUDA_DYN_GET(&slot->target);
        while (old && !CUDA_DYN_REPLACE(&slot->target, old,
                                        CUDA_DYN_IS_ADDRESS(old) ? NULL : CUDA_DYN_STALE));
        link = slot->next;
    }
}

void cuda_dyn_retry(void) {
    void *old;
    do
        old = CUDA_DYN_GET(&cuda_dyn_globals.epoch);
    while (!CUDA_DYN_REPLACE(&cuda_dyn_globals.epoch, old, (void *)((uintptr_t)old + 1)));
}
