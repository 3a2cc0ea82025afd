/* For --also-toolkit: chooses the major version that this machine can run, and keeps the libraries
 * of the two from mixing in one process. */
#include "dispatch/dispatch.h"

static void *cuda_dyn_toolkit; /* 1 + the toolkit that the process has settled on */

/* The first library that has a build for each toolkit settles the choice for all the others. */
CUDA_DYN_PRIVATE int cuda_dyn_may_use(const struct cuda_dyn_info *info, int toolkit, int settle) {
    void *wanted = (void *)(uintptr_t)(toolkit + 1);
    if (!info->per_toolkit)
        return 1;
    if (settle)
        (void)CUDA_DYN_REPLACE(&cuda_dyn_toolkit, NULL, wanted);
    void *settled = CUDA_DYN_GET(&cuda_dyn_toolkit);
    return !settled || settled == wanted;
}

/* Where both builds have one name, what the library needs or answers tells them apart. */
static int cuda_dyn_is_resident(const struct cuda_dyn_info *info) {
    char *why = NULL, *path = info->file ? cuda_dyn_os_resident(info->file) : NULL;
    void *handle = path && info->build.symbol ? cuda_dyn_os_open(path, 1, &why) : NULL;
    struct cuda_dyn_version version;
    int resident = path != NULL;
    if (handle && cuda_dyn_ask_version(&info->build, cuda_dyn_os_symbol, handle, &version))
        resident = version.status != 0 || version.major == info->build_major;
    if (resident)
        CUDA_DYN_EACH_FILE(need, info, CUDA_DYN_NEEDED)
            resident = resident && (strchr(need->file, '*') || cuda_dyn_has_resident(need->file));
    if (handle)
        cuda_dyn_os_close(handle);
    free(path);
    free(why);
    return resident;
}

/* A host program that has loaded one toolkit's libraries has settled it already. */
static void cuda_dyn_follow_host(void) {
    for (struct cuda_dyn_state *const *each = cuda_dyn_libraries;
         *each && !CUDA_DYN_GET(&cuda_dyn_toolkit); each++) {
        const struct cuda_dyn_info *const *info = (*each)->info;
        if (!info[1])
            continue;
        void *shortages = cuda_dyn_shortages();
        int other = cuda_dyn_is_resident(info[1]);
        if (other != cuda_dyn_is_resident(info[0]) && shortages == cuda_dyn_shortages())
            cuda_dyn_may_use(info[other], other, 1);
    }
}

/* With two toolkits, the generator gives every loader the driver and NVML. */
static struct cuda_dyn_state *cuda_dyn_state_named(const char *name) {
    for (struct cuda_dyn_state *const *each = cuda_dyn_libraries; *each; each++)
        if (strcmp((*each)->info[0]->name, name) == 0)
            return *each;
    abort();
}

static int cuda_dyn_driver_runs(const struct cuda_dyn_info *info) {
    const struct cuda_dyn_loaded *driver = CUDA_DYN_PEEK(cuda_dyn_state_named("cuda"));
    int version = driver ? cuda_dyn_version_number(driver) : 0;
    return !version || version / 1000 >= info->cuda_major;
}

/* The lowest compute capability among the GPUs, or 0. The driver tells only after cuInit, which
 * would break the children of a later fork; NVML does not. */
