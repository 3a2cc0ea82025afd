/* What each library can do without a GPU. Only the jobs of the pair's libraries are compiled. */
#include "compile.h"

#ifdef CUDA_DYN_CUDA
JOB(cuda) {
    int version = 0;
    CUresult status = cuDriverGetVersion(&version);
    if (cuda_dyn_load(CUDA_DYN_CUDA)) {
        EXPECT(status == CUDA_SUCCESS && version >= 11000);
    } else {
        const char *text = NULL;
        EXPECT(status == CUDA_ERROR_SHARED_OBJECT_INIT_FAILED && version == 0);
        EXPECT(cuGetErrorString(status, &text) == CUDA_SUCCESS && strstr(text, "libcuda.so.1"));
    }
    printf("status %d, version %d\n", status, version);
}
#endif

#ifdef CUDA_DYN_CUDART
JOB(cudart) {
    int version = 0, driver = 0, count = 0;
    cudaRuntimeGetVersion_checked(&version);
    EXPECT(version == CUDART_VERSION);
    cudaDriverGetVersion_checked(&driver);
    EXPECT(driver > 0 || cudaGetDeviceCount(&count) == cudaErrorInsufficientDriver);
    EXPECT(strcmp(cudaGetErrorString(cudaErrorMemoryAllocation), "out of memory") == 0);
    struct cudaChannelFormatDesc format =
        cudaCreateChannelDesc(8, 16, 24, 32, cudaChannelFormatKindFloat);
    EXPECT(format.x == 8 && format.y == 16 && format.z == 24 && format.w == 32);
    EXPECT(format.f == cudaChannelFormatKindFloat);
    printf("version %d\n", version);
}
#endif

#define VERSION_JOB(name, get_property, prefix)                                                    \
    JOB(name) {                                                                                    \
        int major = -1, minor = -1;                                                                \
        get_property(MAJOR_VERSION, &major);                                                       \
        get_property(MINOR_VERSION, &minor);                                                       \
        EXPECT(major == prefix##_VER_MAJOR && minor == prefix##_VER_MINOR);                        \
        printf("version %d.%d\n", major, minor);                                                   \
    }

#ifdef CUDA_DYN_CUBLAS
VERSION_JOB(cublas, cublasGetProperty_checked, CUBLAS)
#endif
#ifdef CUDA_DYN_CUFFT
VERSION_JOB(cufft, cufftGetProperty_checked, CUFFT)
#endif
#ifdef CUDA_DYN_CUSOLVER
VERSION_JOB(cusolver, cusolverGetProperty_checked, CUSOLVER)
#endif
#ifdef CUDA_DYN_CUSPARSE
VERSION_JOB(cusparse, cusparseGetProperty_checked, CUSPARSE)
#endif

#ifdef CUDA_DYN_CUBLASLT
JOB(cublaslt) {
    int major = 0;
    cublasLtGetProperty_checked(MAJOR_VERSION, &major);
    EXPECT(major >= 11 && cublasLtGetVersion() / 10000 == (size_t)major);
    cublasLtMatrixLayout_t layout;
    cublasLtMatrixLayoutCreate_checked(&layout, CUDA_R_32F, 3, 5, 7);
    uint64_t columns = 0;
    size_t written = 0;
    cublasLtMatrixLayoutGetAttribute_checked(layout, CUBLASLT_MATRIX_LAYOUT_COLS, &columns,
                                             sizeof columns, &written);
    EXPECT(columns == 5 && written == sizeof columns);
    cublasLtMatrixLayoutDestroy_checked(layout);
    printf("version %zu\n", cublasLtGetVersion());
}
#endif

#ifdef CUDA_DYN_CUDNN
JOB(cudnn) {
    EXPECT(cudnnGetVersion() == CUDNN_VERSION);
    cudnnTensorDescriptor_t tensor;
    cudnnCreateTensorDescriptor_checked(&tensor);
    cudnnSetTensor4dDescriptor_checked(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 2, 3, 4, 5);
    size_t size = 0;
    cudnnGetTensorSizeInBytes_checked(tensor, &size);
    EXPECT(size == 480);
    EXPECT(cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 2, -3, 4, 5) ==
           CUDNN_STATUS_BAD_PARAM);
    cudnnDestroyTensorDescriptor_checked(tensor);
    printf("%zu bytes\n", size);
}
#endif

#ifdef CUDA_DYN_NVRTC
JOB(nvrtc) {
    char *ptx = compile_square("compute", 80);
    EXPECT(strstr(ptx, ".entry square") && strstr(ptx, ".target sm_80"));
    nvrtcProgram bad;
    nvrtcCreateProgram_checked(&bad, "not a program", "bad.cu", 0, NULL, NULL);
    EXPECT(nvrtcCompileProgram(bad, 0, NULL) == NVRTC_ERROR_COMPILATION);
    nvrtcDestroyProgram_checked(&bad);
    printf("%zu bytes of PTX\n", strlen(ptx));
    free(ptx);
}
#endif

#ifdef CUDA_DYN_NVJITLINK
JOB(nvjitlink) {
    char *cubin = link_ptx(".version 7.0\n.target sm_80\n.address_size 64\n"
                           ".visible .entry nothing() { ret; }\n",
                           80);
    EXPECT(memcmp(cubin, "\177ELF", 4) == 0);
    puts("a cubin");
    free(cubin);
}
#endif

#ifdef CUDA_DYN_CURAND
JOB(curand) {
    curandGenerator_t generator;
    unsigned numbers[2] = {0};
    curandCreateGeneratorHost_checked(&generator, CURAND_RNG_PSEUDO_XORWOW);
    curandSetPseudoRandomGeneratorSeed_checked(generator, 1234);
    curandGenerate_checked(generator, numbers, 2);
    EXPECT(numbers[0] == 624778773 && numbers[1] == 3522650202);
    curandDestroyGenerator_checked(generator);
    printf("%u, %u\n", numbers[0], numbers[1]);
}
#endif

#ifdef CUDA_DYN_NCCL
JOB(nccl) {
    int version = 0;
    ncclGetVersion_checked(&version);
    EXPECT(version == NCCL_VERSION_CODE);
    printf("version %d\n", version);
}
#endif

#ifdef CUDA_DYN_NVML
JOB(nvml) {
    unsigned count = 0;
    nvmlReturn_t status = nvmlDeviceGetCount(&count);
    if (cuda_dyn_load(CUDA_DYN_NVML)) {
        EXPECT(status == NVML_ERROR_UNINITIALIZED);
    } else {
        EXPECT(status == NVML_ERROR_LIBRARY_NOT_FOUND);
        EXPECT(strstr(nvmlErrorString(status), "libnvidia-ml.so.1"));
    }
    printf("status %d\n", status);
}
#endif

#ifdef CUDA_DYN_CUPTI
JOB(cupti) {
    uint32_t version = 0;
    cuptiGetVersion_checked(&version);
    EXPECT(version == CUPTI_API_VERSION);
    printf("version %u\n", version);
}
#endif
