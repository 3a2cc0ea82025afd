/* Decides whether one file is the library, and loads it. */
#include "search/search.h"

CUDA_DYN_PRIVATE void *cuda_dyn_hold(struct cuda_dyn_candidate *self, const char *path) {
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
    const char *rest = folder ? folder + strlen("/stubs/") : NULL;
    int stub = rest && !rest[strcspn(rest, CUDA_DYN_SLASHES)];
    free(real);
    return stub;
}

static int cuda_dyn_turn_down_stub(struct cuda_dyn_candidate *self) {
    return cuda_dyn_pass_over(self->search, self->path, "a stub, which serves only for linking");
}

/* Whether two file names part ways within a number, as libcudart.so.12 and libcudart.so.13 do. */
static int cuda_dyn_is_other_version(const char *name, const char *file) {
    while (*name && *name == *file)
        name++, file++;
    return *name >= '0' && *name <= '9' && *file >= '0' && *file <= '9';
}

/* Checks what the library says about itself. Asking does not initialise CUDA. */
CUDA_DYN_PRIVATE int cuda_dyn_is_genuine(struct cuda_dyn_candidate *self, void *handle) {
    const struct cuda_dyn_info *info = self->search->info;
    struct cuda_dyn_version version;
    const char *name = cuda_dyn_os_built_name(handle);
    if (self->search->file && cuda_dyn_is_other_version(name, self->search->file))
        return cuda_dyn_pass_over(self->search, self->path, "is really %s, another version", name);
    if (info->stub_status &&
        cuda_dyn_ask_version(&info->version, cuda_dyn_os_symbol, handle, &version) &&
        version.status == info->stub_status)
        return cuda_dyn_turn_down_stub(self);
    return 1;
}

/* The OS loader picks the file, which is then judged like any other. */
static int cuda_dyn_ask_loader(struct cuda_dyn_candidate *self) {
    if (self->search->info->steps && !self->search->helper &&
        !self->search->info->steps->load_needs(self))
        return 0;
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
    else if (search->info->kind != CUDA_DYN_SYSTEM_LIBRARY && cuda_dyn_lies_in_stubs(path))
        cuda_dyn_turn_down_stub(&self);
    else if (source != CUDA_DYN_RESIDENT && !cuda_dyn_exists(NULL, path))
        handle = cuda_dyn_hold(&self, path); /* fails, and gives the system's own words */
    else if (search->info->steps)
        handle = search->info->steps->load(&self);
    else if ((handle = cuda_dyn_hold(&self, path)) != NULL && !cuda_dyn_is_genuine(&self, handle))
        handle = NULL;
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
