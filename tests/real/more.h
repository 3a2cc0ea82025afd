/* The kernel of compile.h as NVVM IR, and the steps from that to PTX and to a fatbin. */
#ifndef MORE_H
#define MORE_H

#include "job.h"

#define SQUARE_IR                                                                                  \
    "target datalayout = \"e-i64:64-i128:128-v16:16-v32:32-n16:32:64\"\n"                          \
    "target triple = \"nvptx64-nvidia-cuda\"\n"                                                    \
    "declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n"                                               \
    "define void @square(float* %x, float %add) {\n"                                               \
    "  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n"                                      \
    "  %place = getelementptr float, float* %x, i32 %thread\n"                                     \
    "  %value = load float, float* %place\n"                                                       \
    "  %square = fmul float %value, %value\n"                                                      \
    "  %sum = fadd float %square, %add\n"                                                          \
    "  store float %sum, float* %place\n"                                                          \
    "  ret void\n"                                                                                 \
    "}\n"                                                                                          \
    "!nvvm.annotations = !{!0}\n"                                                                  \
    "!0 = !{void (float*, float)* @square, !\"kernel\", i32 1}\n"                                  \
    "!nvvmir.version = !{!1}\n"                                                                    \
    "!1 = !{i32 2, i32 0}\n"

#ifdef CUDA_DYN_NVVM
/* The caller frees the result. */
static inline char *ptx_from_ir(void) {
    const char *options[] = {"-arch=compute_75"};
    nvvmProgram program;
    nvvmCreateProgram_checked(&program);
    nvvmAddModuleToProgram_checked(program, SQUARE_IR, strlen(SQUARE_IR), "square");
    nvvmCompileProgram_checked(program, 1, options);
    size_t size = 0;
    nvvmGetCompiledResultSize_checked(program, &size);
    char *ptx = malloc(size);
    nvvmGetCompiledResult_checked(program, ptx);
    nvvmDestroyProgram_checked(&program);
    return ptx;
}
#endif

#ifdef CUDA_DYN_NVFATBIN
/* The caller frees the result. */
static inline char *fatbin_from_ptx(const char *ptx, size_t *size) {
    const char *options[] = {"-compress=false"};
    nvFatbinHandle handle;
    nvFatbinCreate_checked(&handle, options, 1);
    nvFatbinAddPTX_checked(handle, ptx, strlen(ptx) + 1, "75", "square", "");
    nvFatbinSize_checked(handle, size);
    char *fatbin = malloc(*size);
    nvFatbinGet_checked(handle, fatbin);
    nvFatbinDestroy_checked(&handle);
    return fatbin;
}
#endif

#endif
