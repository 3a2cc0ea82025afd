/* Prints what real libraries answer without a GPU. It knows nothing of the loader. */
#include <stdio.h>

#ifdef CUDNN
#include <cudnn.h>

int main(void) {
    cudnnBackendDescriptor_t descriptor;
    cudnnTensorDescriptor_t tensor;
    int graph = cudnnBackendCreateDescriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR, &descriptor);
    printf("for CUDA %d, graph %d, ", (int)cudnnGetCudartVersion() / 1000, graph);
    printf("ops %d\n", cudnnCreateTensorDescriptor(&tensor));
    return 0;
}
#else
#include <cuda_runtime_api.h>
#include <nvrtc.h>

int main(void) {
    int version = 0;
    size_t size = 0;
    nvrtcProgram program;
    cudaRuntimeGetVersion(&version);
    struct cudaChannelFormatDesc format =
        cudaCreateChannelDesc(8, 16, 32, 0, cudaChannelFormatKindFloat);
    nvrtcCreateProgram(&program, "__global__ void set(int *x) { *x = 1; }", "set.cu", 0, NULL,
                       NULL);
    int status = nvrtcCompileProgram(program, 0, NULL);
    nvrtcGetPTXSize(program, &size);
    printf("runtime %d, bits %d, compiled %d, PTX of %zu\n", version, format.z, status, size);
    return 0;
}
#endif
