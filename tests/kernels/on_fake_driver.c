/* Drives the example's launchers against a driver made of overrides, so it needs no GPU. */
#include "check.h"
#include "kernels.h"

#ifndef _WIN32
#include <pthread.h>
#include <unistd.h>
#endif

enum { THREADS = 8 };

static char fatbin[1 << 20];
static size_t fatbin_size;

/* A module is its context's ID, and so is each of its functions. */
static uintptr_t context_id, context_handle;
static int loads, unloads;
static CUresult load_status;
static const char *last_symbol = "";

static CUresult CUDAAPI get_id(CUcontext context, unsigned long long *id) {
    CHECK(!context);
    *id = context_id;
    return context_id ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

static CUresult CUDAAPI get_current(CUcontext *context) {
    *context = (CUcontext)context_handle;
    return CUDA_SUCCESS;
}

static CUresult CUDAAPI load(CUmodule *module, const void *image, unsigned count,
                             CUjit_option *options, void **values) {
    CHECK(memcmp(image, fatbin, fatbin_size) == 0 && (uintptr_t)image % 8 == 0);
    CHECK(count == 2 && options[0] == CU_JIT_ERROR_LOG_BUFFER);
    if (load_status != CUDA_SUCCESS) {
        snprintf((char *)values[0], (size_t)(uintptr_t)values[1], "ptxas: line 7 is wrong");
        return load_status;
    }
    __atomic_add_fetch(&loads, 1, __ATOMIC_RELAXED);
#ifndef _WIN32
    usleep(10000); /* lets the other threads catch up */
#endif
    *module = (CUmodule)context_id;
    return CUDA_SUCCESS;
}

static CUresult CUDAAPI unload(CUmodule module) {
    CHECK((uintptr_t)module == context_id);
    __atomic_add_fetch(&unloads, 1, __ATOMIC_RELAXED);
    return CUDA_SUCCESS;
}

static CUresult CUDAAPI get_function(CUfunction *function, CUmodule module, const char *symbol) {
    __atomic_store_n(&last_symbol, symbol, __ATOMIC_RELAXED);
    *function = (CUfunction)module;
    return CUDA_SUCCESS;
}

static CUresult CUDAAPI launch(CUfunction function, unsigned gx, unsigned gy, unsigned gz,
                               unsigned bx, unsigned by, unsigned bz, unsigned shared,
                               CUstream stream, void **arguments, void **extra) {
    CHECK((uintptr_t)function == context_id && !extra);
    if (gy == 0)
        return CUDA_ERROR_INVALID_VALUE;
    CHECK(gx == 1 && gy == 2 && gz == 3 && bx == 4 && by == 5 && bz == 6 && shared == 7);
    CHECK(stream == CU_STREAM_PER_THREAD && *(int *)arguments[0] == 8);
    CHECK(((Range *)arguments[1])->high == 10 && *(float **)arguments[2] == NULL);
    return CUDA_SUCCESS;
}

static CUresult clamp(unsigned rows) {
    cuda_dyn_launch shape = {{1, rows, 3}, {4, 5, 6}, 7, CU_STREAM_PER_THREAD};
    Range range = {9, 10};
    return clamp_launch(shape, 8, range, NULL);
}

static void launch_in(uintptr_t handle, uintptr_t id, int expected_loads) {
    context_handle = handle;
    context_id = id;
    CHECK(clamp(2) == CUDA_SUCCESS && loads == expected_loads);
}

#ifndef _WIN32
static void *launch_once(void *unused) {
    CHECK(clamp(2) == CUDA_SUCCESS);
    return unused;
}

static void check_race(void) {
    pthread_t threads[THREADS];
    loads = unloads = 0;
    context_id++;
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, launch_once, NULL) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    CHECK(loads - unloads == 1);
}
#endif

/* Run it with CUDA_DYN_CUDA_LIBRARY=/no/driver, beside the example's kernels.fatbin. */
int main(void) {
    FILE *file = fopen("kernels.fatbin", "rb");
    CHECK(file != NULL);
    fatbin_size = fread(fatbin, 1, sizeof fatbin, file);
    CHECK(fclose(file) == 0 && fatbin_size > 0);
    cuda_dyn_set_error_handler(keep_message);
    CHECK(clamp(2) == CUDA_ERROR_SHARED_OBJECT_INIT_FAILED && reported("CUDA_DYN_CUDA_LIBRARY"));
    CUDA_DYN_OVERRIDE(cuCtxGetId, get_id);
    CUDA_DYN_OVERRIDE(cuCtxGetCurrent, get_current);
    CUDA_DYN_OVERRIDE(cuModuleLoadDataEx, load);
    CUDA_DYN_OVERRIDE(cuModuleUnload, unload);
    CUDA_DYN_OVERRIDE(cuModuleGetFunction, get_function);
    CUDA_DYN_OVERRIDE(cuLaunchKernel, launch);
    CHECK(clamp(2) == CUDA_ERROR_INVALID_CONTEXT && reported("needs a current context"));

    context_handle = context_id = 1;
    load_status = CUDA_ERROR_INVALID_PTX;
    CHECK(clamp(2) == load_status && reported("ptxas: line 7 is wrong"));
    CHECK(reported("on_fake_driver.c:") && reported("clamp_launch failed: CUDA_ERROR_INVALID_PTX"));
    load_status = CUDA_SUCCESS;

    launch_in(1, 1, 1);
    CHECK(strcmp(last_symbol, "_Z5clampi5RangePf") == 0);
    launch_in(1, 1, 1);
    launch_in(2, 2, 2);
    launch_in(1, 1, 2);
    launch_in(1, 3, 3); /* destroyed, and made again at the same address */
    launch_in(2, 2, 3);
    CHECK(kernels_load() == CUDA_SUCCESS && loads == 3);
    CHECK(kernels_unload() == CUDA_SUCCESS && unloads == 1);
    launch_in(2, 2, 4);
    CHECK(clamp(0) == CUDA_ERROR_INVALID_VALUE && reported("is 0"));
    launch_in(1, 3, 4);
#ifndef _WIN32
    check_race();
#endif
    puts("passed");
    return 0;
}
