/* Tests an out-of-memory path with no GPU, by overriding the driver's allocator.
 *
 *     cuda-dyn generate -o dyn
 *     cc out_of_memory.c dyn/cuda_dyn.c -Idyn -I$CUDA_HOME/include
 */
#include "cuda_dyn.h"

#include <stdio.h>

#define MIB ((size_t)1 << 20)

/* The code under test: takes the largest buffer that it can get, and returns its size or 0. */
static size_t allocate_up_to(CUdeviceptr *buffer, size_t size) {
    for (; size >= MIB; size /= 2) {
        CUresult status = cuMemAlloc(buffer, size);
        if (status != CUDA_ERROR_OUT_OF_MEMORY)
            return CUDA_DYN_CHECK_CUDA(status) == CUDA_SUCCESS ? size : 0;
    }
    return 0;
}

static size_t free_memory;

static CUresult CUDAAPI limited_alloc(CUdeviceptr *buffer, size_t size) {
    if (size > free_memory)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *buffer = 0x1000;
    return CUDA_SUCCESS;
}

static int takes(size_t expected, size_t available) {
    CUdeviceptr buffer;
    free_memory = available;
    size_t size = allocate_up_to(&buffer, 1024 * MIB);
    printf("with %zu MiB free, it takes %zu MiB\n", available / MIB, size / MIB);
    return size == expected;
}

int main(void) {
    CUDA_DYN_OVERRIDE(cuMemAlloc, limited_alloc);
    int passed = takes(1024 * MIB, 4096 * MIB) && takes(64 * MIB, 100 * MIB) && takes(0, 0);
    CUDA_DYN_OVERRIDE(cuMemAlloc, NULL);
    return passed ? 0 : 1;
}
