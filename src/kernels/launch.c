/* Loads a set's modules into each context that uses them, and finds their kernels.
 *
 * A context is known by its ID, which is never used twice, while its handle may be. No lock is
 * held while a module loads: threads that race each load it, and all but the first to finish unload
 * theirs. A launch that finds its kernel ready costs one question to the driver, and no lock. */
#ifndef CUDA_DYN_LAUNCH_C
#define CUDA_DYN_LAUNCH_C

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "launch.h"
#include "os/atomics.h"

/* Compilers read strings far faster than lists of numbers, but C promises only 4095 bytes
 * in one, and MSVC has a limit too. So a fatbin is kept in rows, and joined to be loaded. */
enum { CUDA_DYN_ROW = 4000 };

struct cuda_dyn_fatbin {
    const char *source;
    const char (*rows)[CUDA_DYN_ROW + 1];
    size_t size;
};

struct cuda_dyn_device_symbol {
    unsigned module;
    const char *name;
};

/* What one context has loaded. A later context with the same handle takes the record over. */
struct cuda_dyn_context {
    struct cuda_dyn_context *next;
    const struct cuda_dyn_set *set;
    CUcontext handle;
    void *id;
    void **modules, **kernels;
    void **shared_limits; /* the dynamic shared memory that each kernel is known to be allowed */
};

struct cuda_dyn_set {
    const struct cuda_dyn_fatbin *images;
    const struct cuda_dyn_device_symbol *symbols; /* the kernels, then the variables */
    unsigned module_count, kernel_count;
    const char *architectures;
    int nvcc_version; /* 13000 for 13.0, as the driver counts */
    void *contexts_lock, *limits_lock;
    struct cuda_dyn_context *contexts;
};

static CUDA_DYN_THREAD struct cuda_dyn_context *cuda_dyn_recent;

static CUresult cuda_dyn_fail(CUresult status, const char *reason,
                              const struct cuda_dyn_site_ *site) {
    cuda_dyn_failed_cuda_((int)status, site->call, NULL, reason, site->file, site->line);
    return status;
}

static void cuda_dyn_spin_lock(void **lock) {
    while (!CUDA_DYN_REPLACE(lock, NULL, (void *)lock))
        continue;
}

static struct cuda_dyn_context *cuda_dyn_record_of(struct cuda_dyn_set *set, CUcontext handle,
                                                   void *id) {
    size_t slots = set->module_count + (size_t)2 * set->kernel_count;
    struct cuda_dyn_context *context = set->contexts;
    while (context && context->handle != handle)
        context = context->next;
    if (!context) {
        context = (struct cuda_dyn_context *)calloc(1, sizeof *context + slots * sizeof(void *));
        if (!context)
            return NULL;
        context->next = set->contexts;
        context->set = set;
        context->handle = handle;
        context->modules = (void **)(context + 1);
        context->kernels = context->modules + set->module_count;
        context->shared_limits = context->kernels + set->kernel_count;
        set->contexts = context;
    }
    if (CUDA_DYN_ACQUIRE(&context->id) != id) { /* the modules went with their context */
        for (size_t i = 0; i < slots; i++)
            (void)CUDA_DYN_SET(&context->modules[i], NULL);
        (void)CUDA_DYN_SET(&context->id, id);
    }
    return context;
}

/* Points cuda_dyn_recent to the current context's record. */
static CUresult cuda_dyn_enter(struct cuda_dyn_set *set, const struct cuda_dyn_site_ *site) {
    unsigned long long number = 0;
    CUresult status = cuCtxGetId(NULL, &number);
    void *id = (void *)(uintptr_t)(number + 1);
    if (status == CUDA_SUCCESS && cuda_dyn_recent && cuda_dyn_recent->set == set &&
        CUDA_DYN_ACQUIRE(&cuda_dyn_recent->id) == id)
        return CUDA_SUCCESS;
    CUcontext handle = NULL;
    if (status == CUDA_SUCCESS)
        status = cuCtxGetCurrent(&handle);
    if (status != CUDA_SUCCESS)
        return cuda_dyn_fail(status,
                             "This thread needs a current context: call cuInit, "
                             "cuDevicePrimaryCtxRetain and cuCtxSetCurrent, or cudaSetDevice.",
                             site);
    cuda_dyn_spin_lock(&set->contexts_lock);
    cuda_dyn_recent = cuda_dyn_record_of(set, handle, id);
    (void)CUDA_DYN_SET(&set->contexts_lock, NULL);
    return cuda_dyn_recent ? CUDA_SUCCESS : cuda_dyn_fail(CUDA_ERROR_OUT_OF_MEMORY, NULL, site);
}

