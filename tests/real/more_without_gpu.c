/* What each of MORE_LIBRARIES can do without a GPU, and what a call gives without the library.
 * Only the jobs of the pair's libraries are compiled. */
#define DISABLE_CUSOLVERMG_DEPRECATED
#include "more.h"

#ifdef CUDA_DYN_NPP
JOB(npp) {
    EXPECT(nppGetLibVersion()->major == NPP_VER_MAJOR);
    NppiRect region = {0, 0, 4, 2};
    double bound[2][2];
    nppiGetRotateBound_checked(region, bound, 0, 10, 20);
    EXPECT(bound[0][0] == 10 && bound[0][1] == 20 && bound[1][0] == 13 && bound[1][1] == 21);
    /* A warning is no failure, so the check does not end the program. */
    EXPECT(CUDA_DYN_CHECK_NPP(NPP_DOUBLE_SIZE_WARNING) == NPP_DOUBLE_SIZE_WARNING);
    EXPECT(nppsZero_8u_Ctx((Npp8u *)bound, 0, (NppStreamContext){0}) == NPP_SIZE_ERROR);
    printf("bound to %g, %g\n", bound[1][0], bound[1][1]);
}

JOB(no_npp) {
    double bound[2][2];
    EXPECT(nppiGetRotateBound((NppiRect){0}, bound, 0, 0, 0) == NPP_CUDA_KERNEL_EXECUTION_ERROR);
}
#endif

#ifdef CUDA_DYN_NVJPEG
JOB(nvjpeg) {
    int major = -1;
    nvjpegGetProperty_checked(MAJOR_VERSION, &major);
    EXPECT(major == NVJPEG_VER_MAJOR);
    printf("version %d\n", major);
}

JOB(no_nvjpeg) {
    nvjpegHandle_t handle;
    EXPECT(nvjpegCreateSimple(&handle) == NVJPEG_STATUS_NOT_INITIALIZED);
}
#endif

#ifdef CUDA_DYN_CUFILE
JOB(cufile) {
    int version = 0;
    EXPECT(cuFileGetVersion_checked(&version).err == CU_FILE_SUCCESS && version >= 1000);
    EXPECT(cuFileGetVersion(NULL).err == CU_FILE_INVALID_VALUE);
    printf("version %d\n", version);
}

JOB(no_cufile) {
    cuda_dyn_set_error_handler(NULL);
    EXPECT(cuFileDriverOpen().err == CU_FILE_DRIVER_NOT_INITIALIZED);
    EXPECT(cuFileRead(NULL, NULL, 1, 0, 0) == -1 && cuFileWrite(NULL, NULL, 1, 0, 0) == -1);
}
#endif

#ifdef CUDA_DYN_NVVM
JOB(nvvm) {
    char *ptx = ptx_from_ir();
    EXPECT(strstr(ptx, ".entry square") && strstr(ptx, "sm_75"));
    printf("%zu bytes of PTX\n", strlen(ptx));
    free(ptx);
}

JOB(no_nvvm) {
    nvvmProgram program;
    EXPECT(nvvmCreateProgram(&program) == NVVM_ERROR_PROGRAM_CREATION_FAILURE);
    EXPECT(strstr(nvvmGetErrorString(NVVM_ERROR_PROGRAM_CREATION_FAILURE), "NVVM"));
}
#endif

#ifdef CUDA_DYN_NVFATBIN
JOB(nvfatbin) {
    size_t size = 0;
    char *fatbin = fatbin_from_ptx(
        ".version 8.0\n.target sm_75\n.address_size 64\n.visible .entry idle() { ret; }\n", &size);
    EXPECT(size > 64 && memcmp(fatbin, "\x50\xed\x55\xba", 4) == 0);
    printf("%zu bytes\n", size);
    free(fatbin);
}

JOB(no_nvfatbin) {
    unsigned major, minor;
    EXPECT(nvFatbinVersion(&major, &minor) == NVFATBIN_ERROR_INTERNAL);
}
#endif

#ifdef CUDA_DYN_CUSOLVERMG
JOB(cusolvermg) {
    int32_t devices[] = {0};
    cudaLibMgGrid_t grid = NULL;
    cusolverMgCreateDeviceGrid_checked(&grid, 1, 1, devices, CUDALIBMG_GRID_MAPPING_COL_MAJOR);
    EXPECT(grid);
    cusolverMgDestroyGrid_checked(grid);
    puts("made a grid");
}

JOB(no_cusolvermg) {
    cusolverMgHandle_t handle;
    EXPECT(cusolverMgCreate(&handle) == CUSOLVER_STATUS_NOT_INITIALIZED);
}
#endif

#ifdef CUDA_DYN_CUFFTW
JOB(cufftw) {
    fftw_set_timelimit(1);
    EXPECT(CUDA_DYN_HAS(fftw_plan_dft_1d) && strstr(cuda_dyn_path(CUDA_DYN_CUFFTW), "libcufftw"));
    puts("loaded");
}

JOB(no_cufftw) {
    fftw_complex data[4];
    cuda_dyn_set_error_handler(NULL);
    EXPECT(fftw_plan_dft_1d(COUNT(data), data, data, FFTW_FORWARD, FFTW_ESTIMATE) == NULL);
}
#endif

#ifdef CUDA_DYN_CUTENSOR
JOB(cutensor) {
    EXPECT(cutensorGetVersion() == CUTENSOR_VERSION);
    const cutensorComputeDescriptor_t *real =
        cuda_dyn_symbol(CUDA_DYN_CUTENSOR, "CUTENSOR_COMPUTE_DESC_32F");
    EXPECT(real && *real && CUTENSOR_COMPUTE_DESC_32F == *real);
    EXPECT(CUTENSOR_COMPUTE_DESC_64F != *real && CUTENSOR_R_32F == CUDA_R_32F);
    printf("version %zu\n", cutensorGetVersion());
}

JOB(no_cutensor) {
    cutensorHandle_t handle;
    EXPECT(cutensorCreate(&handle) == CUTENSOR_STATUS_NOT_INITIALIZED);
}
#endif

#ifdef CUDA_DYN_NVENC
JOB(nvenc) {
    uint32_t version = 0;
    NVENCSTATUS status = NvEncodeAPIGetMaxSupportedVersion(&version);
    EXPECT(cuda_dyn_load(CUDA_DYN_NVENC) ? status == NV_ENC_SUCCESS && version >> 4 >= 9
                                         : status == NV_ENC_ERR_NO_ENCODE_DEVICE);
    printf("status %d, version %u\n", status, version);
}

JOB(no_nvenc) {
    NV_ENCODE_API_FUNCTION_LIST functions = {.version = NV_ENCODE_API_FUNCTION_LIST_VER};
    EXPECT(NvEncodeAPICreateInstance(&functions) == NV_ENC_ERR_NO_ENCODE_DEVICE);
}
#endif
