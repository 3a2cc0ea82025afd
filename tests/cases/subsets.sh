# shellcheck shell=bash
# --only, --exclude and --used-by.

# The symbols that cuda_dyn.c defines, on one line.
bound() {
    cc "${CUDA_FLAGS[@]}" -c cuda_dyn.c -o bound.o
    nm bound.o | awk '$2 == "W" { print $3 }' | LC_ALL=C sort | xargs
}

write_user() {
    cat >user.c <<'END'
#include <cuda.h>
#include <cublasLt.h>
/* cuDeviceGet is only mentioned here, */
const char *text = "and cuCtxCreate only here";
void my_cuDriverGetVersion(void);
int use(CUdeviceptr *p) {
    return cuMemAlloc(p, 1) + cuStreamQuery(0) + cublasLtMatrixLayoutInit(0, CUDA_R_32F, 1, 1, 1);
}
END
}

test_only_takes_the_names_that_users_write() {
    generate --only cuMemAlloc --only 'cuMemcpyHto?' --only cublasSgemm --only cublasLtMatrixLayoutInit
    equal "$(bound)" 'cuMemAlloc_v2 cuMemcpyHtoA_v2 cuMemcpyHtoA_v2_ptds cuMemcpyHtoD_v2 cuMemcpyHtoD_v2_ptds cublasLtMatrixLayoutInit_internal cublasSgemm cublasSgemm_v2'
    has cuda_dyn.h 'for cuda, cublas, cublaslt.'
    cc -Wall -Wextra -Werror "${CUDA_FLAGS[@]}" -c cuda_dyn.c
}

test_exclude_wins() {
    generate --libs cuda --only 'cuMemFree*' --exclude cuMemFree --exclude '*Async'
    equal "$(bound)" cuMemFreeHost
    generate --standalone --libs cublaslt --exclude cublasLtMatrixLayoutInit --exclude 'cublasLtMatmulDescInit_*'
    grep -v Options: cuda_dyn.h >body
    lacks body cublasLtMatrixLayoutInit cublasLtMatmulDescInit
    cc -Wall -Werror -fsyntax-only cuda_dyn.h
}

test_pattern_without_a_match_suggests_the_nearest() {
    refuses "--only 'cuMemAloc' matches no function of cuda. Did you mean 'cuMemAlloc'?" generate --libs cuda --only cuMemAloc
    refuses 'Repeat the option' generate --libs cuda --only cuMemAlloc,cuInit
    refuses "Did you mean 'cuInit'?" generate --libs cuda --exclude 'cuinit*'
    refuses 'no function is left' generate --libs cuda --exclude '*'
}

test_used_by_source_keeps_both_stream_modes() {
    write_user
    echo 'int more(void) { return cuInit_checked(0); }' >more.c
    generate --used-by user.c --used-by more.c
    equal "$(bound)" 'cuInit cuMemAlloc_v2 cuStreamQuery cuStreamQuery_ptsz cublasLtMatrixLayoutInit_internal'
}

