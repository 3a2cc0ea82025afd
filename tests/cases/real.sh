# shellcheck shell=bash
# NVIDIA's real libraries, called through the table with no GPU. tests/gpu/run does the rest.

# shellcheck source=tests/real/libraries.sh
. "$ROOT/tests/real/libraries.sh"
# shellcheck source=tests/real/at_exit.sh
. "$ROOT/tests/real/at_exit.sh"

# use_libraries NAME...: skips unless the toolkit has them all. The driver's may be absent.
use_libraries() {
    local name
    for name; do
        [ -z "${LIBRARY_FILES[$name]:-}" ] ||
            need_library "${LIBRARY_FILES[$name]}.so"
    done
}

# build_jobs PAIR FLAG...: builds ./jobs.
build_jobs() {
    local folder=$1
    shift
    cc -Wall -Wextra -Werror -I"$folder" "$@" "$ROOT"/tests/real/{job,without_gpu}.c \
        "$folder/cuda_dyn.c" -o jobs -ldl -pthread
}

# call_in_both_modes NAME
call_in_both_modes() {
    use_libraries "$1"
    export CUDA_HOME=$TOOLKIT
    generate "${NVML_FLAGS[@]}" --libs "$1" -o default
    build_jobs default "${CUDA_FLAGS[@]}" "${NVML_FLAGS[@]}"
    ./jobs "$1" >default.out
    generate "${NVML_FLAGS[@]}" --libs "$1" --standalone -o standalone
    build_jobs standalone
    equal "$(./jobs "$1")" "$(cat default.out)"
}

test_cuda() { call_in_both_modes cuda; }
test_cudart() { call_in_both_modes cudart; }
test_cublas() { call_in_both_modes cublas; }
test_cublaslt() { call_in_both_modes cublaslt; }
test_cudnn() { call_in_both_modes cudnn; }
test_nvrtc() { call_in_both_modes nvrtc; }
test_nvjitlink() { call_in_both_modes nvjitlink; }
test_cufft() { call_in_both_modes cufft; }
test_curand() { call_in_both_modes curand; }
test_cusolver() { call_in_both_modes cusolver; }
test_cusparse() { call_in_both_modes cusparse; }
test_nccl() { call_in_both_modes nccl; }
test_nvml() { call_in_both_modes nvml; }
test_cupti() { call_in_both_modes cupti; }

build_whole_toolkit() {
    generate "${NVML_FLAGS[@]}" --libs all -o .
    build_jobs . "${CUDA_FLAGS[@]}" "${NVML_FLAGS[@]}"
}

# Sets WHOLE to a folder with a pair for all libraries, and its `jobs`.
whole_toolkit() {
    use_libraries "${LIBRARIES[@]}"
    once whole-toolkit build_whole_toolkit
    WHOLE=$CACHE/whole-toolkit
}

test_calls_at_exit_never_crash() {
    whole_toolkit
    local name
    for name in "${!LIBRARY_FILES[@]}"; do
        CUDA_DYN_PATH=$TOOLKIT_LIB again_at_exit "$WHOLE/jobs" "$name" "$TOOLKIT_LIB/${LIBRARY_FILES[$name]}.so"
    done >out
    has out 'cudart: a status' 'cublas: as when linked' 'nvjitlink: a status'
    for name in "${!LIBRARY_FILES[@]}"; do
        CUDA_DYN_PATH=$TOOLKIT_LIB only_at_exit "$WHOLE/jobs" "$name" "$TOOLKIT_LIB/${LIBRARY_FILES[$name]}.so"
    done >out
    has out 'nvrtc: a status' {cublaslt,cudnn,curand,nccl,cupti}': as when linked, exit status 0'
}

test_all_libraries_under_sanitizers() {
    whole_toolkit
    build_jobs "$WHOLE" -fsanitize=address,undefined -fno-sanitize-recover=all \
        "${CUDA_FLAGS[@]}" "${NVML_FLAGS[@]}"
    # A real driver maps the addresses that ASan would protect.
    CUDA_HOME=$TOOLKIT ASAN_OPTIONS=protect_shadow_gap=0 ./jobs "${LIBRARIES[@]}" >out
    equal "$(wc -l <out)" "${#LIBRARIES[@]}"
}

test_all_libraries_from_cuda_home_with_the_cache_off() {
    whole_toolkit
    local home="$PWD/boîte à outils" name
    mkdir "$home"
    ln -s "$TOOLKIT_LIB" "$home/lib64"
    CUDA_HOME=$home CUDA_DYN_LOG=1 MAPS_FILE=maps \
        without_loader_cache "$WHOLE/jobs" "${LIBRARIES[@]}" >out 2>log
    for name in "${LIBRARY_FILES[@]}"; do
        has maps "/$name.so"
    done
    has log "$home/lib64/libcudart.so"
    equal "$(mapped_outside "$TOOLKIT_LIB" maps)" ""
}

test_cudnn_descriptors_map_no_large_library() {
    whole_toolkit
    CUDA_HOME=$TOOLKIT MAPS_FILE=maps "$WHOLE/jobs" cudnn
    has maps /libcudnn.so
    # NVRTC's builtins, which are small, are loaded ahead on purpose.
    lacks maps libcublas libnvrtc.so libcudnn_engines libcudnn_heuristic libcudnn_adv
}

