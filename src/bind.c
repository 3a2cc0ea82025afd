/* Fills the slots of the dispatch table, each at its function's first call.
 *
 * No table lists the slots, so the linker can drop the functions that a program does not call.
 * Instead a slot joins a chain when it is filled. An override empties that chain's slots, and
 * each is filled again at its next call. */
#include "dispatch.h"

CUDA_DYN_PRIVATE cuda_dyn_library cuda_dyn_library_of(const char *entry) {
    return (cuda_dyn_library)strtol(cuda_dyn_next(entry), NULL, 10);
}

CUDA_DYN_PRIVATE struct cuda_dyn_override *cuda_dyn_override_of(void *overrides,
                                                                const char *symbol) {
    struct cuda_dyn_override *known = (struct cuda_dyn_override *)overrides;
    while (known && strcmp(known->symbol, symbol) != 0)
        known = (struct cuda_dyn_override *)known->next;
    return known;
}

static void *cuda_dyn_target(cuda_dyn_library library, const char *symbol) {
    struct cuda_dyn_override *known =
        cuda_dyn_override_of(CUDA_DYN_GET(&cuda_dyn_overrides), symbol);
    void *target = known ? CUDA_DYN_GET(&known->target) : NULL;
    return target ? target : cuda_dyn_symbol(library, symbol);
}

/* The last slot of the chain points to itself, which tells it from one that is not chained. */
static void cuda_dyn_chain(struct cuda_dyn_slot *slot) {
    void *first;
    do {
        first = CUDA_DYN_GET(&cuda_dyn_bound_slots);
        (void)CUDA_DYN_SET(&slot->next_bound, first ? first : (void *)slot);
    } while (!CUDA_DYN_REPLACE(&cuda_dyn_bound_slots, first, slot));
}

/* Returns the function to call, or NULL if there is none. */
void *cuda_dyn_bind(struct cuda_dyn_slot *slot, const char *entry) {
    void *epoch = CUDA_DYN_GET(&cuda_dyn_override_epoch);
    void *target = cuda_dyn_target(cuda_dyn_library_of(entry), entry);
    /* One thread claims the slot and fills it; the others just make their call. */
    if (!target || !CUDA_DYN_REPLACE(&slot->claim, NULL, slot))
        return target;
    if (!CUDA_DYN_GET(&slot->next_bound))
        cuda_dyn_chain(slot);
    if (epoch == CUDA_DYN_GET(&cuda_dyn_override_epoch))
        (void)CUDA_DYN_SET(&slot->target, target);
    if (epoch != CUDA_DYN_GET(&cuda_dyn_override_epoch)) /* an override came in between */
        (void)CUDA_DYN_SET(&slot->target, NULL);
    (void)CUDA_DYN_SET(&slot->claim, NULL);
    return target;
}

CUDA_DYN_OPTIONAL(probe) int cuda_dyn_has_(cuda_dyn_library library, const char *symbol) {
    return cuda_dyn_target(library, symbol) != NULL;
}

CUDA_DYN_OPTIONAL(probe)
cuda_dyn_proc_ cuda_dyn_real_(cuda_dyn_library library, const char *symbol) {
    return CUDA_DYN_AS(cuda_dyn_proc_, cuda_dyn_symbol(library, symbol));
}
