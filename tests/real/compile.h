/* One kernel, and the steps from its source to PTX and to machine code. */
#ifndef COMPILE_H
#define COMPILE_H

#include "job.h"

#define SQUARE_SOURCE                                                                              \
    "extern \"C\" __global__ void square(float *x, float add) {"                                   \
    "    x[threadIdx.x] = x[threadIdx.x] * x[threadIdx.x] + add;"                                  \
    "}"

#ifdef CUDA_DYN_NVRTC
/* A `kind` of "compute" gives PTX, and "sm" a cubin. The caller frees the result. */
static inline char *compile_square(const char *kind, int architecture) {
    char option[32];
    const char *options[] = {option};
    snprintf(option, sizeof option, "-arch=%s_%d", kind, architecture);
    nvrtcProgram program;
    nvrtcCreateProgram_checked(&program, SQUARE_SOURCE, "square.cu", 0, NULL, NULL);
    nvrtcCompileProgram_checked(program, 1, options);
    int is_cubin = strcmp(kind, "sm") == 0;
    size_t size = 0;
    is_cubin ? nvrtcGetCUBINSize_checked(program, &size) : nvrtcGetPTXSize_checked(program, &size);
    char *code = (char *)malloc(size);
    is_cubin ? nvrtcGetCUBIN_checked(program, code) : nvrtcGetPTX_checked(program, code);
    nvrtcDestroyProgram_checked(&program);
    return code;
}
#endif

#ifdef CUDA_DYN_NVJITLINK
/* The caller frees the result. */
static inline char *link_ptx(const char *ptx, int architecture) {
    char option[32];
    const char *options[] = {option};
    snprintf(option, sizeof option, "-arch=sm_%d", architecture);
    nvJitLinkHandle linker;
    nvJitLinkCreate_checked(&linker, 1, options);
    nvJitLinkAddData_checked(linker, NVJITLINK_INPUT_PTX, ptx, strlen(ptx) + 1, "input.ptx");
    nvJitLinkComplete_checked(linker);
    size_t size = 0;
    nvJitLinkGetLinkedCubinSize_checked(linker, &size);
    char *cubin = (char *)malloc(size);
    nvJitLinkGetLinkedCubin_checked(linker, cubin);
    nvJitLinkDestroy_checked(&linker);
    return cubin;
}
#endif

#endif
