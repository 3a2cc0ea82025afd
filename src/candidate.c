/* Decides whether one file is the library, and loads it with what belongs to it.
 *
 * A library's facts name four kinds of other file:
 *   part     is opened later, and must be in its installation, else the library would abort
 *   needs    is linked to it, and must come from the same installation
 *   preload  is loaded ahead of it
 *   opens    is opened by the library later, by bare name. Such files are large and often not
 *            used, so one is loaded here only if the library could not find it by itself.
 * A "via" after one of them names the variable with which the user overrides that file. */
#include "runtime.h"

enum { CUDA_DYN_MOST_HELD = 64 };

struct cuda_dyn_candidate {
    struct cuda_dyn_search *search;
    const char *path;
    enum cuda_dyn_source source;
    void *held[CUDA_DYN_MOST_HELD]; /* released if the candidate is turned down */
    int held_count;
    char *found; /* the last file looked up in its installation */
};

static void *cuda_dyn_hold(struct cuda_dyn_candidate *self, const char *path) {
    char *why = NULL;
    void *handle = cuda_dyn_os_open(path, &why);
    if (!handle)
        cuda_dyn_pass_over(self->search, self->path, "%s%s%s", path == self->path ? "" : path,
                           path == self->path ? "" : ": ", why ? why : "");
    else if (self->held_count < CUDA_DYN_MOST_HELD)
        self->held[self->held_count++] = handle;
    free(why);
    return handle;
}

static int cuda_dyn_lies_in_stubs(const char *path) {
    char *real = cuda_dyn_os_real_path(path);
    const char *folder = real ? strstr(real, CUDA_DYN_SLASH "stubs" CUDA_DYN_SLASH) : NULL;
    int stub = folder && !strpbrk(folder + strlen("/stubs/"), CUDA_DYN_SLASHES);
    free(real);
    return stub;
}

static int cuda_dyn_turn_down_stub(struct cuda_dyn_candidate *self) {
    return cuda_dyn_pass_over(self->search, self->path, "a stub, which serves only for linking");
}

/* Checks what the library says about itself. Neither question initialises CUDA. */
static int cuda_dyn_is_genuine(struct cuda_dyn_candidate *self, void *handle) {
    const char *facts = self->search->facts;
    struct cuda_dyn_version version;
    const char *name = cuda_dyn_os_built_name(handle);
    if (self->search->file && cuda_dyn_is_other_version(name, self->search->file))
        return cuda_dyn_pass_over(self->search, self->path, "is really %s, another version", name);
    int stub_status = cuda_dyn_number(facts, "stub");
    if (stub_status &&
        cuda_dyn_ask_version(cuda_dyn_fact(facts, "version"), cuda_dyn_os_symbol, handle,
                             &version) &&
        version.status == stub_status)
        return cuda_dyn_turn_down_stub(self);
#ifndef CUDA_DYN_NO_COMPANIONS
    if (cuda_dyn_ask_version(cuda_dyn_fact(facts, "build"), cuda_dyn_os_symbol, handle, &version) &&
        version.status == 0 && version.major != cuda_dyn_number(facts, "build-major"))
        return cuda_dyn_pass_over(self->search, self->path, "built for another major version, %s",
                                  version.text);
#endif
    return 1;
}

#ifndef CUDA_DYN_NO_COMPANIONS

static int cuda_dyn_keep_existing(void *context, const char *path) {
    struct cuda_dyn_candidate *self = (struct cuda_dyn_candidate *)context;
    if (!cuda_dyn_exists(NULL, path))
        return 0;
    self->found = cuda_dyn_join(path, "", "");
    return 1;
}

/* The path of `name` in the candidate's installation, valid until the next call, or NULL. */
static const char *cuda_dyn_beside(struct cuda_dyn_candidate *self, const char *name) {
    free(self->found);
    self->found = NULL;
    cuda_dyn_walk_installation(self->path, name, cuda_dyn_keep_existing, self);
    return self->found;
}

/* Whether two files really lie in one folder, whatever links lead to them. */
static int cuda_dyn_share_folder(const char *a, const char *b) {
    char *real_a = cuda_dyn_os_real_path(a), *real_b = cuda_dyn_os_real_path(b);
    char *folder_a = real_a ? cuda_dyn_folder_of(real_a) : NULL;
    char *folder_b = real_b ? cuda_dyn_folder_of(real_b) : NULL;
    int same = folder_a && folder_b && strcmp(folder_a, folder_b) == 0;
    free(real_a);
    free(real_b);
    free(folder_a);
    free(folder_b);
    return same;
}

