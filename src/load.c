/* Each library's state: searched at first need, published once, never unloaded. */
#include "runtime.h"

#ifndef CUDA_DYN_COUNT
#define CUDA_DYN_COUNT 1
#endif

/* The folders that the application added. A list that is replaced stays, as a search may be
 * reading it. */
struct cuda_dyn_folders {
    void *previous;
    size_t size;
    char *list;
};

static void *cuda_dyn_states[CUDA_DYN_COUNT];
static void *cuda_dyn_added_folders;
static void *cuda_dyn_search_epoch; /* a failure from an earlier epoch is searched again */
static void *cuda_dyn_toolkit;      /* 1 + the toolkit that the process has settled on */

CUDA_DYN_PRIVATE void cuda_dyn_advance(void **counter) {
    void *old;
    do
        old = CUDA_DYN_GET(counter);
    while (!CUDA_DYN_REPLACE(counter, old, (void *)((uintptr_t)old + 1)));
}

static int cuda_dyn_index_of(cuda_dyn_library library) {
    for (int index = 0; index < CUDA_DYN_COUNT; index++)
        if (cuda_dyn_number(cuda_dyn_facts(index, 0), "id") == library)
            return index;
    return -1;
}

CUDA_DYN_PRIVATE const struct cuda_dyn_loaded *cuda_dyn_peek(int index) {
    return (const struct cuda_dyn_loaded *)CUDA_DYN_GET(&cuda_dyn_states[index]);
}

/* The first library that is tied to a toolkit's major version settles it for all the others. */
static int cuda_dyn_may_use(const char *facts, int toolkit, int settle) {
    void *wanted = (void *)(uintptr_t)(toolkit + 1);
    if (!cuda_dyn_fact(facts, "tied"))
        return 1;
    if (settle)
        (void)CUDA_DYN_REPLACE(&cuda_dyn_toolkit, NULL, wanted);
    void *settled = CUDA_DYN_GET(&cuda_dyn_toolkit);
    return !settled || settled == wanted;
}

static void cuda_dyn_search_toolkits(int index, struct cuda_dyn_loaded *result) {
    const struct cuda_dyn_folders *added =
        (const struct cuda_dyn_folders *)CUDA_DYN_GET(&cuda_dyn_added_folders);
    for (int toolkit = 0; toolkit < 2 && !result->lookup; toolkit++) {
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

static void cuda_dyn_discard(struct cuda_dyn_loaded *record) {
    if (record)
        free(record->text);
    free(record);
}

/* Returns the record that stands afterwards. A loaded library is never replaced, and a failure
 * replaces only an older failure. */
static const struct cuda_dyn_loaded *cuda_dyn_publish(int index, struct cuda_dyn_loaded *fresh) {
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

CUDA_DYN_OPTIONAL(report) const char *cuda_dyn_path(cuda_dyn_library library) {
    const struct cuda_dyn_loaded *loaded = cuda_dyn_get(library);
    return loaded->lookup ? loaded->text : "";
}

CUDA_DYN_OPTIONAL(report) void cuda_dyn_report(void *stream) {
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    for (int index = 0; index < CUDA_DYN_COUNT; index++) {
        struct cuda_dyn_loaded untried = {cuda_dyn_facts(index, 0), NULL, NULL, NULL, NULL, NULL};
        const struct cuda_dyn_loaded *loaded = cuda_dyn_peek(index);
        cuda_dyn_describe((FILE *)stream, loaded ? loaded : &untried);
    }
    cuda_dyn_os_restore_errno(saved);
}

CUDA_DYN_OPTIONAL(steer) void cuda_dyn_retry(void) {
    cuda_dyn_advance(&cuda_dyn_search_epoch);
}

static CUDA_DYN_OPTIONAL(steer) int cuda_dyn_append_folder(const char *folder) {
    size_t length = strlen(folder) + 1;
    for (;;) {
        struct cuda_dyn_folders *old =
            (struct cuda_dyn_folders *)CUDA_DYN_GET(&cuda_dyn_added_folders);
        for (const char *known = old ? old->list : ""; *known; known = cuda_dyn_next(known))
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
        if (CUDA_DYN_REPLACE(&cuda_dyn_added_folders, (void *)old, grown))
            return 1;
        free(grown);
    }
}

CUDA_DYN_OPTIONAL(steer) int cuda_dyn_add_folder(const char *folder, cuda_dyn_base base) {
    if (!folder)
        return 0;
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    int relative = base != CUDA_DYN_ABSOLUTE && !cuda_dyn_os_is_absolute(folder);
    char *own = relative ? cuda_dyn_os_own_path(base) : NULL;
    char *home = own ? cuda_dyn_folder_of(own) : NULL;
    char *path = cuda_dyn_join(home ? home : "", home ? CUDA_DYN_SLASH : "", folder);
    int added = path && cuda_dyn_os_is_absolute(path) && cuda_dyn_append_folder(path);
    if (added)
        cuda_dyn_retry();
    free(path);
    free(home);
    free(own);
    cuda_dyn_os_restore_errno(saved);
    return added;
}

CUDA_DYN_OPTIONAL(steer)
int cuda_dyn_use_lookup(cuda_dyn_library library, cuda_dyn_lookup lookup, void *context) {
    int index = cuda_dyn_index_of(library);
    if (index < 0 || !lookup)
        return 0;
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    struct cuda_dyn_loaded *fresh = (struct cuda_dyn_loaded *)calloc(1, sizeof *fresh);
    int used = 0;
    if (fresh) {
        fresh->lookup = lookup;
        fresh->context = context;
        fresh->text = lookup == cuda_dyn_os_symbol ? cuda_dyn_os_path_of(context) : NULL;
        if (!fresh->text)
            fresh->text = cuda_dyn_join("(supplied by the application)", "", "");
        /* The file's name tells when a handle is the other toolkit's. */
        const char *other = cuda_dyn_facts(index, 1);
        const char *file = other ? cuda_dyn_fact(other, "file") : NULL;
        const char *own_file = cuda_dyn_fact(cuda_dyn_facts(index, 0), "file");
        int toolkit = file && own_file && fresh->text && strstr(fresh->text, file) &&
                      !strstr(fresh->text, own_file);
        fresh->facts = cuda_dyn_facts(index, toolkit);
        used = fresh->text && cuda_dyn_may_use(fresh->facts, toolkit, 1) &&
               cuda_dyn_publish(index, fresh) == fresh;
    }
    if (!used)
        cuda_dyn_discard(fresh);
    cuda_dyn_os_restore_errno(saved);
    return used;
}

CUDA_DYN_OPTIONAL(steer) int cuda_dyn_use_handle(cuda_dyn_library library, void *handle) {
    return handle && cuda_dyn_use_lookup(library, cuda_dyn_os_symbol, handle);
}
