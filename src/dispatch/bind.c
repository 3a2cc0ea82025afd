/* What a function's first call leads to: an override, the library's function, or a stand-in. */
#include "dispatch/dispatch.h"

/* Tells other loaders that this module's definitions are stubs, and no tool's. */
#if defined(CUDA_DYN_SHARED) && defined(__ELF__)
extern CUDA_DYN_API const char cudadyn_exports_stubs;
const char cudadyn_exports_stubs = 1;
#endif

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
