/* What the example's launchers do about large shared memory, and say about a module that fails. */
#include <limits.h>
#include <pthread.h>

#include "kernels.h"

#include "driver.h"

enum { THREADS = 8, STEPS = 2000 };

static CUresult launch_with(unsigned shared_bytes) {
    cuda_dyn_launch launch = cuda_dyn_launch_1d(1, 1);
    launch.shared_bytes = shared_bytes;
    return saxpy_launch(launch, 0, 0, NULL, NULL);
}

static int says(int driver, CUresult status, const char *text) {
    driver_version = driver;
    load_status = status;
    return launch_with(1) == status && reported(text);
}

/* The driver's version is made up from nvcc's, which is CUDA_VERSION. */
static void check_load_failures(void) {
    char both[64];
    snprintf(both, sizeof both, "CUDA 11.8, is too old for code from nvcc %d.%d.",
             CUDA_VERSION / 1000, CUDA_VERSION % 1000 / 10);
    CHECK(says(11080, CUDA_ERROR_UNSUPPORTED_PTX_VERSION, both) && !reported("--arch"));
    CHECK(says(11080, CUDA_ERROR_INVALID_IMAGE, both));
    CHECK(says(11080, CUDA_ERROR_NO_BINARY_FOR_GPU, both) && !reported("--arch"));
    CHECK(says(11080, CUDA_ERROR_OUT_OF_MEMORY, "did not load") && !reported("too old"));
    CHECK(says(CUDA_VERSION, CUDA_ERROR_UNSUPPORTED_PTX_VERSION, "Machine code for this GPU"));
    CHECK(says(CUDA_VERSION, CUDA_ERROR_NO_BINARY_FOR_GPU, "architecture, 86, to --arch"));
    CHECK(says(CUDA_VERSION, CUDA_ERROR_JIT_COMPILER_NOT_FOUND, "86") && !reported("too old"));
    CHECK(says(CUDA_VERSION, CUDA_ERROR_INVALID_PTX, "did not load") && !reported("--arch"));
    load_status = CUDA_SUCCESS;
}

static void check_shared_memory(void) {
    CHECK(launch_with(100) == CUDA_SUCCESS && raises == 0);
    CHECK(launch_with(DEFAULT_SHARED) == CUDA_SUCCESS && shared_limit == DEFAULT_SHARED);
    CHECK(launch_with(70000) == CUDA_SUCCESS && launch_with(60000) == CUDA_SUCCESS);
    CHECK(shared_limit == 70000 && raises == 2);
    shared_limit = 90000; /* as the program's own cuFuncSetAttribute would */
    CHECK(launch_with(80000) == CUDA_SUCCESS && shared_limit == 90000);
    CHECK(launch_with(MOST_SHARED + 1) == CUDA_ERROR_INVALID_VALUE &&
          reported("200001 bytes of dynamic shared"));
    CHECK(launch_with(UINT_MAX) == CUDA_ERROR_INVALID_VALUE && shared_limit == 90000);
    CHECK(kernels_unload() == CUDA_SUCCESS && launch_with(70000) == CUDA_SUCCESS);
}

static void *climb(void *start) {
    for (unsigned step = 0; step < STEPS; step++)
        CHECK(launch_with(70000 + step * THREADS + *(unsigned *)start) == CUDA_SUCCESS);
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    unsigned starts[THREADS];
    install_driver();
    check_load_failures();
    check_shared_memory();
    for (unsigned i = 0; i < THREADS; i++) {
        starts[i] = i;
        CHECK(pthread_create(&threads[i], NULL, climb, &starts[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    puts("passed");
    return 0;
}
