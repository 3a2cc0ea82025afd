/* What the loader does in the CUDA runtime's place. Programs choose their CPU path by what NVIDIA's
 * static runtime answers on a machine without a GPU, so a missing runtime answers as that does. */
#include "dispatch/dispatch.h"

static void *cuda_dyn_has_failed, *cuda_dyn_has_own_kernels;

CUDA_DYN_UNCHECKED static void *cuda_dyn_of_runtime(const char *symbol) {
    const struct cuda_dyn_loaded *loaded = CUDA_DYN_PEEK(&cuda_dyn_state_cudart);
    return loaded && loaded->lookup ? loaded->lookup(loaded->context, symbol) : NULL;
}

/* The runtime never hears of a call that the loader failed. So from the first such call on, the
 * loader answers cudaGetLastError and cudaPeekAtLastError. */
static CUDA_DYN_THREAD struct {
    int status; /* the loader's, or 0 */
    int older;  /* what the runtime held at that time */
} cuda_dyn_unreported;

CUDA_DYN_UNCHECKED static int cuda_dyn_ask_runtime(const char *symbol) {
    void *function = cuda_dyn_of_runtime(symbol);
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

static void cuda_dyn_keep_last_error(const char *symbol, int status) {
    /* Each thread empties the slots once, as it cannot wait for another's doing so. */
    static CUDA_DYN_THREAD int diverted;
    (void)CUDA_DYN_SET(&cuda_dyn_has_failed, &cuda_dyn_has_failed);
    if (!diverted)
        cuda_dyn_empty_slots();
    diverted = 1;
    cuda_dyn_unreported.status = strcmp(symbol, "cudaGetLastError") == 0 ? 0 : status;
    cuda_dyn_unreported.older = cuda_dyn_ask_runtime("cudaPeekAtLastError");
}

/* As it lies beside a stub. */
struct cuda_dyn_named_function {
    struct cuda_dyn_function function;
    char symbol[24];
};

static int cuda_dyn_count_no_device(int *count) {
    static const struct cuda_dyn_named_function self = {{0, 0, CUDA_DYN_THEN_STATUS_},
                                                        "cudaGetDeviceCount"};
    if (count)
        *count = 0;
    return (int)cuda_dyn_missing(&cuda_dyn_state_cudart, &self.function);
}

static int cuda_dyn_tell_driver_version(int *number) {
    static const struct cuda_dyn_named_function self = {{0, 0, CUDA_DYN_THEN_STATUS_},
                                                        "cudaDriverGetVersion"};
    struct cuda_dyn_state *state = &cuda_dyn_state_cudart;
    const struct cuda_dyn_loaded *runtime = cuda_dyn_after_miss(state, self.symbol);
    const struct cuda_dyn_loaded *driver = cuda_dyn_driver_of(state);
    if (!number || !driver || runtime->lookup || runtime->passing)
        return (int)cuda_dyn_missing(state, &self.function);
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    *number = cuda_dyn_version_number(driver);
    cuda_dyn_os_restore_errno(saved);
    return 0;
}

/* A launch evaluates its arguments only if this succeeds. Its next call fails instead. */
static int cuda_dyn_push_nothing(void) {
    return 0;
}

/* A launch asks for its kernel once, and the runtime may be found after that. So it gets the host
 * function, which cudaLaunchKernel takes in place of a kernel. */
static int cuda_dyn_give_own_kernel(void **kernel, void *function) {
    (void)CUDA_DYN_SET(&cuda_dyn_has_own_kernels, function);
    *kernel = function;
    return 0;
}

static void *cuda_dyn_stand_in_for_missing(const char *symbol) {
    if (strcmp(symbol, "cudaGetDeviceCount") == 0)
        return CUDA_DYN_AS(void *, cuda_dyn_count_no_device);
    if (strcmp(symbol, "cudaDriverGetVersion") == 0)
        return CUDA_DYN_AS(void *, cuda_dyn_tell_driver_version);
    if (strcmp(symbol, "__cudaPushCallConfiguration") == 0)
        return CUDA_DYN_AS(void *, cuda_dyn_push_nothing);
    return strcmp(symbol, "__cudaGetKernel") == 0 ? CUDA_DYN_AS(void *, cuda_dyn_give_own_kernel)
                                                  : NULL;
}

static void *cuda_dyn_stand_in_for_found(const char *symbol) {
    if (CUDA_DYN_GET(&cuda_dyn_has_own_kernels) && cuda_dyn_matches("__cudaLaunchKernel*", symbol))
        return cuda_dyn_of_runtime(symbol + 2);
    if (!CUDA_DYN_GET(&cuda_dyn_has_failed))
        return NULL;
    if (strcmp(symbol, "cudaGetLastError") == 0)
        return CUDA_DYN_AS(void *, cuda_dyn_get_last_error);
    return strcmp(symbol, "cudaPeekAtLastError") == 0
               ? CUDA_DYN_AS(void *, cuda_dyn_peek_at_last_error)
               : NULL;
}

const struct cuda_dyn_stand_ins cuda_dyn_runtime_stand_ins = {
    cuda_dyn_keep_last_error, cuda_dyn_stand_in_for_missing, cuda_dyn_stand_in_for_found};
