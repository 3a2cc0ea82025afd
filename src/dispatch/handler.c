/* Choosing what a failure leads to. */
#include "dispatch/dispatch.h"

void cuda_dyn_exit_on_error(const cuda_dyn_error *error) {
    cuda_dyn_print_error(error);
    exit(EXIT_FAILURE);
}

cuda_dyn_error_handler cuda_dyn_set_error_handler(cuda_dyn_error_handler handler) {
    void *previous = CUDA_DYN_SET(&cuda_dyn_globals.handler, CUDA_DYN_AS(void *, handler));
    return previous ? CUDA_DYN_AS(cuda_dyn_error_handler, previous) : cuda_dyn_print_error;
}