static const char *cuda_dyn_variable_for(const char *name) {
    const char *variable = cuda_dyn_fact_value(cuda_dyn_next(name), "via");
    return variable ? variable : "";
}

static char *cuda_dyn_named_for(const char *name) {
    return cuda_dyn_os_getenv(cuda_dyn_variable_for(name));
}

/* Turns the candidate down if the process holds a `name` that does not lie with `home`. */
static int cuda_dyn_stays_unmixed(struct cuda_dyn_candidate *self, const char *name,
                                  const char *home) {
    char *resident = cuda_dyn_os_resident(name);
    int unmixed = !resident || self->source >= CUDA_DYN_NAMED ||
                  cuda_dyn_share_folder(resident, home) ||
                  cuda_dyn_pass_over(self->search, self->path,
                                     "would be bound to %s, of another installation", resident);
    free(resident);
    return unmixed;
}

static int cuda_dyn_is_complete(struct cuda_dyn_candidate *self) {
    const char *facts = self->search->facts;
    CUDA_DYN_EACH_FACT(name, facts, "part") {
        char *resident = self->source == CUDA_DYN_RESIDENT ? cuda_dyn_os_resident(name) : NULL;
        int present =
            resident || (cuda_dyn_beside(self, name) && !cuda_dyn_os_is_cut_short(self->found));
        free(resident);
        if (!present)
            return cuda_dyn_pass_over(self->search, self->path, "incomplete: %s is %s", name,
                                      self->found ? "cut short" : "not beside it");
        if (self->found && !cuda_dyn_stays_unmixed(self, name, self->found))
            return 0;
    }
    /* Some libraries keep their file name across CUDA versions; their neighbours tell. */
    const char *own = cuda_dyn_fact(facts, "neighbour");
    if (own && self->source == CUDA_DYN_IN_FOLDER && !cuda_dyn_beside(self, own) &&
        cuda_dyn_beside(self, cuda_dyn_fact(facts, "any-neighbour")))
        return cuda_dyn_pass_over(self->search, self->path,
                                  "lies with %s, of another major version", self->found);
    return 1;
}

static int cuda_dyn_preload(void *context, const char *path) {
    struct cuda_dyn_candidate *self = (struct cuda_dyn_candidate *)context;
    return cuda_dyn_exists(NULL, path) && !cuda_dyn_hold(self, path);
}

/* For a bare name there is no installation yet, and only the needs that the user named count. */
static int cuda_dyn_load_needs(struct cuda_dyn_candidate *self) {
    CUDA_DYN_EACH_FACT(name, self->search->facts, "needs") {
        char *named = cuda_dyn_named_for(name), *resident = cuda_dyn_os_resident(name);
        int loaded = 1;
        if (named)
            loaded = cuda_dyn_is_usable(self->search, cuda_dyn_variable_for(name), named) &&
                     (resident || cuda_dyn_hold(self, named));
        else if (cuda_dyn_os_is_absolute(self->path) && cuda_dyn_beside(self, name))
            loaded = resident ? cuda_dyn_stays_unmixed(self, name, self->found)
                              : cuda_dyn_hold(self, self->found) != NULL;
        free(named);
        free(resident);
        if (!loaded)
            return 0;
    }
    return 1;
}

/* A need that is not beside the library was left to the OS loader; see what that chose. */
static int cuda_dyn_needs_match(struct cuda_dyn_candidate *self) {
    CUDA_DYN_EACH_FACT(name, self->search->facts, "needs") {
        char *named = cuda_dyn_named_for(name);
        int match = named || self->source != CUDA_DYN_IN_FOLDER || cuda_dyn_beside(self, name) ||
                    cuda_dyn_stays_unmixed(self, name, self->path);
        free(named);
        if (!match)
            return 0;
    }
    return 1;
}

