# shellcheck shell=bash
# Other toolkits, `diff` and --also-toolkit.

need_toolkit() {
    local version
    for version; do
        [ -d "$(other_toolkit "$version")" ] || skip "CUDA $version is not fetched; run make test"
    done
}

flags_of() {
    mapfile -t FLAGS < <(include_flags "$(other_toolkit "$1")")
}

write_program() {
    cat >use.c <<'END'
#include "cuda_dyn.h"
int main(void) {
    struct cudaDeviceProp properties;
    cublasHandle_t handle;
    return cuInit_checked(0) != 303 || cudaGetDeviceProperties_checked(&properties, 0) != 35 ||
           cublasCreate_checked(&handle) != CUBLAS_STATUS_NOT_INITIALIZED || CUDA_DYN_HAS(cuMemAllocAsync);
}
END
}

# build_and_run FLAG...
build_and_run() {
    cc -Wall -Wextra -Werror "$@" use.c cuda_dyn.c -o use
    CUDA_DYN_CUDA_LIBRARY=/absent CUDA_DYN_CUDART_LIBRARY=/absent CUDA_DYN_CUBLAS_LIBRARY=/absent ./use 2>errors
}

test_each_toolkit_generates_compiles_and_links() {
    need_toolkit 12.0 12.9 13.2
    write_program
    local version
    for version in 12.0 12.9 13.2; do
        flags_of "$version"
        "$CUDA_DYN" generate --toolkit "$(other_toolkit "$version")" 2>/dev/null
        build_and_run "${FLAGS[@]}"
        has errors "libcudart.so.${version%.*}" "libcublas.so.${version%.*}"
        "$CUDA_DYN" generate --toolkit "$(other_toolkit "$version")" --standalone 2>/dev/null
        build_and_run
        g++ -Wall -Wextra -Werror -fsyntax-only -xc++ use.c
    done
}

test_another_minor_works_and_another_major_stops() {
    need_toolkit 12.9 13.2
    write_program
    generate
    flags_of 13.2
    build_and_run "${FLAGS[@]}"
    flags_of 12.9
    local file
    for file in use.c cuda_dyn.c; do
        refuses 'CUDA_VERSION / 1000 is 13, and these are of another major version' cc "${FLAGS[@]}" -fsyntax-only "$file"
    done
    "$CUDA_DYN" generate --toolkit "$(other_toolkit 13.2)"
    build_and_run "${CUDA_FLAGS[@]}"
    cc -Wall -Werror -DCUDA_DYN_PORTABLE -DCUDA_DYN_MUST_USE "${CUDA_FLAGS[@]}" -fsyntax-only cuda_dyn.c use.c
}

