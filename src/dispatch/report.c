/* What is loaded, for a bug report. */
#include "dispatch/dispatch.h"

const char *cuda_dyn_path(cuda_dyn_library library) {
    const struct cuda_dyn_loaded *loaded = cuda_dyn_get(cuda_dyn_find_state(library));
    return loaded->lookup ? loaded->text : "";
}

void cuda_dyn_report(void *stream) {
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    for (struct cuda_dyn_state *const *each = cuda_dyn_libraries; *each; each++) {
        struct cuda_dyn_state *state = *each;
        struct cuda_dyn_loaded untried = {state->info[0], NULL, NULL, NULL, NULL, 0, NULL, NULL};
        const struct cuda_dyn_loaded *loaded = CUDA_DYN_PEEK(state);
        cuda_dyn_describe((FILE *)stream, loaded ? loaded : &untried);
    }
    cuda_dyn_os_restore_errno(saved);
}
