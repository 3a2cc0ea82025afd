#include "resolve/probe.h"

#include "resolve/library_info.h"

struct cuda_dyn_loaded *probe_library(const Model *model, Library *library) {
    const struct cuda_dyn_info *info =
        library_info(model, library, ON_WINDOWS ? SYSTEM_WINDOWS : SYSTEM_LINUX, "cuda");
    struct cuda_dyn_search search;
    cuda_dyn_begin_search(&search, info, NULL);
    bool found = cuda_dyn_find(&search);
    struct cuda_dyn_loaded *loaded = POOL_NEW(struct cuda_dyn_loaded);
    loaded->info = info;
    loaded->lookup = found ? cuda_dyn_os_symbol : NULL;
    loaded->context = search.handle;
    if (found) {
        loaded->text = pool_printf("%s", search.path);
    } else if (cuda_dyn_ran_short(&search)) {
        loaded->text = loaded->summary = pool_printf("%s", CUDA_DYN_SHORTAGE);
    } else {
        cuda_dyn_explain(&search, &loaded->text);
        cuda_dyn_summarize(&search, &loaded->summary);
        pool_own(loaded->text, free);
        pool_own(loaded->summary, free);
    }
    cuda_dyn_end_search(&search);
    return loaded;
}

/* The generator is built without CUDA's headers; these are fixed by the driver's ABI. */
enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76, FUNCTION_NOT_FOUND = 302 };

#define DRIVER_CALL(name, types, ...)                                                              \
    (driver->lookup(driver->context, name)                                                         \
         ? CUDA_DYN_AS(int(*) types, driver->lookup(driver->context, name))(__VA_ARGS__)           \
         : FUNCTION_NOT_FOUND)

GPtrArray *gpus_present(const char **problem) {
    GPtrArray *gpus = pool_array();
    Model *model = model_new(descriptions_load(pool_array()));
    const struct cuda_dyn_loaded *driver = probe_library(model, model_library(model, "cuda"));
    *problem = "the CUDA driver cannot be loaded";
    if (!driver->lookup)
        return gpus;
    int count = 0, status = DRIVER_CALL("cuInit", (unsigned), 0);
    if (status == 0)
        status = DRIVER_CALL("cuDeviceGetCount", (int *), &count);
    const char *text = NULL;
    if (status != 0)
        (void)DRIVER_CALL("cuGetErrorString", (int, const char **), status, &text);
    *problem = status ? pool_printf("the driver does not start: %s (%d)",
                                    text ? text : "unknown status", status)
                      : "the driver sees no GPU";
    for (int i = 0; i < count; i++) {
        enum { NAME_SIZE = 256 };
        Gpu *gpu = POOL_NEW(Gpu);
        char *name = pool_alloc(NAME_SIZE + 1);
        int device = 0;
        if (DRIVER_CALL("cuDeviceGet", (int *, int), &device, i) != 0)
            continue;
        (void)DRIVER_CALL("cuDeviceGetName", (char *, int, int), name, NAME_SIZE, device);
        (void)DRIVER_CALL("cuDeviceTotalMem_v2", (size_t *, int), &gpu->memory, device);
        (void)DRIVER_CALL("cuDeviceGetAttribute", (int *, int, int), &gpu->major, CAPABILITY_MAJOR,
                          device);
        (void)DRIVER_CALL("cuDeviceGetAttribute", (int *, int, int), &gpu->minor, CAPABILITY_MINOR,
                          device);
        gpu->name = name;
        g_ptr_array_add(gpus, gpu);
    }
    if (gpus->len > 0)
        *problem = NULL;
    return gpus;
}
