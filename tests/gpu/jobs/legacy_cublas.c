/* The first cuBLAS API, whose names collide with those that the program's other files use. */
#include <cublas.h>

#define CUDA_DYN_LOADER_ONLY
#include "device.h"

JOB(legacy_cublas) {
    const Product *p = make_product();
    EXPECT(cublasInit() == CUBLAS_STATUS_SUCCESS);
    cublasSgemm('n', 'n', M, N, K, 1, p->device_a, M, p->device_b, K, 0, p->device_c, M);
    EXPECT(cublasGetError() == CUBLAS_STATUS_SUCCESS);
    expect_on_device(p->device_c, p->c, M * N, 0);
    EXPECT(cublasSasum(1, p->device_c, 1) == (p->c[0] < 0 ? -p->c[0] : p->c[0]));
    EXPECT(cublasShutdown() == CUBLAS_STATUS_SUCCESS);
}
