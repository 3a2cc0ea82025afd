/* What a function's first call leads to: an override, the library's function, or a stand-in.
 *
 * One thread claims an empty slot and fills it. Emptying marks a claimed slot as stale rather than
 * empty, so that no second thread can claim it while the first still holds an answer from before.
 */
#include "dispatch/dispatch.h"

/* Tells other loaders that this module's definitions are stubs, and no tool's. */
#if defined(CUDA_DYN_SHARED) && defined(__ELF__)
extern CUDA_DYN_API const char cudadyn_exports_stubs;
const char cudadyn_exports_stubs = 1;
#endif

struct cuda_dyn_globals cuda_dyn_globals = {NULL, NULL, NULL, NULL, CUDA_DYN_CLAIMED};

static int cuda_dyn_claim_slot(struct cuda_dyn_slot *slot) {
    int claimed = CUDA_DYN_REPLACE(&slot->target, NULL, CUDA_DYN_CLAIMED);
    if (claimed && !slot->next) {
        do
            slot->next = CUDA_DYN_GET(&cuda_dyn_globals.used_slots);
        while (!CUDA_DYN_REPLACE(&cuda_dyn_globals.used_slots, slot->next, slot));
    }
    return claimed;
}

static void cuda_dyn_fill_slot(struct cuda_dyn_slot *slot, void *target) {
    if (!CUDA_DYN_REPLACE(&slot->target, CUDA_DYN_CLAIMED, target))
        (void)CUDA_DYN_SET(&slot->target, NULL);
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

CUDA_DYN_PRIVATE void *cuda_dyn_target(struct cuda_dyn_state *state, const char *symbol) {
    struct cuda_dyn_entry *known =
        cuda_dyn_entry_of(CUDA_DYN_GET(&cuda_dyn_globals.overrides), symbol);
    void *target = known ? CUDA_DYN_GET(&known->value) : NULL;
    if (target)
        return target;
    target = cuda_dyn_unmet(state, symbol) ? NULL : cuda_dyn_address(state, symbol);
    void *instead = target && state->stand_ins ? state->stand_ins->for_found(symbol) : NULL;
    return instead ? instead : target;
}

/* Returns the function to call, or NULL if there is none. Threads that lose the claim just call. */
void *cuda_dyn_bind(struct cuda_dyn_state *state, const struct cuda_dyn_function *function,
                    struct cuda_dyn_slot *slot) {
    void *target = CUDA_DYN_GET(&slot->target);
    if (CUDA_DYN_IS_ADDRESS(target))
        return target;
    int claimed = cuda_dyn_claim_slot(slot);
    const char *symbol = CUDA_DYN_SYMBOL_OF(function);
    target = cuda_dyn_target(state, symbol);
    if (claimed)
        cuda_dyn_fill_slot(slot, target);
    return !target && state->stand_ins ? state->stand_ins->for_missing(symbol) : target;
}