/* Why a module did not load, and what to do. It stays empty if the status says all that is known.
 */
static void cuda_dyn_explain_load(char *text, size_t size, CUresult status, int nvcc) {
    int driver = 0, major = 0, minor = 0;
    CUdevice device = 0;
    bool needs_machine_code = status == CUDA_ERROR_NO_BINARY_FOR_GPU ||
                              status == CUDA_ERROR_JIT_COMPILER_NOT_FOUND ||
                              status == CUDA_ERROR_JIT_COMPILATION_DISABLED;
    bool unreadable = needs_machine_code || status == CUDA_ERROR_INVALID_IMAGE ||
                      status == CUDA_ERROR_INVALID_PTX || status == CUDA_ERROR_INVALID_SOURCE;
    bool older_major = cuDriverGetVersion(&driver) == CUDA_SUCCESS && driver / 1000 < nvcc / 1000;
    if (status == CUDA_ERROR_UNSUPPORTED_PTX_VERSION || (unreadable && older_major))
        snprintf(text, size,
                 " The driver, of CUDA %d.%d, is too old for code from nvcc %d.%d. Update the "
                 "driver, or compile with an nvcc that is no newer than it.%s",
                 driver / 1000, driver % 1000 / 10, nvcc / 1000, nvcc % 1000 / 10,
                 older_major ? "" : " Machine code for this GPU would load too; see --arch.");
    else if (needs_machine_code && cuCtxGetDevice(&device) == CUDA_SUCCESS &&
             !cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device) &&
             !cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device))
        snprintf(text, size, " Add this GPU's architecture, %d%d, to --arch.", major, minor);
    else if (needs_machine_code)
        snprintf(text, size, " Add this GPU's architecture to --arch.");
}

static CUresult cuda_dyn_load_image(const struct cuda_dyn_set *set, unsigned index,
                                    CUmodule *module, const struct cuda_dyn_site_ *site) {
    char log[4096] = "", advice[256] = "", reason[sizeof log + 1024];
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)(uintptr_t)(sizeof log - 1)};
    const struct cuda_dyn_fatbin *image = &set->images[index];
    char *fatbin = (char *)malloc(image->size + CUDA_DYN_ROW);
    if (!fatbin)
        return cuda_dyn_fail(CUDA_ERROR_OUT_OF_MEMORY, NULL, site);
    for (size_t at = 0; at < image->size; at += CUDA_DYN_ROW)
        memcpy(fatbin + at, image->rows[at / CUDA_DYN_ROW], CUDA_DYN_ROW);
    CUresult status = cuModuleLoadDataEx(module, fatbin, 2, options, values);
    free(fatbin);
    if (status == CUDA_SUCCESS)
        return status;
    cuda_dyn_explain_load(advice, sizeof advice, status, set->nvcc_version);
    snprintf(reason, sizeof reason, "%s, compiled for %s, did not load.%s%s%s", image->source,
             set->architectures, advice, *log ? "\n" : "", log);
    return cuda_dyn_fail(status, reason, site);
}

static CUresult cuda_dyn_find_module(struct cuda_dyn_context *context, unsigned index,
                                     CUmodule *module, const struct cuda_dyn_site_ *site) {
    *module = (CUmodule)CUDA_DYN_ACQUIRE(&context->modules[index]);
    if (*module)
        return CUDA_SUCCESS;
    CUresult status = cuda_dyn_load_image(context->set, index, module, site);
    if (status == CUDA_SUCCESS &&
        !CUDA_DYN_REPLACE(&context->modules[index], NULL, (void *)*module)) {
        cuModuleUnload(*module);
        *module = (CUmodule)CUDA_DYN_ACQUIRE(&context->modules[index]);
    }
    return status;
}

static CUresult cuda_dyn_find_function(struct cuda_dyn_context *context, unsigned kernel,
                                       CUfunction *function, const struct cuda_dyn_site_ *site) {
    *function = (CUfunction)CUDA_DYN_ACQUIRE(&context->kernels[kernel]);
    if (*function)
        return CUDA_SUCCESS;
    const struct cuda_dyn_device_symbol *symbol = &context->set->symbols[kernel];
    CUmodule module = NULL;
    CUresult status = cuda_dyn_find_module(context, symbol->module, &module, site);
    if (status != CUDA_SUCCESS)
        return status;
    status = cuModuleGetFunction(function, module, symbol->name);
    if (status != CUDA_SUCCESS)
        return cuda_dyn_fail(status, NULL, site);
    (void)CUDA_DYN_SET(&context->kernels[kernel], (void *)*function);
    return CUDA_SUCCESS;
}