static int cuda_dyn_prepare_opens(struct cuda_dyn_candidate *self, const char *key) {
    int openers = self->held_count;
    CUDA_DYN_EACH_FACT(name, self->search->facts, key) {
        char *named = cuda_dyn_named_for(name), *resident = cuda_dyn_os_resident(name);
        const char *wanted = named ? NULL : cuda_dyn_beside(self, name);
        int reachable = resident != NULL;
        for (int i = 0; i < openers && !named && !reachable; i++)
            reachable = cuda_dyn_os_would_find(self->held[i], name, wanted);
        free(named);
        free(resident);
        if (reachable)
            continue;
        if (wanted) {
            if (!cuda_dyn_hold(self, wanted))
                return 0;
            continue;
        }
        /* Not finding it is no failure: most programs never make the library open it. */
        struct cuda_dyn_search helper;
        cuda_dyn_begin_search(&helper, self->search->facts, self->search->folders);
        helper.file = name;
        helper.variable = cuda_dyn_variable_for(name);
        helper.helper = 1;
        cuda_dyn_find(&helper);
        cuda_dyn_end_search(&helper);
    }
    return 1;
}

static int cuda_dyn_load_preloads(struct cuda_dyn_candidate *self) {
    CUDA_DYN_EACH_FACT(name, self->search->facts, "preload") {
        char *resident = cuda_dyn_os_resident(name);
        int failed =
            !resident && cuda_dyn_walk_installation(self->path, name, cuda_dyn_preload, self);
        free(resident);
        if (failed)
            return 0;
    }
    return 1;
}

static void *cuda_dyn_load_candidate(struct cuda_dyn_candidate *self) {
    if (self->search->helper)
        return cuda_dyn_load_preloads(self) ? cuda_dyn_hold(self, self->path) : NULL;
    if (!cuda_dyn_is_complete(self) || !cuda_dyn_load_needs(self) || !cuda_dyn_load_preloads(self))
        return NULL;
    void *handle = cuda_dyn_hold(self, self->path);
    return handle && cuda_dyn_needs_match(self) && cuda_dyn_is_genuine(self, handle) &&
                   cuda_dyn_prepare_opens(self, "part") && cuda_dyn_prepare_opens(self, "opens")
               ? handle
               : NULL;
}

#else

static void *cuda_dyn_load_candidate(struct cuda_dyn_candidate *self) {
    void *handle = cuda_dyn_hold(self, self->path);
    return handle && cuda_dyn_is_genuine(self, handle) ? handle : NULL;
}

#endif

/* The OS loader picks the file, which is then judged like any other. */
static int cuda_dyn_ask_loader(struct cuda_dyn_candidate *self) {
#ifndef CUDA_DYN_NO_COMPANIONS
    if (!self->search->helper && !cuda_dyn_load_needs(self))
        return 0;
#endif
    char *why = NULL;
    void *handle = cuda_dyn_os_open(self->path, &why);
    char *chosen = handle ? cuda_dyn_os_path_of(handle) : NULL;
    int found = chosen ? cuda_dyn_is_usable(self->search, self->path, chosen) &&
                             cuda_dyn_try(self->search, chosen, CUDA_DYN_BY_LOADER)
                       : cuda_dyn_pass_over(self->search, self->path,
                                            "from the system's loader: %s", why ? why : "");
    if (handle && !found)
        cuda_dyn_os_close(handle);
    free(chosen);
    free(why);
    return found;
}

CUDA_DYN_PRIVATE int cuda_dyn_try(struct cuda_dyn_search *search, const char *path,
                                  enum cuda_dyn_source source) {
    struct cuda_dyn_candidate self;
    memset(&self, 0, sizeof self);
    self.search = search;
    self.path = path;
    self.source = source;
    void *handle = NULL;
    if (source == CUDA_DYN_BY_LOADER && !cuda_dyn_os_is_absolute(path))
        cuda_dyn_ask_loader(&self);
    else if (cuda_dyn_fact(search->facts, "cuda") && cuda_dyn_lies_in_stubs(path))
        cuda_dyn_turn_down_stub(&self);
    else if (source != CUDA_DYN_RESIDENT && !cuda_dyn_exists(NULL, path))
        handle = cuda_dyn_hold(&self, path); /* fails, and gives the system's own words */
    else
        handle = cuda_dyn_load_candidate(&self);
    free(self.found);
    if (handle) {
        search->path = cuda_dyn_join(path, "", "");
        search->handle = search->path ? handle : NULL;
    }
    /* Nothing of a rejected file has been handed out. A stub that stayed loaded would answer to
     * the driver's name when another library opens that. */
    while (!search->handle && self.held_count > 0)
        cuda_dyn_os_close(self.held[--self.held_count]);
    return search->handle != NULL;
}
