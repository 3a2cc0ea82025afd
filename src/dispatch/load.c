/* Each library's state: searched at first need, published once, never unloaded. */
#include "dispatch/dispatch.h"

static void cuda_dyn_search_toolkits(const struct cuda_dyn_home *home,
                                     struct cuda_dyn_loaded *result) {
    cuda_dyn_follow_host();
    const struct cuda_dyn_folders *added =
        (const struct cuda_dyn_folders *)CUDA_DYN_GET(&cuda_dyn_added_folders);
    for (int toolkit = 0; toolkit < CUDA_DYN_TOOLKITS && !result->lookup; toolkit++) {
        const char *facts = home->facts[toolkit];
        if (!facts)
            break;
        struct cuda_dyn_search search;
        cuda_dyn_begin_search(&search, facts, home->companions, added ? added->list : "");
        if (cuda_dyn_may_use(facts, toolkit, 0) && cuda_dyn_find(&search) &&
            cuda_dyn_may_use(facts, toolkit, 1)) {
            free(result->text);
            result->facts = facts;
            result->lookup = cuda_dyn_os_symbol;
            result->context = search.handle;
            result->text = search.path;
            search.path = NULL;
        } else {
            if (!cuda_dyn_may_use(facts, toolkit, 0))
                cuda_dyn_pass_over(&search, search.file ? search.file : "",
                                   "this process already uses another major version of CUDA");
            char *why = cuda_dyn_explain(&search);
            cuda_dyn_append(&result->text, "%s%s", toolkit ? "\n" : "", why ? why : "");
            free(why);
        }
        cuda_dyn_end_search(&search);
    }
}

CUDA_DYN_PRIVATE void cuda_dyn_discard(struct cuda_dyn_loaded *record) {
    if (record)
        free(record->text);
    free(record);
}

/* Returns the record that stands afterwards. A loaded library is never replaced, and a failure
 * replaces only an older failure. */
CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_publish(struct cuda_dyn_home *home,
                                                                struct cuda_dyn_loaded *fresh) {
    for (;;) {
        const struct cuda_dyn_loaded *current = CUDA_DYN_PEEK(home);
        if (current && (current->lookup ||
                        (!fresh->lookup && (uintptr_t)current->epoch >= (uintptr_t)fresh->epoch)))
            return current;
        fresh->previous = CUDA_DYN_AS(void *, current);
        if (CUDA_DYN_REPLACE(&home->loaded, fresh->previous, fresh))
            return fresh;
    }
}

/* Never NULL, and its text is never NULL. */
CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_get(struct cuda_dyn_home *home) {
    static CUDA_DYN_THREAD struct cuda_dyn_loaded unrecorded;
    const struct cuda_dyn_loaded *current = home ? CUDA_DYN_PEEK(home) : NULL;
    void *epoch = CUDA_DYN_GET(&cuda_dyn_search_epoch);
    if (current && (current->lookup || current->epoch == epoch))
        return current;

    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    struct cuda_dyn_loaded *fresh =
        home ? (struct cuda_dyn_loaded *)calloc(1, sizeof *fresh) : NULL;
    if (fresh) {
        fresh->facts = home->facts[0];
        fresh->epoch = epoch;
        /* The runtime opens the driver by bare name, and so gets the one that is loaded here. */
        for (struct cuda_dyn_home **ahead = home->ahead; *ahead; ahead++)
            cuda_dyn_get(*ahead);
        cuda_dyn_search_toolkits(home, fresh);
    }
    if (fresh && fresh->text) {
        current = cuda_dyn_publish(home, fresh);
    } else {
        unrecorded.facts = home ? home->facts[0] : "";
        unrecorded.text = CUDA_DYN_AS(
            char *, home ? "out of memory" : "this loader was generated without that library");
        current = &unrecorded;
    }
    if (current != fresh)
        cuda_dyn_discard(fresh);
    cuda_dyn_os_restore_errno(saved);
    return current;
}

CUDA_DYN_OPTIONAL(failure)
CUDA_DYN_PRIVATE const char *cuda_dyn_failure(struct cuda_dyn_home *home) {
    const struct cuda_dyn_loaded *loaded = cuda_dyn_get(home);
    return loaded->lookup ? "" : loaded->text;
}

CUDA_DYN_UNCHECKED
CUDA_DYN_PRIVATE void *cuda_dyn_address(struct cuda_dyn_home *home, const char *symbol) {
    const struct cuda_dyn_loaded *loaded = cuda_dyn_get(home);
    if (!loaded->lookup || cuda_dyn_refusal(loaded, symbol))
        return NULL;
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    void *address = loaded->lookup(loaded->context, symbol);
    cuda_dyn_os_restore_errno(saved);
    return address;
}