/* A kernel gets 48 KiB, less its static shared memory, unless it opts in to more. The limit is
 * asked for anew, since the program may have raised it too. The lock keeps a thread that wants
 * less from lowering what another has just set. */
static CUresult cuda_dyn_allow_shared(struct cuda_dyn_set *set, CUfunction function, unsigned bytes,
                                      void **known_limit, const struct cuda_dyn_site_ *site) {
    const CUfunction_attribute attribute = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    int limit = 0, wanted = bytes > INT_MAX ? INT_MAX : (int)bytes;
    CUresult status = CUDA_SUCCESS;
    cuda_dyn_spin_lock(&set->limits_lock);
    if (cuFuncGetAttribute(&limit, attribute, function) == CUDA_SUCCESS && limit < wanted)
        status = cuFuncSetAttribute(function, attribute, limit = wanted);
    if (status == CUDA_SUCCESS)
        (void)CUDA_DYN_SET(known_limit, (void *)(uintptr_t)limit);
    (void)CUDA_DYN_SET(&set->limits_lock, NULL);
    if (status != CUDA_ERROR_INVALID_VALUE)
        return status == CUDA_SUCCESS ? status : cuda_dyn_fail(status, NULL, site);
    char reason[128];
    snprintf(reason, sizeof reason,
             "This GPU cannot give the kernel %u bytes of dynamic shared memory. Ask for less.",
             bytes);
    return cuda_dyn_fail(status, reason, site);
}

static inline CUresult cuda_dyn_kernel(struct cuda_dyn_set *set, unsigned kernel,
                                       unsigned shared_bytes, CUfunction *function,
                                       const struct cuda_dyn_site_ *site) {
    CUresult status = cuda_dyn_enter(set, site);
    if (status == CUDA_SUCCESS)
        status = cuda_dyn_find_function(cuda_dyn_recent, kernel, function, site);
    if (status != CUDA_SUCCESS || shared_bytes == 0)
        return status;
    void **limit = &cuda_dyn_recent->shared_limits[kernel];
    void *known = CUDA_DYN_ACQUIRE(limit);
    return shared_bytes <= (uintptr_t)known
               ? status
               : cuda_dyn_allow_shared(set, *function, shared_bytes, limit, site);
}

static inline CUresult cuda_dyn_variable(struct cuda_dyn_set *set, unsigned variable,
                                         CUdeviceptr *address, size_t *bytes,
                                         const struct cuda_dyn_site_ *site) {
    const struct cuda_dyn_device_symbol *symbol = &set->symbols[variable];
    CUmodule module = NULL;
    CUresult status = cuda_dyn_enter(set, site);
    if (status == CUDA_SUCCESS)
        status = cuda_dyn_find_module(cuda_dyn_recent, symbol->module, &module, site);
    if (status != CUDA_SUCCESS)
        return status;
    status = cuModuleGetGlobal(address, bytes, module, symbol->name);
    return status == CUDA_SUCCESS ? status : cuda_dyn_fail(status, NULL, site);
}

static inline CUresult cuda_dyn_load_set(struct cuda_dyn_set *set,
                                         const struct cuda_dyn_site_ *site) {
    CUresult status = cuda_dyn_enter(set, site);
    CUmodule module = NULL;
    CUfunction function = NULL;
    for (unsigned i = 0; status == CUDA_SUCCESS && i < set->module_count; i++)
        status = cuda_dyn_find_module(cuda_dyn_recent, i, &module, site);
    for (unsigned i = 0; status == CUDA_SUCCESS && i < set->kernel_count; i++)
        status = cuda_dyn_find_function(cuda_dyn_recent, i, &function, site);
    return status;
}

static inline CUresult cuda_dyn_unload_set(struct cuda_dyn_set *set,
                                           const struct cuda_dyn_site_ *site) {
    CUresult status = cuda_dyn_enter(set, site);
    if (status != CUDA_SUCCESS)
        return status;
    struct cuda_dyn_context *context = cuda_dyn_recent;
    for (unsigned i = 0; i < set->kernel_count; i++) {
        (void)CUDA_DYN_SET(&context->kernels[i], NULL);
        (void)CUDA_DYN_SET(&context->shared_limits[i], NULL);
    }
    for (unsigned i = 0; i < set->module_count; i++) {
        void *module = CUDA_DYN_SET(&context->modules[i], NULL);
        CUresult unloaded = module ? cuModuleUnload((CUmodule)module) : CUDA_SUCCESS;
        status = status == CUDA_SUCCESS ? unloaded : status;
    }
    return status == CUDA_SUCCESS ? status : cuda_dyn_fail(status, NULL, site);
}

#endif