test_used_by_objects_and_archives_keeps_exact_symbols() {
    write_user
    mkdir 'sub dir'
    cc "${CUDA_FLAGS[@]}" -DCUDA_API_PER_THREAD_DEFAULT_STREAM -c user.c -o 'sub dir/a_long_object_name.o'
    cc "${CUDA_FLAGS[@]}" -DCUDA_API_PER_THREAD_DEFAULT_STREAM -shared -fPIC user.c -o user.so
    ar rc user.a sub*/*.o
    ar rcT thin.a sub*/*.o
    local input inputs=(sub*/*.o user.so user.a thin.a)
    if command -v x86_64-w64-mingw32-gcc >/dev/null; then
        x86_64-w64-mingw32-gcc -w "${CUDA_FLAGS[@]}" -DCUDA_API_PER_THREAD_DEFAULT_STREAM -c user.c -o user.obj
        inputs+=(user.obj)
    fi
    for input in "${inputs[@]}"; do
        generate --libs cuda,cublaslt --used-by "$input"
        equal "$(bound)" 'cuMemAlloc_v2 cuStreamQuery_ptsz cublasLtMatrixLayoutInit_internal'
    done
}

test_used_by_lto_objects_link() {
    need clang
    write_user
    echo 'int use(void *); int main(void) { return use(0) == 0; }' >main.c
    local compiler
    for compiler in gcc clang; do
        $compiler -flto "${CUDA_FLAGS[@]}" -c user.c
        generate --libs cuda,cublaslt --used-by user.o
        [ "$(bound | wc -w)" -lt 10 ] || fail "too many: $(bound)"
        cc "${CUDA_FLAGS[@]}" user.c main.c cuda_dyn.c -o main
    done
}

test_used_by_follows_cxx_overloads() {
    need g++
    cat >user.cpp <<'END'
#include <cuda_runtime.h>
int main() {
    float *p;
    cudaEvent_t event;
    const char *kernel = R"(") cudaFree( )";
    return !kernel + cudaMallocHost(&p, 4, 0) + cudaEventCreate(&event, 0) + cudaCreateChannelDesc<float>().x;
}
END
    generate --libs cudart --used-by user.cpp
    lacks cuda_dyn.c ' cudaFree,'
    g++ "${CUDA_FLAGS[@]}" user.cpp cuda_dyn.c -o user
}

test_used_by_keeps_the_loader_functions_that_are_called() {
    default_pair
    cat >user.c <<'END'
#include "cuda_dyn.h"
#include <stdio.h>
static CUresult refuse(unsigned flags) { return flags ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE; }
int main(void) {
    cuda_dyn_add_folder("/absent", CUDA_DYN_ABSOLUTE);
    CUDA_DYN_OVERRIDE(cuInit, refuse);
    cuda_dyn_load(CUDA_DYN_NVRTC);
    cuda_dyn_set_error_handler(NULL);
    cuda_dyn_report(stdout);
    return cuInit_checked(0) != CUDA_ERROR_NO_DEVICE;
}
END
    cc -I"$PAIR" "${CUDA_FLAGS[@]}" -c user.c
    local input
    for input in user.c user.o; do
        generate --used-by "$input"
        cc -Wall -Wextra -Werror "${CUDA_FLAGS[@]}" "$input" cuda_dyn.c -o user
        CUDA_DYN_NVRTC_LIBRARY=/absent ./user >output 2>&1
        has output 'nvrtc: cannot load' CUDA_ERROR_NO_DEVICE
    done
}

test_used_by_refuses_what_it_cannot_read() {
    write_user
    cc "${CUDA_FLAGS[@]}" -c user.c
    head -c 300 user.o >cut.o
    refuses 'cut.o is damaged or cut short' generate --libs cuda --used-by cut.o
    printf 'a\0b' >junk
    refuses 'binary or UTF-16' generate --libs cuda --used-by junk
    echo 'int main(void) {}' >none.c
    refuses 'none.c calls no function' generate --libs cuda --used-by none.c
    refuses 'not a regular file' generate --libs cuda --used-by .
}

test_standalone_subset_restates_what_it_reaches() {
    generate --standalone --only cuMemcpy2D --only cuInit
    has cuda_dyn.h 'srcXInBytes' 'CU_CTX_SCHED_AUTO' '#define CUDA_VERSION'
    lacks cuda_dyn.h CUDA_KERNEL_NODE_PARAMS_st cudaError_t cublasStatus_t
    echo 'int main(void) { CUDA_MEMCPY2D copy = {0}; return cuMemcpy2D(&copy) != 303; }' >use.c
    cc -Wall -Werror -include cuda_dyn.h -c use.c
    cc use.o cuda_dyn.c -o use
    CUDA_DYN_CUDA_LIBRARY=/absent ./use
}
