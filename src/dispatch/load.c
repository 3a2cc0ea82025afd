/* Each library's state: searched at first need, published once, never unloaded. */
#include "dispatch/dispatch.h"

static void cuda_dyn_search_toolkits(const struct cuda_dyn_state *state,
                                     struct cuda_dyn_loaded *result) {
    cuda_dyn_follow_host();
    const struct cuda_dyn_folders *added =
        (const struct cuda_dyn_folders *)CUDA_DYN_GET(&cuda_dyn_globals.folders);
    for (int toolkit = 0; toolkit < CUDA_DYN_TOOLKITS && !result->lookup; toolkit++) {
        const struct cuda_dyn_info *info = state->info[toolkit];
        if (!info)
            break;
        struct cuda_dyn_search search;
        cuda_dyn_begin_search(&search, info, added ? added->list : "");
        if (cuda_dyn_may_use(info, toolkit, 0) && cuda_dyn_find(&search) &&
            cuda_dyn_may_use(info, toolkit, 1)) {
            free(result->text);
            result->info = info;
            result->lookup = cuda_dyn_os_symbol;
            result->context = search.handle;
            result->text = search.path;
            search.path = NULL;
        } else {
            if (!cuda_dyn_may_use(info, toolkit, 0))
                cuda_dyn_pass_over(&search, search.file ? search.file : "",
                                   "this process already uses another major version of CUDA");
            char *why = cuda_dyn_explain(&search);
            cuda_dyn_append(&result->text, "%s%s", toolkit ? "\n" : "", why ? why : "");
            free(why);
        }
        cuda_dyn_end_search(&search);
    }
}

CUDA_DYN_PRIVATE int cuda_dyn_give_scope(struct cuda_dyn_loaded *record) {
    if (record->lookup != cuda_dyn_os_symbol)
        return 1;
    record->lookup = cuda_dyn_os_scope_symbol;
    record->context = cuda_dyn_os_scope(record->context);
    return record->context != NULL;
}

CUDA_DYN_PRIVATE void cuda_dyn_discard(struct cuda_dyn_loaded *record) {
    if (record && record->lookup == cuda_dyn_os_scope_symbol)
        free(record->context);
    if (record)
        free(record->text);
    free(record);
}

/* Returns the record that stands afterwards. A loaded library is never replaced, and a failure
 * replaces only an older failure. */
CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_publish(struct cuda_dyn_state *state,
                                                                struct cuda_dyn_loaded *fresh) {
    for (;;) {
        const struct cuda_dyn_loaded *current = CUDA_DYN_PEEK(state);
        if (current && (current->lookup ||
                        (!fresh->lookup && (uintptr_t)current->epoch >= (uintptr_t)fresh->epoch)))
            return current;
        fresh->previous = CUDA_DYN_AS(void *, current);
        if (!CUDA_DYN_REPLACE(&state->loaded, fresh->previous, fresh))
            continue;
        if (fresh->lookup == cuda_dyn_os_scope_symbol && !state->works_at_exit &&
            cuda_dyn_os_has_exit_handlers((struct cuda_dyn_scope *)fresh->context))
            cuda_dyn_watch_exit(state);
        return fresh;
    }
}

/* Never NULL, and its text is never NULL. */
CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_get(struct cuda_dyn_state *state) {
    static CUDA_DYN_THREAD struct cuda_dyn_loaded unrecorded;
    const struct cuda_dyn_loaded *current = state ? CUDA_DYN_PEEK(state) : NULL;
    void *epoch = CUDA_DYN_GET(&cuda_dyn_globals.epoch);
    if (current && (current->lookup || current->epoch == epoch))
        return current;

    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    struct cuda_dyn_loaded *fresh =
        state ? (struct cuda_dyn_loaded *)calloc(1, sizeof *fresh) : NULL;
    if (fresh) {
        fresh->info = state->info[0];
        fresh->epoch = epoch;
        /* The runtime opens the driver by bare name, and so gets the one that is loaded here. */
        for (struct cuda_dyn_state *const *ahead = state->ahead; ahead && *ahead; ahead++)
            cuda_dyn_get(*ahead);
        cuda_dyn_search_toolkits(state, fresh);
    }
    if (fresh && fresh->text && cuda_dyn_give_scope(fresh)) {
        current = cuda_dyn_publish(state, fresh);
    } else {
        unrecorded.info = state ? state->info[0] : NULL;
        unrecorded.text = CUDA_DYN_AS(
            char *, state ? "out of memory" : "this loader was generated without that library");
        current = &unrecorded;
    }
    if (current != fresh)
        cuda_dyn_discard(fresh);
    cuda_dyn_os_restore_errno(saved);
    return current;
}

CUDA_DYN_PRIVATE const char *cuda_dyn_failure(struct cuda_dyn_state *state) {
    const struct cuda_dyn_loaded *loaded = cuda_dyn_get(state);
    return loaded->lookup ? "" : loaded->text;
}

CUDA_DYN_UNCHECKED
CUDA_DYN_PRIVATE void *cuda_dyn_address(struct cuda_dyn_state *state, const char *symbol) {
    const struct cuda_dyn_loaded *loaded = cuda_dyn_get(state);
    if (!loaded->lookup || CUDA_DYN_GET(&state->ended) || cuda_dyn_refusal(loaded, symbol))
        return NULL;
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    void *address = loaded->lookup(loaded->context, symbol);
    cuda_dyn_os_restore_errno(saved);
    return address;
}
