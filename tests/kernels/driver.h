/* A driver made of overrides, which prints each kernel that is launched. */
#ifndef DRIVER_H
#define DRIVER_H

#include "check.h"

enum { DEFAULT_SHARED = 48 << 10, STATIC_SHARED = 1000, MOST_SHARED = 200000 };

static int driver_version = 13000, shared_limit = DEFAULT_SHARED - STATIC_SHARED, raises;
static CUresult load_status;

static CUresult CUDAAPI get_version(int *version) {
    *version = driver_version;
    return CUDA_SUCCESS;
}

static CUresult CUDAAPI get_id(CUcontext context, unsigned long long *id) {
    *id = !context;
    return CUDA_SUCCESS;
}

static CUresult CUDAAPI get_current(CUcontext *context) {
    *context = (CUcontext)&raises;
    return CUDA_SUCCESS;
}

static CUresult CUDAAPI get_device(CUdevice *device) {
    *device = 0;
    return CUDA_SUCCESS;
}

static CUresult CUDAAPI describe_device(int *value, CUdevice_attribute attribute, CUdevice device) {
    *value = device + (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 8 : 6);
    return CUDA_SUCCESS;
}

static CUresult CUDAAPI load(CUmodule *module, const void *image, unsigned count,
                             CUjit_option *options, void **values) {
    CHECK(image && count && options && values);
    *module = (CUmodule)&raises;
    return load_status;
}

static CUresult CUDAAPI unload(CUmodule module) {
    shared_limit = DEFAULT_SHARED - STATIC_SHARED;
    return module ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

static CUresult CUDAAPI get_function(CUfunction *function, CUmodule module, const char *symbol) {
    *function = (CUfunction)(uintptr_t)symbol;
    return module ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

static CUresult CUDAAPI get_limit(int *value, CUfunction_attribute attribute, CUfunction function) {
    CHECK(function && attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
    *value = __atomic_load_n(&shared_limit, __ATOMIC_SEQ_CST);
    return CUDA_SUCCESS;
}

static CUresult CUDAAPI set_limit(CUfunction function, CUfunction_attribute attribute, int value) {
    CHECK(function && attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
    if (value > MOST_SHARED)
        return CUDA_ERROR_INVALID_VALUE;
    raises++;
    CHECK(__atomic_exchange_n(&shared_limit, value, __ATOMIC_SEQ_CST) < value);
    return CUDA_SUCCESS;
}

static CUresult CUDAAPI start(CUfunction function, unsigned gx, unsigned gy, unsigned gz,
                              unsigned bx, unsigned by, unsigned bz, unsigned shared,
                              CUstream stream, void **arguments, void **extra) {
    CHECK(gx * gy * gz * bx * by * bz > 0 && !stream && arguments && !extra);
    if (shared == 0)
        printf("%s\n", (const char *)function);
    return shared > (unsigned)__atomic_load_n(&shared_limit, __ATOMIC_SEQ_CST)
               ? CUDA_ERROR_INVALID_VALUE
               : CUDA_SUCCESS;
}

static void install_driver(void) {
    cuda_dyn_set_error_handler(keep_message);
    CUDA_DYN_OVERRIDE(cuDriverGetVersion, get_version);
    CUDA_DYN_OVERRIDE(cuCtxGetId, get_id);
    CUDA_DYN_OVERRIDE(cuCtxGetCurrent, get_current);
    CUDA_DYN_OVERRIDE(cuCtxGetDevice, get_device);
    CUDA_DYN_OVERRIDE(cuDeviceGetAttribute, describe_device);
    CUDA_DYN_OVERRIDE(cuModuleLoadDataEx, load);
    CUDA_DYN_OVERRIDE(cuModuleUnload, unload);
    CUDA_DYN_OVERRIDE(cuModuleGetFunction, get_function);
    CUDA_DYN_OVERRIDE(cuFuncGetAttribute, get_limit);
    CUDA_DYN_OVERRIDE(cuFuncSetAttribute, set_limit);
    CUDA_DYN_OVERRIDE(cuLaunchKernel, start);
}

#endif
