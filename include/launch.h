/* What the launchers of every set of kernels share. */
#ifndef CUDA_DYN_LAUNCH_H
#define CUDA_DYN_LAUNCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cuda_dyn.h"

typedef struct cuda_dyn_xyz {
    unsigned x, y, z; /* each at least 1 */
} cuda_dyn_xyz;

/* What goes between <<< and >>>. */
typedef struct cuda_dyn_launch {
    cuda_dyn_xyz grid, block;
    unsigned shared_bytes; /* of dynamic shared memory */
    CUstream stream;
} cuda_dyn_launch;

/* A row of blocks on the default stream. */
static inline cuda_dyn_launch cuda_dyn_launch_1d(unsigned blocks, unsigned threads) {
    cuda_dyn_launch launch = {{blocks, 1, 1}, {threads, 1, 1}, 0, NULL};
    return launch;
}

/* The rest is for the launchers, not for programs. */

/* The program's call, for the error handler. */
struct cuda_dyn_site_ {
    const char *call, *file;
    int line;
};

typedef CUresult cuda_dyn_find_kernel_(unsigned kernel, unsigned shared_bytes, CUfunction *function,
                                       const struct cuda_dyn_site_ *site);

/* It is compiled with the program, so that CUDA_API_PER_THREAD_DEFAULT_STREAM applies. */
static inline CUresult cuda_dyn_launch_(cuda_dyn_find_kernel_ *find, unsigned kernel,
                                        const cuda_dyn_launch *launch, void **arguments,
                                        const char *call, const char *file, int line) {
    const struct cuda_dyn_site_ site = {call, file, line};
    const cuda_dyn_xyz *grid = &launch->grid, *block = &launch->block;
    CUfunction function = NULL;
    CUresult status = find(kernel, launch->shared_bytes, &function, &site);
    if (status != CUDA_SUCCESS)
        return status;
    status = cuLaunchKernel(function, grid->x, grid->y, grid->z, block->x, block->y, block->z,
                            launch->shared_bytes, launch->stream, arguments, NULL);
    if (status != CUDA_SUCCESS)
        cuda_dyn_failed_cuda_(CUDA_DYN_TO_INT_(status), call, NULL,
                              grid->x && grid->y && grid->z && block->x && block->y && block->z
                                  ? NULL
                                  : "A dimension of the grid or block is 0. An unused one is 1.",
                              file, line);
    return status;
}

/* Stops the build if this compiler sees a type otherwise than nvcc did. */
#define CUDA_DYN_CHECK_(name, condition)                                                           \
    extern char name##_must_have_its_layout_on_the_device[(condition) ? 1 : -1]

/* A shared library keeps its kernels to itself. */
#if defined(__GNUC__) && !defined(_WIN32)
#define CUDA_DYN_LOCAL_ __attribute__((visibility("hidden")))
#else
#define CUDA_DYN_LOCAL_
#endif

#endif
