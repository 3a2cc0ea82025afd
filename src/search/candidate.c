/* Decides from a file itself whether it is the library, and then loads it. */
#include "search/search.h"

/* Whether two file names part ways within a number, as libcudart.so.12 and libcudart.so.13 do. */
CUDA_DYN_PRIVATE int cuda_dyn_is_other_version(const char *name, const char *file) {
    while (*name && *name == *file)
        name++, file++;
    return *name >= '0' && *name <= '9' && *file >= '0' && *file <= '9';
}

static int cuda_dyn_lies_in_stubs(const char *path) {
    char *real = cuda_dyn_os_real_path(path);
    char *folder = real ? cuda_dyn_folder_of(real) : NULL;
    int stub = folder && strcmp(cuda_dyn_base_name(folder), "stubs") == 0;
    free(folder);
    free(real);
    return stub;
}

static int cuda_dyn_turn_down_stub(struct cuda_dyn_search *search, const char *path) {
    return cuda_dyn_pass_over(search, path, "a stub, which serves only for linking");
}

/* A resident library is taken as it is. Its file may have been replaced since. */
static int cuda_dyn_judge(struct cuda_dyn_search *search, const char *path) {
    const struct cuda_dyn_info *info = search->info;
    if (info->kind != CUDA_DYN_SYSTEM_LIBRARY && cuda_dyn_lies_in_stubs(path))
        return cuda_dyn_turn_down_stub(search, path);
    if (search->source == CUDA_DYN_RESIDENT)
        return 1;
    struct cuda_dyn_image image;
    const char *why = cuda_dyn_image_read(path, &image);
    int fit = 1;
    if (why)
        fit = cuda_dyn_pass_over(search, path, "%s", why);
    else if (search->file && cuda_dyn_is_other_version(image.name, search->file))
        fit = cuda_dyn_pass_over(search, path, "is really %s, another version", image.name);
    else if (info->stub_status && info->version.symbol &&
             cuda_dyn_image_only_returns(&image, info->version.symbol, info->stub_status))
        fit = cuda_dyn_turn_down_stub(search, path);
    cuda_dyn_os_unmap(&image.file);
    return fit;
}

/* After a shortage, a better file may have been missed. */
CUDA_DYN_PRIVATE void *cuda_dyn_open(struct cuda_dyn_search *search, const char *candidate,
                                     const char *path) {
    char *why = NULL;
    void *handle = cuda_dyn_ran_short(search) ? NULL : cuda_dyn_os_open(path, search->lazily, &why);
    int own = strcmp(path, candidate) == 0;
    if (why)
        cuda_dyn_pass_over(search, candidate, "%s%s%s", own ? "" : path, own ? "" : ": ", why);
    if (why && !search->last_resort && search->source >= CUDA_DYN_FROM_SYSTEM &&
        strstr(why, "undefined symbol"))
        search->last_resort = cuda_dyn_duplicate(candidate);
    free(why);
    return handle;
}

/* A stub that was resident, or unlike NVIDIA's, shows only in its answer. Asking does not
 * initialise CUDA. */
static void *cuda_dyn_load_candidate(struct cuda_dyn_search *search, const char *path) {
    const struct cuda_dyn_info *info = search->info;
    struct cuda_dyn_version version;
    void *handle =
        info->steps ? info->steps->load(search, path) : cuda_dyn_open(search, path, path);
    if (!handle || !info->stub_status ||
        !cuda_dyn_ask_version(&info->version, cuda_dyn_os_symbol, handle, &version) ||
        version.status != info->stub_status)
        return handle;
    cuda_dyn_os_close(handle);
    cuda_dyn_turn_down_stub(search, path);
    return NULL;
}

static int cuda_dyn_accept(struct cuda_dyn_search *search, const char *path) {
    const struct cuda_dyn_steps *steps = search->info->steps;
    if (search->dry_run)
        return !steps || search->source == CUDA_DYN_RESIDENT || steps->load(search, path);
    return search->locating || (search->handle = cuda_dyn_load_candidate(search, path)) != NULL;
}

CUDA_DYN_PRIVATE int cuda_dyn_try(struct cuda_dyn_search *search, const char *path) {
    char *copy = cuda_dyn_judge(search, path) ? cuda_dyn_duplicate(path) : NULL;
    if (copy && !cuda_dyn_ran_short(search) && cuda_dyn_accept(search, path)) {
        search->path = copy;
        return 1;
    }
    free(copy);
    return cuda_dyn_ran_short(search);
}
