/* What a program can change: folders to search, libraries and functions of its own, the handler. */
#include "dispatch/dispatch.h"

int cuda_dyn_add_folder(const char *folder, cuda_dyn_base base) {
    if (!folder)
        return 0;
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    int relative = base != CUDA_DYN_ABSOLUTE && !cuda_dyn_os_is_absolute(folder);
    char *own = relative ? cuda_dyn_os_own_path(base) : NULL;
    char *beside = own ? cuda_dyn_folder_of(own) : NULL;
    char *path = cuda_dyn_join(beside ? beside : "", beside ? CUDA_DYN_SLASH : "", folder);
    int added = path && cuda_dyn_os_is_absolute(path) &&
                cuda_dyn_enter_set(&cuda_dyn_globals.folders, path);
    if (added)
        cuda_dyn_retry();
    free(path);
    free(beside);
    free(own);
    cuda_dyn_os_restore_errno(saved);
    return added;
}

int cuda_dyn_use_lookup(cuda_dyn_library library, cuda_dyn_lookup lookup, void *context) {
    struct cuda_dyn_state *state = cuda_dyn_find_state(library);
    if (!state || !lookup)
        return 0;
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    struct cuda_dyn_loaded *fresh = (struct cuda_dyn_loaded *)calloc(1, sizeof *fresh);
    int used = 0;
    if (fresh) {
        fresh->lookup = lookup;
        fresh->context = context;
        int is_handle = lookup == cuda_dyn_os_symbol;
        fresh->text = is_handle ? cuda_dyn_os_path_of(context) : NULL;
        if (!fresh->text)
            fresh->text = cuda_dyn_duplicate("(supplied by the application)");
        int toolkit = is_handle && cuda_dyn_toolkit_of(state, context);
        fresh->info = state->info[toolkit];
        used = fresh->text && cuda_dyn_give_scope(fresh) &&
               cuda_dyn_may_use(fresh->info, toolkit, 1) && cuda_dyn_publish(state, fresh) == fresh;
    }
    if (used)
        cuda_dyn_get(state); /* registers the kernels with a runtime */
    else
        cuda_dyn_discard(fresh);
    cuda_dyn_os_restore_errno(saved);
    return used;
}

int cuda_dyn_use_handle(cuda_dyn_library library, void *handle) {
    return handle && cuda_dyn_use_lookup(library, cuda_dyn_os_symbol, handle);
}

int cuda_dyn_override_(const char *symbol, cuda_dyn_proc_ replacement) {
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    struct cuda_dyn_entry *known = cuda_dyn_enter_set(&cuda_dyn_globals.overrides, symbol);
    cuda_dyn_os_restore_errno(saved);
    if (!known)
        return 0;
    (void)CUDA_DYN_SET(&known->value, CUDA_DYN_AS(void *, replacement));
    cuda_dyn_empty_slots();
    return 1;
}

void cuda_dyn_exit_on_error(const cuda_dyn_error *error) {
    cuda_dyn_print_error(error);
    exit(EXIT_FAILURE);
}

cuda_dyn_error_handler cuda_dyn_set_error_handler(cuda_dyn_error_handler handler) {
    void *previous = CUDA_DYN_SET(&cuda_dyn_globals.handler, CUDA_DYN_AS(void *, handler));
    return previous ? CUDA_DYN_AS(cuda_dyn_error_handler, previous) : cuda_dyn_print_error;
}
