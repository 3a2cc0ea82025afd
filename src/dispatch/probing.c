/* What a program can ask about a library or a function. All but the report load the library. */
#include "dispatch/dispatch.h"

CUDA_DYN_PRIVATE struct cuda_dyn_state *cuda_dyn_find_state(cuda_dyn_library library) {
    for (struct cuda_dyn_state *const *each = cuda_dyn_libraries; *each; each++)
        if ((*each)->library == library)
            return *each;
    return NULL;
}

int cuda_dyn_load(cuda_dyn_library library) {
    return cuda_dyn_get(cuda_dyn_find_state(library))->lookup != NULL;
}

const char *cuda_dyn_load_error(cuda_dyn_library library) {
    const struct cuda_dyn_loaded *loaded = cuda_dyn_get(cuda_dyn_find_state(library));
    return loaded->lookup ? "" : loaded->text;
}

void *cuda_dyn_symbol(cuda_dyn_library library, const char *symbol) {
    return cuda_dyn_address(cuda_dyn_find_state(library), symbol);
}

int cuda_dyn_has_(cuda_dyn_library library, const char *symbol) {
    return cuda_dyn_target(cuda_dyn_find_state(library), symbol) != NULL;
}

cuda_dyn_proc_ cuda_dyn_real_(cuda_dyn_library library, const char *symbol) {
    void *address = cuda_dyn_symbol(library, symbol);
    return CUDA_DYN_AS(cuda_dyn_proc_, address);
}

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
