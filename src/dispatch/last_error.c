/* The CUDA runtime keeps each thread's last failure for cudaGetLastError, but never hears of a call
 * that the loader failed. So from the first such call on, the loader stands in for the two
 * functions that report it. Until then they cost no more than any other. */
#include "dispatch/dispatch.h"

static void *cuda_dyn_runtime; /* its state, once a call has failed */

static CUDA_DYN_THREAD struct {
    int status; /* the loader's, or 0 */
    int older;  /* what the runtime held at that time */
} cuda_dyn_unreported;

CUDA_DYN_UNCHECKED static int cuda_dyn_ask_runtime(const char *symbol) {
    const struct cuda_dyn_loaded *loaded =
        CUDA_DYN_PEEK((struct cuda_dyn_state *)CUDA_DYN_GET(&cuda_dyn_runtime));
    void *function = loaded && loaded->lookup ? loaded->lookup(loaded->context, symbol) : NULL;
    return function ? CUDA_DYN_AS(int (*)(void), function)() : 0;
}

static int cuda_dyn_later_failure(int runtimes) {
    return cuda_dyn_unreported.status && (!runtimes || runtimes == cuda_dyn_unreported.older)
               ? cuda_dyn_unreported.status
               : runtimes;
}

static int cuda_dyn_peek_at_last_error(void) {
    return cuda_dyn_later_failure(cuda_dyn_ask_runtime("cudaPeekAtLastError"));
}

static int cuda_dyn_get_last_error(void) {
    int status = cuda_dyn_later_failure(cuda_dyn_ask_runtime("cudaGetLastError"));
    cuda_dyn_unreported.status = 0;
    return status;
}

static void cuda_dyn_keep_last_error(struct cuda_dyn_state *state, const char *symbol, int status) {
    /* Each thread empties the slots once, as it cannot wait for another's doing so. */
    static CUDA_DYN_THREAD int diverted;
    (void)CUDA_DYN_SET(&cuda_dyn_runtime, state);
    if (!diverted)
        cuda_dyn_empty_slots();
    diverted = 1;
    cuda_dyn_unreported.status = strcmp(symbol, "cudaGetLastError") == 0 ? 0 : status;
    cuda_dyn_unreported.older = cuda_dyn_ask_runtime("cudaPeekAtLastError");
}

static void *cuda_dyn_stand_in_for_last_error(const char *symbol, void *address) {
    if (!CUDA_DYN_GET(&cuda_dyn_runtime))
        return address;
    if (strcmp(symbol, "cudaGetLastError") == 0)
        return CUDA_DYN_AS(void *, cuda_dyn_get_last_error);
    return strcmp(symbol, "cudaPeekAtLastError") == 0
               ? CUDA_DYN_AS(void *, cuda_dyn_peek_at_last_error)
               : address;
}

const struct cuda_dyn_last_error cuda_dyn_runtime_last_error = {cuda_dyn_keep_last_error,
                                                                cuda_dyn_stand_in_for_last_error};
