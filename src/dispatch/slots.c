/* The slots of the dispatch table. One thread claims an empty slot and fills it. Emptying marks a
 * claimed slot as stale rather than empty, so that no second thread can claim it while the first
 * still holds an answer from before. */
#include "dispatch/dispatch.h"

struct cuda_dyn_globals cuda_dyn_globals = {NULL, NULL, NULL, NULL, CUDA_DYN_CLAIMED};

CUDA_DYN_PRIVATE int cuda_dyn_claim_slot(struct cuda_dyn_slot *slot) {
    int claimed = CUDA_DYN_REPLACE(&slot->target, NULL, CUDA_DYN_CLAIMED);
    if (claimed && !slot->next) {
        do
            slot->next = CUDA_DYN_GET(&cuda_dyn_globals.used_slots);
        while (!CUDA_DYN_REPLACE(&cuda_dyn_globals.used_slots, slot->next, slot));
    }
    return claimed;
}

CUDA_DYN_PRIVATE void cuda_dyn_fill_slot(struct cuda_dyn_slot *slot, void *target) {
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

void cuda_dyn_retry(void) {
    void *old;
    do
        old = CUDA_DYN_GET(&cuda_dyn_globals.epoch);
    while (!CUDA_DYN_REPLACE(&cuda_dyn_globals.epoch, old, (void *)((uintptr_t)old + 1)));
}
