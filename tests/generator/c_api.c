/* Uses the C API as programs do. It must compile against the vendor's headers and the standalone
 * one alike, as C and as C++. */
#include "cuda_dyn.h"

#include <assert.h>
#include <string.h>

static void CUDA_CB on_driver(void *data) {
    (void)data;
}

static void CUDART_CB on_runtime(void *data) {
    (void)data;
}

#ifdef __cplusplus
static cudaError_t with_default_arguments(void **pointer) {
    cudaMallocManaged(pointer, 1);
    cudaEventRecord(NULL);
    return cudaMemcpyAsync(*pointer, *pointer, 0, cudaMemcpyDefault);
}

static void check_cxx(void) {
    dim3 grid = {4};
    assert(grid.x == 4 && grid.y == 1 && grid.z == 1);
    cudaError_t (*unused)(void **) = with_default_arguments;
    void (*volatile half_gemm)() = reinterpret_cast<void (*)()>(cublasHgemm);
    assert(unused && half_gemm);
}
#endif

int main(void) {
    CUhostFn driver_callback = on_driver;
    cudaHostFn_t runtime_callback = on_runtime;
    driver_callback(NULL);
    runtime_callback(NULL);

    int version = 0;
    cudaError_t status = cudaRuntimeGetVersion(&version);
    assert(status == cudaSuccess && version / 1000 == CUDART_VERSION / 1000);
    struct cudaChannelFormatDesc format =
        cudaCreateChannelDesc(8, 16, 0, 0, cudaChannelFormatKindFloat);
    assert(format.y == 16 && format.f == cudaChannelFormatKindFloat);

    cuComplex product = cuCmulf(make_cuComplex(0, 2), make_cuComplex(0, 3));
    assert(cuCrealf(product) == -6 && cuCabsf(product) == 6);
    assert(make_cudaExtent(1, 2, 3).depth == 3 && make_float4(1, 2, 3, 4).w == 4);
    assert(CU_STREAM_PER_THREAD == cudaStreamPerThread);

    /* A status from a newer library; UBSan stops here if the enum cannot hold it. */
    int newer = 100000;
    cublasStatus_t held;
    memcpy(&held, &newer, sizeof held);
    assert((int)held == newer);
#ifdef __cplusplus
    check_cxx();
#endif
    return 0;
}