# The runtime opens the driver by its bare name, past the loader's search.
test_runtime_gets_the_driver_that_the_loader_chose() {
    whole_toolkit
    mkdir chosen
    cc -shared -fPIC -Wl,-soname,libcuda.so.1 "$ROOT/tests/real/empty_driver.c" -o chosen/libcuda.so.1
    CUDA_HOME=$TOOLKIT CUDA_DYN_PATH=$PWD/chosen LD_DEBUG=files \
        "$WHOLE/jobs" cudart 2>log
    grep "calling init: .*libcuda.so" log >drivers || true
    has drivers "$PWD/chosen/libcuda.so.1"
    equal "$(wc -l <drivers)" 1
}

test_legacy_cublas_header_before_a_pair_for_all_libraries() {
    whole_toolkit
    cc -fsyntax-only "${CUDA_FLAGS[@]}" "${NVML_FLAGS[@]}" -include cublas.h -xc "$WHOLE/cuda_dyn.h"
}

# cublasLt.h gives its users these through cublas_api.h.
test_standalone_cublaslt_has_its_version_macros() {
    generate --libs cublaslt --standalone -o .
    cc -E -dM cuda_dyn.h | grep CUBLAS_VER >macros || true
    has macros "#define CUBLAS_VER_MAJOR" "#define CUBLAS_VERSION"
}

test_programs_built_by_nvcc() {
    local nvcc=$TOOLKIT/bin/nvcc runtime
    need "$nvcc" c++
    use_libraries cudart cublas
    need_library libcudart_static.a
    default_pair
    "$nvcc" -c "$ROOT/tests/real/nvcc_program.cu" -o program.o
    for runtime in static shared; do
        "$nvcc" -cudart "$runtime" program.o "$PAIR/cuda_dyn.o" -L"$TOOLKIT_LIB" -o "$runtime"
        LD_LIBRARY_PATH=$TOOLKIT_LIB "./$runtime" >out
        has out "runtime 13"
        readelf -d "$runtime" >"$runtime.needs"
        lacks "$runtime.needs" libcublas
    done
    lacks static.needs libcudart.so
}

# build_example NAME
build_example() {
    default_pair
    cc -Wall -Wextra -Werror -I"$PAIR" "${CUDA_FLAGS[@]}" "$ROOT/examples/$1.c" \
        "$PAIR/cuda_dyn.o" -o "$1" -ldl -pthread
}

test_out_of_memory_example() {
    build_example out_of_memory
    CUDA_DYN_CUDA_LIBRARY=$PWD/absent.so ./out_of_memory >out
    has out "with 4096 MiB free, it takes 1024 MiB" "with 100 MiB free, it takes 64 MiB" \
        "with 0 MiB free, it takes 0 MiB"
}

test_gemm_example_falls_back_to_the_cpu() {
    build_example gemm
    CUDA_DYN_CUDART_LIBRARY=$PWD/absent.so ./gemm >out 2>errors
    has out "CPU: the product starts with $(for k in $(seq 0 79); do
        echo $((k % 7 * (3 * k % 5)))
    done | awk '{ sum += $1 } END { print sum }')"
    has errors "cudaMalloc(&device_a, sizeof a) failed: cudaErrorInsufficientDriver" absent.so
}

# Prints the cuBLASLt files that are mapped once cuBLAS is loaded, or why it is not.
build_cublas_loader() {
    need_library libcublas.so.13
    default_pair
    cat >load.c <<'END'
#include "cuda_dyn.h"
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    puts(cuda_dyn_load_error(CUDA_DYN_CUBLAS));
    fflush(stdout);
    return system("grep -o '/.*libcublasLt.*' /proc/$PPID/maps | sort -u");
}
END
    cc -I"$PAIR" "${CUDA_FLAGS[@]}" load.c "$PAIR/cuda_dyn.o" "$@" -o load
}

test_named_dependency_holds_when_the_os_loader_finds_the_library() {
    build_cublas_loader -Wl,-rpath,"$TOOLKIT_LIB"
    CUDA_DYN_CUBLASLT_LIBRARY=/absent/lt.so ./load >output
    has output 'cannot load cuBLAS' /absent/lt.so
    lacks output "$(realpath "$TOOLKIT_LIB/libcublasLt.so.13")"
}

test_files_that_are_cut_short_crash_nothing() {
    mkdir cut
    build_cublas_loader -Wl,-rpath,"$PWD/cut"
    head -c 300000 "$TOOLKIT_LIB/libcublasLt.so.13" >cut/libcublasLt.so.13
    CUDA_HOME=$TOOLKIT LD_LIBRARY_PATH=$PWD/cut ./load >output
    equal "$(xargs <output)" "$(realpath "$TOOLKIT_LIB/libcublasLt.so.13")"
    head -c 300000 "$TOOLKIT_LIB/libcublas.so.13" >cut/libcublas.so.13
    rm cut/libcublasLt.so.13
    CUDA_HOME=$TOOLKIT ./load >output
    lacks output 'cannot load'

    need_library libcudnn.so.9
    ln -s "$TOOLKIT_LIB"/libcudnn*.so.9 cut
    rm cut/libcudnn_ops.so.9
    head -c 300000 "$TOOLKIT_LIB/libcudnn_ops.so.9" >cut/libcudnn_ops.so.9
    CUDA_DYN_CUDNN_LIBRARY=$PWD/cut/libcudnn.so.9 "$CUDA_DYN" doctor --toolkit "$TOOLKIT" >output || true
    has output 'incomplete: libcudnn_ops.so.9: the file is cut short'
}
