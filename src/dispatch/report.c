/* What is loaded, for a bug report. */
#include "dispatch/dispatch.h"

CUDA_DYN_OPTIONAL(report) const char *cuda_dyn_path(cuda_dyn_library library) {
    const struct cuda_dyn_loaded *loaded = cuda_dyn_get(cuda_dyn_find_home(library));
    return loaded->lookup ? loaded->text : "";
}

CUDA_DYN_OPTIONAL(report) void cuda_dyn_report(void *stream) {
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    for (int index = 0; index < CUDA_DYN_COUNT; index++) {
        struct cuda_dyn_home *home = cuda_dyn_nth_home(index);
        struct cuda_dyn_loaded untried = {home->facts[0], NULL, NULL, NULL, NULL, NULL};
        const struct cuda_dyn_loaded *loaded = CUDA_DYN_PEEK(home);
        cuda_dyn_describe((FILE *)stream, loaded ? loaded : &untried);
    }
    cuda_dyn_os_restore_errno(saved);
}
