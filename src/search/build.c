/* Tells which major version of CUDA a library was built for, where its name does not. cuDNN is the
 * case in point: libcudnn.so.9 exists for CUDA 12 and 13, and once loaded it never unloads, so the
 * answer is needed before. A text in its files tells, or else the libraries that lie with it. */
#include "search/dependencies.h"

/* The number that `text` begins with, if a dot or the text's end follows it, else -1. */
static int cuda_dyn_major_at(const char *text, const char *end) {
    int major = 0, digits = 0;
    for (text += text < end && *text == ' '; text < end && *text >= '0' && *text <= '9'; text++)
        if (++digits < 4)
            major = major * 10 + (*text - '0');
    return digits > 0 && digits < 4 && (text == end || *text == '.' || !*text) ? major : -1;
}

/* A build for a later CUDA may carry kernels from an earlier one, so any mention of ours counts. */
static int cuda_dyn_major_in_file(const char *path, const char *mark, int ours) {
    enum { MOST_READ = 64 << 20 };
    struct cuda_dyn_file whole, start;
    int major = -1;
    cuda_dyn_os_map(path, &whole);
    start.bytes = whole.bytes;
    start.size = whole.size < MOST_READ ? whole.size : (size_t)MOST_READ;
    for (size_t at = 0; major != ours && (at = cuda_dyn_find_text(&start, at, mark)) != 0;) {
        int mentioned = cuda_dyn_major_at(start.bytes + at, start.bytes + start.size);
        major = mentioned < 0 ? major : mentioned;
    }
    cuda_dyn_os_unmap(&whole);
    return major;
}

/* -1 if nothing tells. NVIDIA's installer for Windows names the folder: bin\12.9. */
static int cuda_dyn_marked_major(const struct cuda_dyn_plan *plan) {
    const struct cuda_dyn_info *info = plan->search->info;
    int major = -1;
    CUDA_DYN_EACH_FILE(marked, info, CUDA_DYN_MARKED) {
        char *path = major < 0 ? cuda_dyn_beside(plan->candidate, marked->file) : NULL;
        if (path)
            major = cuda_dyn_major_in_file(path, marked->detail, info->build_major);
        free(path);
#ifdef _WIN32
        for (const char *at = plan->candidate; *at && major < 0; at++)
            if (cuda_dyn_matches("/bin/\?\?.\?/*", at))
                major = cuda_dyn_major_at(at + strlen("/bin/"), at + strlen(at));
#endif
    }
    return major;
}

static int cuda_dyn_has_right_neighbours(struct cuda_dyn_plan *plan) {
    CUDA_DYN_EACH_FILE(neighbour, plan->search->info, CUDA_DYN_NEIGHBOUR) {
        char *other = cuda_dyn_has_beside(plan->candidate, neighbour->file)
                          ? NULL
                          : cuda_dyn_beside(plan->candidate, neighbour->detail);
        int fit = !other || cuda_dyn_pass_over(plan->search, plan->candidate,
                                               "lies with %s, of another major version", other);
        free(other);
        if (!fit)
            return 0;
    }
    return 1;
}

static int cuda_dyn_turn_down_build(struct cuda_dyn_plan *plan, int major) {
    const struct cuda_dyn_info *info = plan->search->info;
    return cuda_dyn_pass_over(plan->search, plan->candidate,
                              major && info->build_major == info->cuda_major
                                  ? "built for CUDA %d"
                                  : "built for another major version, %d",
                              major);
}

CUDA_DYN_PRIVATE int cuda_dyn_says_built_for_us(struct cuda_dyn_plan *plan) {
    const struct cuda_dyn_info *info = plan->search->info;
    struct cuda_dyn_version version;
    return !cuda_dyn_ask_version(&info->build, cuda_dyn_os_symbol, plan->handle, &version) ||
           version.status != 0 || version.major == info->build_major ||
           cuda_dyn_turn_down_build(plan, version.major);
}

/* Reading a large library for its mark takes time, which a neighbour in its own folder saves. */
static int cuda_dyn_shares_folder(const struct cuda_dyn_plan *plan) {
    char *folder = cuda_dyn_folder_of(plan->candidate), *found = NULL;
    CUDA_DYN_EACH_FILE(neighbour, plan->search->info, CUDA_DYN_NEIGHBOUR)
        if (folder && !found)
            cuda_dyn_walk(folder, neighbour->file, cuda_dyn_keep_existing, &found);
    free(folder);
    return cuda_dyn_any(found);
}

/* One that can be asked, as cuDNN can, works only with its own CUDA. cuRAND and NVVM stand alone,
 * so another CUDA's build serves if the user names it, or if linking gives it and there is no
 * other. */
CUDA_DYN_PRIVATE int cuda_dyn_seems_built_for_us(struct cuda_dyn_plan *plan) {
    struct cuda_dyn_search *search = plan->search;
    const struct cuda_dyn_info *info = search->info;
    int as_linked = search->source >= CUDA_DYN_FROM_SYSTEM;
    if (!info->build.symbol && (search->source == CUDA_DYN_NAMED || cuda_dyn_shares_folder(plan)))
        return 1;
    int major = cuda_dyn_marked_major(plan);
    if (major >= 0 ? major == info->build_major || cuda_dyn_turn_down_build(plan, major)
                   : (as_linked && info->build.symbol) || cuda_dyn_has_right_neighbours(plan))
        return 1;
    if (as_linked && !info->build.symbol && !info->per_toolkit && !search->last_resort)
        search->last_resort = cuda_dyn_duplicate(plan->candidate);
    return 0;
}
