/* What a program can ask about a library or a function, each of which loads the library. */
#include "dispatch/dispatch.h"

CUDA_DYN_OPTIONAL(probe)
CUDA_DYN_PRIVATE struct cuda_dyn_home *cuda_dyn_find_home(cuda_dyn_library library) {
    for (int index = 0; index < CUDA_DYN_COUNT; index++)
        if (cuda_dyn_nth_home(index)->library == library)
            return cuda_dyn_nth_home(index);
    return NULL;
}

CUDA_DYN_OPTIONAL(probe) int cuda_dyn_load(cuda_dyn_library library) {
    return cuda_dyn_get(cuda_dyn_find_home(library))->lookup != NULL;
}

CUDA_DYN_OPTIONAL(probe) const char *cuda_dyn_load_error(cuda_dyn_library library) {
    return cuda_dyn_failure(cuda_dyn_find_home(library));
}

CUDA_DYN_OPTIONAL(probe) void *cuda_dyn_symbol(cuda_dyn_library library, const char *symbol) {
    return cuda_dyn_address(cuda_dyn_find_home(library), symbol);
}

CUDA_DYN_OPTIONAL(probe) int cuda_dyn_has_(cuda_dyn_library library, const char *symbol) {
    return cuda_dyn_target(cuda_dyn_find_home(library), symbol) != NULL;
}

CUDA_DYN_OPTIONAL(probe)
cuda_dyn_proc_ cuda_dyn_real_(cuda_dyn_library library, const char *symbol) {
    return CUDA_DYN_AS(cuda_dyn_proc_, cuda_dyn_symbol(library, symbol));
}