CUDA_DYN_UNCHECKED
static int cuda_dyn_ask_nvml(void *nvml) {
    void *start = cuda_dyn_os_symbol(nvml, "nvmlInit_v2");
    void *stop = cuda_dyn_os_symbol(nvml, "nvmlShutdown");
    void *get_count = cuda_dyn_os_symbol(nvml, "nvmlDeviceGetCount_v2");
    void *get_device = cuda_dyn_os_symbol(nvml, "nvmlDeviceGetHandleByIndex_v2");
    void *get_capability = cuda_dyn_os_symbol(nvml, "nvmlDeviceGetCudaComputeCapability");
    unsigned count = 0;
    int lowest = 0;
    if (!start || !get_count || !get_device || !get_capability ||
        CUDA_DYN_AS(int (*)(void), start)() != 0)
        return 0;
    CUDA_DYN_AS(int (*)(unsigned *), get_count)(&count);
    for (unsigned index = 0; index < count; index++) {
        void *device = NULL;
        int major = 0, minor = 0;
        if (CUDA_DYN_AS(int (*)(unsigned, void **), get_device)(index, &device) == 0 &&
            CUDA_DYN_AS(int (*)(void *, int *, int *), get_capability)(device, &major, &minor) ==
                0 &&
            (!lowest || major * 10 + minor < lowest))
            lowest = major * 10 + minor;
    }
    if (stop)
        CUDA_DYN_AS(int (*)(void), stop)();
    return lowest;
}

/* Starting NVML takes time, so that waits until the answer is seen to matter. */
static int cuda_dyn_gpu_needs_other(const struct cuda_dyn_state *state, void *folders) {
    int own = cuda_dyn_oldest_gpu_of(state->info[0]->cuda_major), lowest = 0;
    if (own <= cuda_dyn_oldest_gpu_of(state->info[1]->cuda_major))
        return 0;
    struct cuda_dyn_search other, nvml;
    cuda_dyn_begin_search(&other, state->info[1], folders);
    cuda_dyn_begin_search(&nvml, cuda_dyn_state_named("nvml")->info[0], folders);
    other.locating = 1;
    if (cuda_dyn_find(&other) && cuda_dyn_find(&nvml))
        lowest = cuda_dyn_ask_nvml(nvml.handle);
    cuda_dyn_end_search(&other);
    cuda_dyn_end_search(&nvml);
    return lowest && lowest < own;
}

/* The toolkit to search first: the program's own, unless only the other can run here. */
CUDA_DYN_PRIVATE int cuda_dyn_first_toolkit(const struct cuda_dyn_state *state, void *folders) {
    if (!state->info[0]->per_toolkit || cuda_dyn_os_unavailable())
        return 0;
    cuda_dyn_follow_host();
    return state->info[1] && !CUDA_DYN_GET(&cuda_dyn_toolkit) &&
           cuda_dyn_driver_runs(state->info[1]) &&
           (!cuda_dyn_driver_runs(state->info[0]) || cuda_dyn_gpu_needs_other(state, folders));
}

/* Turns down the other toolkit's runtime if it lacks a function that registered kernels call. */
CUDA_DYN_PRIVATE int cuda_dyn_serves_kernels(const struct cuda_dyn_state *state,
                                             struct cuda_dyn_search *search) {
    if (!state->kernel_steps || search->info == state->info[0])
        return 1;
    CUDA_DYN_EACH(symbol, state->kernel_steps->needs())
        if (!cuda_dyn_os_symbol(search->handle, symbol)) {
            cuda_dyn_os_close(search->handle);
            return cuda_dyn_pass_over(search, search->path,
                                      "lacks %s, and so cannot launch this program's kernels",
                                      symbol);
        }
    return 1;
}

/* The library's own name tells when a handle is the other toolkit's. */
CUDA_DYN_PRIVATE int cuda_dyn_toolkit_of(const struct cuda_dyn_state *state, void *handle) {
    const char *own = state->info[0]->file;
    const char *other = state->info[1] ? state->info[1]->file : NULL;
    char *path = own && other && strcmp(own, other) != 0 ? cuda_dyn_os_path_of(handle) : NULL;
    if (!path)
        return 0;
    struct cuda_dyn_image image;
    int is_other = !cuda_dyn_image_read(path, &image) && strcmp(image.name, other) == 0;
    cuda_dyn_os_unmap(&image.file);
    free(path);
    return is_other;
}

/* Why the other toolkit's function of this name must not be called, or NULL. */
CUDA_DYN_PRIVATE const char *cuda_dyn_refusal(const struct cuda_dyn_loaded *loaded,
                                              const char *symbol) {
    return cuda_dyn_paired_with(loaded->info->refusals, symbol);
}
