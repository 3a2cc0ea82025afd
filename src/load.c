/* Each library's state: searched at first need, published once, never unloaded. */
#include "dispatch.h"

static void *cuda_dyn_states[CUDA_DYN_COUNT];
static void *cuda_dyn_toolkit; /* 1 + the toolkit that the process has settled on */

CUDA_DYN_PRIVATE int cuda_dyn_index_of(cuda_dyn_library library) {
    for (int index = 0; index < CUDA_DYN_COUNT; index++)
        if (cuda_dyn_number(cuda_dyn_facts(index, 0), "id") == library)
            return index;
    return -1;
}

CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_peek(int index) {
    return (const struct cuda_dyn_loaded *)CUDA_DYN_GET(&cuda_dyn_states[index]);
}

/* The first library that is tied to a toolkit's major version settles it for all the others. */
CUDA_DYN_PRIVATE int cuda_dyn_may_use(const char *facts, int toolkit, int settle) {
    void *wanted = (void *)(uintptr_t)(toolkit + 1);
    if (CUDA_DYN_TOOLKITS == 1 || !cuda_dyn_fact(facts, "tied"))
        return 1;
    if (settle)
        (void)CUDA_DYN_REPLACE(&cuda_dyn_toolkit, NULL, wanted);
    void *settled = CUDA_DYN_GET(&cuda_dyn_toolkit);
    return !settled || settled == wanted;
}

static int cuda_dyn_is_resident(const char *facts) {
    const char *file = facts ? cuda_dyn_fact(facts, "file") : NULL;
    char *path = file ? cuda_dyn_os_resident(file) : NULL;
    int resident = path != NULL;
    free(path);
    return resident;
}

/* A host program that has loaded the other toolkit's libraries has settled it already. */
static void cuda_dyn_follow_host(void) {
    for (int index = 0; index < CUDA_DYN_COUNT && !CUDA_DYN_GET(&cuda_dyn_toolkit); index++)
        if (cuda_dyn_is_resident(cuda_dyn_facts(index, 1)) &&
            !cuda_dyn_is_resident(cuda_dyn_facts(index, 0)))
            cuda_dyn_may_use(cuda_dyn_facts(index, 1), 1, 1);
}

static void cuda_dyn_search_toolkits(int index, struct cuda_dyn_loaded *result) {
    if (CUDA_DYN_TOOLKITS > 1 && !cuda_dyn_os_unavailable())
        cuda_dyn_follow_host();
    const struct cuda_dyn_folders *added =
        (const struct cuda_dyn_folders *)CUDA_DYN_GET(&cuda_dyn_added_folders);
    for (int toolkit = 0; toolkit < CUDA_DYN_TOOLKITS && !result->lookup; toolkit++) {
        const char *facts = cuda_dyn_facts(index, toolkit);
        if (!facts)
            break;
        struct cuda_dyn_search search;
        cuda_dyn_begin_search(&search, facts, added ? added->list : "");
        if (cuda_dyn_may_use(facts, toolkit, 0) && cuda_dyn_find(&search) &&
            cuda_dyn_may_use(facts, toolkit, 1)) {
            free(result->text);
            result->facts = facts;
            result->lookup = cuda_dyn_os_symbol;
            result->context = search.handle;
            result->text = search.path;
            search.path = NULL;
        } else {
            if (CUDA_DYN_TOOLKITS > 1 && !cuda_dyn_may_use(facts, toolkit, 0))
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
CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_publish(int index,
                                                                struct cuda_dyn_loaded *fresh) {
    for (;;) {
        const struct cuda_dyn_loaded *current = cuda_dyn_peek(index);
        if (current && (current->lookup ||
                        (!fresh->lookup && (uintptr_t)current->epoch >= (uintptr_t)fresh->epoch)))
            return current;
        fresh->previous = CUDA_DYN_AS(void *, current);
        if (CUDA_DYN_REPLACE(&cuda_dyn_states[index], fresh->previous, fresh))
            return fresh;
    }
}

/* Never NULL, and its text is never NULL. */
CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_get(cuda_dyn_library library) {
    static CUDA_DYN_THREAD struct cuda_dyn_loaded unrecorded;
    int index = cuda_dyn_index_of(library);
    const struct cuda_dyn_loaded *current = index < 0 ? NULL : cuda_dyn_peek(index);
    void *epoch = CUDA_DYN_GET(&cuda_dyn_search_epoch);
    if (current && (current->lookup || current->epoch == epoch))
        return current;

    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    struct cuda_dyn_loaded *fresh =
        index < 0 ? NULL : (struct cuda_dyn_loaded *)calloc(1, sizeof *fresh);
    if (fresh) {
        fresh->facts = cuda_dyn_facts(index, 0);
        fresh->epoch = epoch;
        /* The runtime opens the driver by bare name, and so gets the one that is loaded here. */
        CUDA_DYN_EACH_FACT(id, fresh->facts, "loads")
            cuda_dyn_get((cuda_dyn_library)strtol(id, NULL, 10));
        cuda_dyn_search_toolkits(index, fresh);
    }
    if (fresh && fresh->text) {
        current = cuda_dyn_publish(index, fresh);
    } else {
        unrecorded.facts = index < 0 ? "" : cuda_dyn_facts(index, 0);
        unrecorded.text = CUDA_DYN_AS(
            char *, index < 0 ? "this loader was generated without that library" : "out of memory");
        current = &unrecorded;
    }
    if (current != fresh)
        cuda_dyn_discard(fresh);
    cuda_dyn_os_restore_errno(saved);
    return current;
}

/* Why the other toolkit's function of this name must not be called, or NULL. */
CUDA_DYN_PRIVATE const char *cuda_dyn_refusal(const struct cuda_dyn_loaded *loaded,
                                              const char *symbol) {
    if (CUDA_DYN_TOOLKITS == 1)
        return NULL;
    CUDA_DYN_EACH_FACT(refusal, loaded->facts, "refuse") {
        const char *why = cuda_dyn_fact_value(refusal, symbol);
        if (why)
            return why;
    }
    return NULL;
}

void *cuda_dyn_symbol(cuda_dyn_library library, const char *symbol) {
    const struct cuda_dyn_loaded *loaded = cuda_dyn_get(library);
    if (!loaded->lookup || cuda_dyn_refusal(loaded, symbol))
        return NULL;
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    void *address = loaded->lookup(loaded->context, symbol);
    cuda_dyn_os_restore_errno(saved);
    return address;
}

CUDA_DYN_OPTIONAL(load) int cuda_dyn_load(cuda_dyn_library library) {
    return cuda_dyn_get(library)->lookup != NULL;
}

CUDA_DYN_OPTIONAL(load) const char *cuda_dyn_load_error(cuda_dyn_library library) {
    const struct cuda_dyn_loaded *loaded = cuda_dyn_get(library);
    return loaded->lookup ? "" : loaded->text;
}

CUDA_DYN_PRIVATE void cuda_dyn_advance(void **counter) {
    void *old;
    do
        old = CUDA_DYN_GET(counter);
    while (!CUDA_DYN_REPLACE(counter, old, (void *)((uintptr_t)old + 1)));
}
