/* Each library's state: searched at first need, published once, never unloaded. */
#include "dispatch/dispatch.h"

static void cuda_dyn_record_failure(struct cuda_dyn_search *search, int toolkit,
                                    struct cuda_dyn_loaded *result) {
    int excluded = !cuda_dyn_may_use(search->info, toolkit, 0);
    (void)toolkit;
    if (excluded) {
        search->source = CUDA_DYN_IN_FOLDER;
        cuda_dyn_pass_over(search, search->file ? search->file : "",
                           "is for CUDA %d, and this process already uses another major version",
                           search->info->cuda_major);
    }
    if (result->text)
        cuda_dyn_append(&result->text, "\n");
    cuda_dyn_explain(search, &result->text);
    if (!result->summary && !excluded)
        cuda_dyn_summarize(search, &result->summary);
}

/* Fills `result`, or returns 0 after a shortage. `shortages` is their count before any of the work
 * that leads to it. */
static int cuda_dyn_search_toolkits(const struct cuda_dyn_state *state, void *shortages,
                                    struct cuda_dyn_loaded *result) {
    void *folders = CUDA_DYN_GET(&cuda_dyn_globals.folders);
    int first = cuda_dyn_first_toolkit(state, folders);
    for (int turn = 0;
         turn < CUDA_DYN_TOOLKITS && !result->lookup && cuda_dyn_shortages() == shortages; turn++) {
        int toolkit = first ^ turn;
        const struct cuda_dyn_info *info = state->info[toolkit];
        if (!info)
            break;
        struct cuda_dyn_search search;
        cuda_dyn_begin_search(&search, info, folders);
        search.shortages = shortages;
        if (cuda_dyn_may_use(info, toolkit, 0) && cuda_dyn_find(&search) &&
            cuda_dyn_serves_kernels(state, &search) && cuda_dyn_may_use(info, toolkit, 1)) {
            free(result->text);
            result->info = info;
            result->lookup = cuda_dyn_os_symbol;
            result->context = search.handle;
            result->text = search.path;
            search.path = NULL;
        } else {
            cuda_dyn_record_failure(&search, toolkit, result);
        }
        cuda_dyn_end_search(&search);
    }
    if (!result->lookup && !result->summary)
        cuda_dyn_append(&result->summary,
                        "cannot load %s for CUDA %d, as this process uses another major version",
                        result->info->title, result->info->cuda_major);
    return result->lookup || cuda_dyn_shortages() == shortages;
}

CUDA_DYN_PRIVATE int cuda_dyn_give_scope(struct cuda_dyn_loaded *record) {
    if (record->lookup != cuda_dyn_os_symbol)
        return 1;
    record->lookup = cuda_dyn_os_scope_symbol;
    record->context = cuda_dyn_os_scope(record->context);
    return record->context != NULL;
}

CUDA_DYN_PRIVATE void cuda_dyn_discard(struct cuda_dyn_loaded *record) {
    if (!record)
        return;
    if (record->lookup == cuda_dyn_os_scope_symbol)
        cuda_dyn_os_free_scope(record->context);
    free(record->text);
    free(record->summary);
    free(record);
}

#define CUDA_DYN_EPOCH_OF(record) CUDA_DYN_AS(void **, &(record)->epoch)

/* Returns the record that stands afterwards. A loaded library is never replaced, and a failure
 * replaces only an older failure. That must stay, as its text may be in use, so a retry that fails
 * in the same way only renews it. */
CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_publish(struct cuda_dyn_state *state,
                                                                struct cuda_dyn_loaded *fresh) {
    for (;;) {
        const struct cuda_dyn_loaded *current = CUDA_DYN_PEEK(state);
        if (current && current->lookup)
            return current;
        if (current && !fresh->lookup) {
            void *epoch = CUDA_DYN_GET(CUDA_DYN_EPOCH_OF(current));
            if ((uintptr_t)epoch >= (uintptr_t)fresh->epoch)
                return current;
            if (strcmp(current->text, fresh->text) == 0) {
                (void)CUDA_DYN_REPLACE(CUDA_DYN_EPOCH_OF(current), epoch, fresh->epoch);
                return current;
            }
        }
        fresh->previous = CUDA_DYN_AS(void *, current);
        if (!CUDA_DYN_REPLACE(&state->loaded, fresh->previous, fresh))
            continue;
        cuda_dyn_watch_exit(state);
        return fresh;
    }
}

/* A failure that is not published needs no memory. */
static const struct cuda_dyn_loaded *cuda_dyn_fail_for_now(const struct cuda_dyn_state *state,
                                                           const char *why) {
    static CUDA_DYN_THREAD struct cuda_dyn_loaded unrecorded;
    unrecorded.info = state ? state->info[0] : NULL;
    unrecorded.text = unrecorded.summary = CUDA_DYN_AS(char *, why);
    unrecorded.passing = 1;
    return &unrecorded;
}

static const struct cuda_dyn_loaded *cuda_dyn_search_once(struct cuda_dyn_state *state);

