/* Loads a library with the files that belong to it. Only the libraries that have such files
 * lead here, so the linker can drop all of this from a program that calls only the driver.
 * search/info.h says what roles such a file can have. */
#include "search/search.h"

/* Visits each place where the installation that `path` belongs to may keep `name`: the same
 * folder and, among pip wheels (nvidia/PACKAGE/lib), those of the other packages. */
static int cuda_dyn_walk_installation(const char *path, const char *name, cuda_dyn_visit visit,
                                      void *context) {
    char *folder = cuda_dyn_folder_of(path);
    if (!folder)
        return 0;
    int done = cuda_dyn_walk(folder, name, visit, context);
    char *wheels = NULL;
#ifdef _WIN32
    for (char *at = folder; (at = strchr(at, '/')) != NULL;)
        *at = '\\';
#endif
    for (char *at = folder; (at = strstr(at, CUDA_DYN_SLASH "nvidia" CUDA_DYN_SLASH)); at++)
        wheels = at + strlen("/nvidia");
    if (!done && wheels && strstr(wheels + 1, CUDA_DYN_SLASH CUDA_DYN_LIB_FOLDER)) {
        *wheels = '\0';
        for (const char *layout = CUDA_DYN_WHEEL_LAYOUT; *layout && !done;
             layout = cuda_dyn_next(layout)) {
            char *pattern = cuda_dyn_join(layout, "/", name);
            done = pattern && cuda_dyn_walk(folder, pattern, visit, context);
            free(pattern);
        }
    }
    free(folder);
    return done;
}

/* A library belongs with those that it needs, if one of them is in the process already. */
static int cuda_dyn_try_beside_needs(struct cuda_dyn_search *search) {
    int found = 0;
    CUDA_DYN_EACH_FILE(other, search->info, CUDA_DYN_NEEDED) {
        char *path = found ? NULL : cuda_dyn_os_resident(other->file);
        if (path)
            found = cuda_dyn_walk_installation(path, search->file, cuda_dyn_try_in_folder, search);
        free(path);
    }
    return found;
}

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
    const struct cuda_dyn_info *info = self->search->info;
    CUDA_DYN_EACH_FILE(other, info, CUDA_DYN_PART) {
        char *resident =
            self->source == CUDA_DYN_RESIDENT ? cuda_dyn_os_resident(other->file) : NULL;
        int present = resident || (cuda_dyn_beside(self, other->file) &&
                                   !cuda_dyn_os_is_cut_short(self->found));
        free(resident);
        if (!present)
            return cuda_dyn_pass_over(self->search, self->path, "incomplete: %s is %s", other->file,
                                      self->found ? "cut short" : "not beside it");
        if (self->found && !cuda_dyn_stays_unmixed(self, other->file, self->found))
            return 0;
    }
    /* Some libraries keep their file name across CUDA versions; their neighbours tell. */
    CUDA_DYN_EACH_FILE(own, info, CUDA_DYN_NEIGHBOUR)
        if (self->source == CUDA_DYN_IN_FOLDER && !cuda_dyn_beside(self, own->file) &&
            cuda_dyn_beside(self, own[1].file))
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
    CUDA_DYN_EACH_FILE(other, self->search->info, CUDA_DYN_NEEDED) {
        char *named = cuda_dyn_os_getenv(other->variable),
             *resident = cuda_dyn_os_resident(other->file);
        int loaded = 1;
        if (named)
            loaded = cuda_dyn_is_usable(self->search, other->variable, named) &&
                     (resident || cuda_dyn_hold(self, named));
        else if (cuda_dyn_os_is_absolute(self->path) && cuda_dyn_beside(self, other->file))
            loaded = resident ? cuda_dyn_stays_unmixed(self, other->file, self->found)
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
    CUDA_DYN_EACH_FILE(other, self->search->info, CUDA_DYN_NEEDED) {
        char *named = cuda_dyn_os_getenv(other->variable);
        int match = named || self->source != CUDA_DYN_IN_FOLDER ||
                    cuda_dyn_beside(self, other->file) ||
                    cuda_dyn_stays_unmixed(self, other->file, self->path);
        free(named);
        if (!match)
            return 0;
    }
    return 1;
}

/* Such files are large, so one is loaded here only if the library could not find it by itself. */
static int cuda_dyn_prepare_opens(struct cuda_dyn_candidate *self, enum cuda_dyn_role role) {
    int openers = self->held_count;
    CUDA_DYN_EACH_FILE(other, self->search->info, role) {
        char *named = cuda_dyn_os_getenv(other->variable),
             *resident = cuda_dyn_os_resident(other->file);
        const char *wanted = named ? NULL : cuda_dyn_beside(self, other->file);
        int reachable = resident != NULL;
        for (int i = 0; i < openers && !named && !reachable; i++)
            reachable = cuda_dyn_os_would_find(self->held[i], other->file, wanted);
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
        cuda_dyn_begin_search(&helper, self->search->info, self->search->folders);
        helper.file = other->file;
        helper.variable = other->variable;
        helper.helper = 1;
        cuda_dyn_find(&helper);
        cuda_dyn_end_search(&helper);
    }
    return 1;
}

static int cuda_dyn_load_preloads(struct cuda_dyn_candidate *self) {
    CUDA_DYN_EACH_FILE(other, self->search->info, CUDA_DYN_PRELOADED) {
        char *resident = cuda_dyn_os_resident(other->file);
        int failed = !resident &&
                     cuda_dyn_walk_installation(self->path, other->file, cuda_dyn_preload, self);
        free(resident);
        if (failed)
            return 0;
    }
    return 1;
}

static int cuda_dyn_is_built_for_us(struct cuda_dyn_candidate *self, void *handle) {
    const struct cuda_dyn_info *info = self->search->info;
    struct cuda_dyn_version version;
    if (cuda_dyn_ask_version(&info->build, cuda_dyn_os_symbol, handle, &version) &&
        version.status == 0 && version.major != info->build_major)
        return cuda_dyn_pass_over(self->search, self->path,
                                  "built for another major version, %d.%d", version.major,
                                  version.minor);
    return 1;
}

static void *cuda_dyn_load_together(struct cuda_dyn_candidate *self) {
    if (self->search->helper)
        return cuda_dyn_load_preloads(self) ? cuda_dyn_hold(self, self->path) : NULL;
    if (!cuda_dyn_is_complete(self) || !cuda_dyn_load_needs(self) || !cuda_dyn_load_preloads(self))
        return NULL;
    void *handle = cuda_dyn_hold(self, self->path);
    return handle && cuda_dyn_needs_match(self) && cuda_dyn_is_genuine(self, handle) &&
                   cuda_dyn_is_built_for_us(self, handle) &&
                   cuda_dyn_prepare_opens(self, CUDA_DYN_PART) &&
                   cuda_dyn_prepare_opens(self, CUDA_DYN_OPENED)
               ? handle
               : NULL;
}

const struct cuda_dyn_steps cuda_dyn_dependency_steps = {
    cuda_dyn_try_beside_needs, cuda_dyn_load_needs, cuda_dyn_load_together};
