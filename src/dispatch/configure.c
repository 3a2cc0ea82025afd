/* What a program can change: folders to search, libraries and functions of its own, the handler. */
#include "dispatch/dispatch.h"

static int cuda_dyn_append_folder(const char *folder) {
    size_t length = strlen(folder) + 1;
    for (;;) {
        struct cuda_dyn_folders *old =
            (struct cuda_dyn_folders *)CUDA_DYN_GET(&cuda_dyn_globals.folders);
        CUDA_DYN_EACH(known, old ? old->list : "")
            if (strcmp(known, folder) == 0)
                return 1;
        size_t used = old ? old->size : 0;
        struct cuda_dyn_folders *grown =
            (struct cuda_dyn_folders *)calloc(1, sizeof *grown + used + length + 1);
        if (!grown)
            return 0;
        grown->previous = old;
        grown->size = used + length;
        grown->list = (char *)(grown + 1);
        memcpy(grown->list, old ? old->list : "", used);
        memcpy(grown->list + used, folder, length);
        if (CUDA_DYN_REPLACE(&cuda_dyn_globals.folders, (void *)old, grown))
            return 1;
        free(grown);
    }
}

int cuda_dyn_add_folder(const char *folder, cuda_dyn_base base) {
    if (!folder)
        return 0;
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    int relative = base != CUDA_DYN_ABSOLUTE && !cuda_dyn_os_is_absolute(folder);
    char *own = relative ? cuda_dyn_os_own_path(base) : NULL;
    char *beside = own ? cuda_dyn_folder_of(own) : NULL;
    char *path = cuda_dyn_join(beside ? beside : "", beside ? CUDA_DYN_SLASH : "", folder);
    int added = path && cuda_dyn_os_is_absolute(path) && cuda_dyn_append_folder(path);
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

/* `symbol` is a literal of the caller's module, which may be unloaded, so it is copied. */
static struct cuda_dyn_override *cuda_dyn_enlist(const char *symbol) {
    for (;;) {
        void *first = CUDA_DYN_GET(&cuda_dyn_globals.overrides);
        struct cuda_dyn_override *known = cuda_dyn_override_of(first, symbol);
        if (known)
            return known;
        size_t size = strlen(symbol) + 1;
        known = (struct cuda_dyn_override *)calloc(1, sizeof *known + size);
        if (!known)
            return NULL;
        known->next = first;
        known->symbol = (char *)memcpy(known + 1, symbol, size);
        if (CUDA_DYN_REPLACE(&cuda_dyn_globals.overrides, first, known))
            return known;
        free(known);
    }
}

int cuda_dyn_override_(const char *symbol, cuda_dyn_proc_ replacement) {
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    struct cuda_dyn_override *known = cuda_dyn_enlist(symbol);
    cuda_dyn_os_restore_errno(saved);
    if (!known)
        return 0;
    (void)CUDA_DYN_SET(&known->target, CUDA_DYN_AS(void *, replacement));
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