# cuda_dyn.c leaves cuBLAS's headers unread only if the runtime's vouch for them.
test_each_choice_of_libraries_stops_at_another_major() {
    need_toolkit 12.9
    flags_of 12.9
    local libraries
    for libraries in cublas cublaslt cudart,cublas; do
        generate --libs "$libraries"
        refuses 'of another major version' cc "${FLAGS[@]}" -fsyntax-only cuda_dyn.c
    done
    mkdir older
    cp "$(other_toolkit 12.9)"/targets/*/include/cublas*.h older
    refuses 'CUBLAS_VER_MAJOR is 13' cc -Iolder "${CUDA_FLAGS[@]}" -fsyntax-only cuda_dyn.h
    generate --libs cudart,cublas -I older
    refuses 'CUBLAS_VER_MAJOR is 12' cc "${CUDA_FLAGS[@]}" -fsyntax-only cuda_dyn.c
}

test_diff_finds_the_known_changes() {
    need jq
    need_toolkit 12.9
    "$CUDA_DYN" diff --json "$(other_toolkit 12.9)" "$TOOLKIT" >changes.json
    local plain='.changed[] | select(.library == "cudart" and (.symbol | test("_pt(sz|ds)$") | not))'
    jq -r "$plain"' | select(.reasons[0].kind == "parameter") | .name' changes.json >signatures
    equal "$(wc -l <signatures)" 11
    has signatures cudaMemAdvise cudaMemPrefetchAsync cudaGraphAddNode
    equal "$(jq "[$plain"' | select(.reasons[0].kind == "symbol")] | length' changes.json)" 4
    equal "$(jq '[.types[].text | select(test("^struct cuda.*size is"))] | length' changes.json)" 8
    equal "$(jq '[.changed[] | select(.library | test("cublas|cudnn|nvrtc")) | .reasons[] | select(.kind == "parameter")] | length' changes.json)" 0
    jq -e '.added | any(.name == "cuCtxGetDevice_v2")' changes.json
    "$CUDA_DYN" diff --libs cudart "$(other_toolkit 12.9)" "$TOOLKIT" >changes
    has changes 'struct cudaDeviceProp: size is 1032 bytes against 1008' 'Removed: '
    "$CUDA_DYN" diff --libs cuda,cudart "$TOOLKIT" "$TOOLKIT" >changes
    has changes 'Added: 0' 'Removed: 0' 'Changed: 0'
}

test_diff_sees_deep_and_cyclic_changes() {
    mkdir -p a/include b/include
    cat >a/include/cuda.h <<'END'
#define CUDA_VERSION 12000
typedef enum { CUDA_SUCCESS, CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND = 302, CUDA_ERROR_SHARED_OBJECT_INIT_FAILED } CUresult;
enum mode { FAST = 1, SLOW = 2, MODE_MAX };
enum kind { ONE, KIND_MAX };
struct second;
struct first { struct second *next; enum mode mode; };
struct second { struct first *back; };
struct pair { int x, y; };
CUresult cuFirst(struct first *);
CUresult cuSecond(void (*)(struct second *));
CUresult cuPair(struct pair *);
CUresult cuSame(enum kind, char *name);
END
    sed 's/12000/13000/; s/FAST = 1/FAST = 0/; s/x, y/y, x/; s/ONE,/ONE, TWO,/; s/char \*name/const char *text/' \
        a/include/cuda.h >b/include/cuda.h
    "$CUDA_DYN" diff --libs cuda a b >changes
    has changes 'Changed: 3' cuFirst cuSecond 'enum mode: FAST is 1 against 0' 'struct pair: field x has another offset'
}

test_one_binary_runs_on_the_real_runtime_of_12_9() {
    need_toolkit 12.9
    local old
    old=$(echo "$(other_toolkit 12.9)"/targets/*/lib)
    [ -e "$old/libcudart.so.12" ] || skip 'the runtime of CUDA 12.9 is not fetched'
    cat >use.c <<'END'
#include "cuda_dyn.h"
#include <stdio.h>
int main(void) {
    struct cudaDeviceProp properties;
    struct cudaMemLocation place = {cudaMemLocationTypeDevice, 0};
    int version = 0;
    if (cudaRuntimeGetVersion_checked(&version) != cudaSuccess)
        return 0;
    printf("%d %d ", version, CUDA_DYN_HAS(cudaMemAdvise));
    if (version < 13000)
        printf("%d %d", cudaGetDeviceProperties_checked(&properties, 0),
               cudaMemAdvise_checked(&version, 4, cudaMemAdviseSetReadMostly, place));
}
END
    generate --libs cudart --also-toolkit "$(other_toolkit 12.9)" --verbose 2>notes
    has notes cudaGetDeviceProperties cudaMemAdvise
    lacks notes cudaMalloc, cudaRuntimeGetVersion
    cc -Wall -Werror "${CUDA_FLAGS[@]}" use.c cuda_dyn.c -o use
    equal "$(CUDA_DYN_CUDART_LIBRARY=$old/libcudart.so.12 ./use 2>errors)" '12090 0 302 302'
    has errors 'cudaMemAdvise is not called in' 'version 12.9' 'parameter 4' 'cudaGetDeviceProperties is not called'
    [ ! -e "$TOOLKIT_LIB/libcudart.so.13" ] || equal "$(CUDA_DYN_PATH=$old:$TOOLKIT_LIB ./use)" '13000 1 '
    equal "$(LD_PRELOAD=$old/libcudart.so.12 CUDA_DYN_PATH=$TOOLKIT_LIB ./use 2>errors)" '12090 0 302 302'
    refuses 'takes one' generate --also-toolkit "$old" --also-toolkit "$old"
    generate --libs cudart
    cc "${CUDA_FLAGS[@]}" use.c cuda_dyn.c -o use
    equal "$(CUDA_DYN_CUDART_LIBRARY=$old/libcudart.so.12 ./use 2>errors)" ''
    has errors 'is really libcudart.so.12, another version'
    refuses 'is CUDA 13 too' generate --libs cudart --also-toolkit "$TOOLKIT"
}