static const struct cuda_dyn_loaded *cuda_dyn_search_anew(struct cuda_dyn_state *state) {
    void *shortages = cuda_dyn_shortages();
    int is_final = 0;
    struct cuda_dyn_loaded *fresh = (struct cuda_dyn_loaded *)cuda_dyn_allocate(sizeof *fresh);
    if (fresh) {
        fresh->info = state->info[0];
        fresh->epoch = CUDA_DYN_GET(&cuda_dyn_globals.epoch);
        /* The runtime opens the driver by bare name, and so gets the one that is loaded here. */
        for (struct cuda_dyn_state *const *ahead = state->ahead; ahead && *ahead; ahead++)
            cuda_dyn_search_once(*ahead);
        is_final = cuda_dyn_search_toolkits(state, shortages, fresh) && cuda_dyn_give_scope(fresh);
    }
    const struct cuda_dyn_loaded *current =
        is_final ? cuda_dyn_publish(state, fresh) : cuda_dyn_fail_for_now(state, CUDA_DYN_SHORTAGE);
    if (current != fresh)
        cuda_dyn_discard(fresh);
    return current;
}

CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_standing(struct cuda_dyn_state *state) {
    const struct cuda_dyn_loaded *last = CUDA_DYN_PEEK(state);
    void *epoch = CUDA_DYN_GET(&cuda_dyn_globals.epoch);
    return last && (last->lookup || CUDA_DYN_GET(CUDA_DYN_EPOCH_OF(last)) == epoch) ? last : NULL;
}

static const struct cuda_dyn_loaded *cuda_dyn_search_once(struct cuda_dyn_state *state) {
    const struct cuda_dyn_loaded *current = state ? cuda_dyn_standing(state) : NULL;
    if (current)
        return current;

    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    if (!state) {
        current = cuda_dyn_fail_for_now(state, "this loader was generated without that library");
    } else if (cuda_dyn_os_forked_while_loading()) {
        current = cuda_dyn_fail_for_now(
            state, "libraries are not available after a fork during loading; load before forking");
    } else {
        int cancel_state = 0;
        cuda_dyn_os_count_search(1, &cancel_state);
        current = cuda_dyn_search_anew(state);
        cuda_dyn_os_count_search(-1, &cancel_state);
    }
    cuda_dyn_os_restore_errno(saved);
    return current;
}

/* Whether a load would succeed, as far as the files tell. Nothing is loaded. Where the answer is in
 * doubt it is yes, and the load itself then says more. */
CUDA_DYN_PRIVATE int cuda_dyn_is_installed(struct cuda_dyn_state *state) {
    const struct cuda_dyn_loaded *current = CUDA_DYN_PEEK(state);
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    int installed = (current && current->lookup) || cuda_dyn_os_forked_while_loading();
    for (int toolkit = 0; toolkit < CUDA_DYN_TOOLKITS && !installed; toolkit++) {
        struct cuda_dyn_search search;
        if (!state->info[toolkit] || !cuda_dyn_may_use(state->info[toolkit], toolkit, 0))
            continue;
        cuda_dyn_begin_search(&search, state->info[toolkit],
                              CUDA_DYN_GET(&cuda_dyn_globals.folders));
        search.dry_run = 1;
        installed = cuda_dyn_find(&search) || cuda_dyn_ran_short(&search);
        cuda_dyn_end_search(&search);
    }
    cuda_dyn_os_restore_errno(saved);
    return installed;
}

/* Never NULL, and its text is never NULL. */
CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_get(struct cuda_dyn_state *state) {
    const struct cuda_dyn_loaded *loaded = cuda_dyn_search_once(state);
    if (loaded->lookup == cuda_dyn_os_scope_symbol)
        cuda_dyn_os_share(loaded->context);
    if (loaded->lookup && state && state->kernel_steps)
        state->kernel_steps->announce();
    return loaded;
}

/* What a linked program would ask for. An application's own lookup gets the plain name. */
static const char *cuda_dyn_with_version(const struct cuda_dyn_loaded *loaded, const char *symbol) {
    const char *versioned = loaded->lookup == cuda_dyn_os_scope_symbol
                                ? cuda_dyn_paired_with(loaded->info->versions, symbol)
                                : NULL;
    return versioned ? versioned : symbol;
}

CUDA_DYN_UNCHECKED
CUDA_DYN_PRIVATE void *cuda_dyn_address(struct cuda_dyn_state *state, const char *symbol) {
    const struct cuda_dyn_loaded *loaded = cuda_dyn_get(state);
    if (!loaded->lookup || cuda_dyn_why_ended(state, symbol) || cuda_dyn_refusal(loaded, symbol))
        return NULL;
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    void *address = loaded->lookup(loaded->context, cuda_dyn_with_version(loaded, symbol));
    cuda_dyn_os_restore_errno(saved);
    return address;
}

/* If the function is there now, the search of that call had met a shortage. */
CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_after_miss(struct cuda_dyn_state *state,
                                                                   const char *symbol) {
    const char *why_ended = cuda_dyn_why_ended(state, symbol);
    if (why_ended)
        return cuda_dyn_fail_for_now(state, why_ended);
    const struct cuda_dyn_loaded *loaded = cuda_dyn_get(state);
    return loaded->lookup == cuda_dyn_os_scope_symbol && cuda_dyn_address(state, symbol)
               ? cuda_dyn_fail_for_now(state, CUDA_DYN_SHORTAGE)
               : loaded;
}
