/* Decides from a file itself whether it is the library, and then loads it. */
#include "search/search.h"

#define CUDA_DYN_IS_DIGIT(letter) ((letter) >= '0' && (letter) <= '9')

/* Whether two file names part ways within a number, as libx.so.12 does from libx.so.13 and from
 * libx.so.1. */
CUDA_DYN_PRIVATE int cuda_dyn_is_other_version(const char *name, const char *file) {
    int after_digit = 0;
    for (; *name && *name == *file; name++, file++)
        after_digit = CUDA_DYN_IS_DIGIT(*name);
    return *file != '*' && after_digit + CUDA_DYN_IS_DIGIT(*name) + CUDA_DYN_IS_DIGIT(*file) >= 2;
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
    cuda_dyn_os_unmap(&image.file);
    return fit;
}

/* Where the OS loader would come to the candidate by itself, it is given the bare name. It may know
 * better: a build for this processor, or the file that an LD_AUDIT module puts in its place. */
static const char *cuda_dyn_name_to_open(const struct cuda_dyn_search *search, const char *path) {
#ifndef _WIN32 /* where a bare name leads into the working folder */
    if (search->source != CUDA_DYN_FROM_SYSTEM && search->source != CUDA_DYN_SHIPPED)
        return path;
    char *first = cuda_dyn_os_would_open(cuda_dyn_os_module(CUDA_DYN_FROM_MODULE), search->file);
    char *resident = cuda_dyn_os_resident(search->file);
    if (first && strcmp(first, path) == 0 && !resident && !strchr(search->file, '*'))
        path = search->file;
    free(resident);
    free(first);
#endif
    (void)search;
    return path;
}

/* After a shortage, a better file may have been missed. A file that we found ourselves must have
 * all its symbols; a linked program runs without one until it is used. */
CUDA_DYN_PRIVATE void *cuda_dyn_open(struct cuda_dyn_search *search, const char *candidate,
                                     const char *path) {
    char *why = NULL;
    int own = strcmp(path, candidate) == 0;
    const char *name = own ? cuda_dyn_name_to_open(search, path) : path;
    void *handle = cuda_dyn_ran_short(search)
                       ? NULL
                       : cuda_dyn_os_open(name, search->source >= CUDA_DYN_FROM_SYSTEM, &why);
    if (why)
        cuda_dyn_pass_over(search, candidate, "%s%s%s", own ? "" : path, own ? "" : ": ", why);
    free(why);
    return handle;
}

/* A stub that was copied elsewhere shows in its answer. NVIDIA's runs nothing as it loads, and
 * unloads again. Asking does not initialise CUDA. */
static int cuda_dyn_answers_as_real(struct cuda_dyn_search *search, const char *path) {
    const struct cuda_dyn_info *info = search->info;
    struct cuda_dyn_version version;
    if (!info->stub_status ||
        !cuda_dyn_ask_version(&info->version, cuda_dyn_os_symbol, search->handle, &version) ||
        version.status != info->stub_status)
        return 1;
    cuda_dyn_os_close(search->handle);
    search->handle = NULL;
    return cuda_dyn_turn_down_stub(search, path);
}

static int cuda_dyn_accept(struct cuda_dyn_search *search, const char *path) {
    const struct cuda_dyn_steps *steps = search->info->steps;
    if (search->locating || (search->dry_run && (!steps || search->source == CUDA_DYN_RESIDENT)))
        return 1;
    int fit = steps ? steps->load(search, path)
                    : (search->handle = cuda_dyn_open(search, path, path)) != NULL;
    return fit && (search->dry_run || cuda_dyn_answers_as_real(search, path));
}

CUDA_DYN_PRIVATE int cuda_dyn_try(void *context, const char *path) {
    struct cuda_dyn_search *search = (struct cuda_dyn_search *)context;
    if (cuda_dyn_judge(search, path) && !cuda_dyn_ran_short(search) &&
        cuda_dyn_accept(search, path)) {
        char *given = search->handle ? cuda_dyn_os_path_of(search->handle) : NULL;
        int redirected = given && cuda_dyn_exists(given) && !cuda_dyn_is_same_file(given, path);
        search->path = cuda_dyn_duplicate(redirected ? given : path);
        free(given);
    }
    return search->path || cuda_dyn_ran_short(search);
}
