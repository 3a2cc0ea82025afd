# shellcheck shell=bash
# One pair for several toolkits.

# Sets OLD and NEW to the toolkits that the pairs are generated from.
two_toolkits() {
    OLD=$(other_toolkit 12.9) NEW=$(other_toolkit 13.2)
    if [ ! -d "$OLD" ] || [ ! -d "$NEW" ]; then skip 'the other toolkits are not fetched; run make test'; fi
}

generate_both() {
    two_toolkits
    "$CUDA_DYN" generate --toolkit "$OLD" --toolkit "$NEW" "$@"
}

# Copies the default pair for both here.
pair_for_both() {
    two_toolkits
    once majors generate_both
    cp "$CACHE"/majors/cuda_dyn.[ch] .
}

# against VERSION: sets FLAGS to warnings and that toolkit's include folders.
against() {
    local root=$TOOLKIT
    [ "$1" = 13.0 ] || root=$(other_toolkit "$1")
    mapfile -t FLAGS < <(include_flags "$root")
    FLAGS=(-Wall -Wextra -Werror "${FLAGS[@]/#-I/-isystem}")
}

# cudaMemAdvise has another signature in each major, and cudaGetDeviceProperties another symbol.
write_program() {
    cat >use.c <<'END'
#include "cuda_dyn.h"
#include <stdio.h>
int main(void) {
    struct cudaDeviceProp properties;
#if CUDART_VERSION >= 13000
    struct cudaMemLocation place = {cudaMemLocationTypeDevice, 7};
#else
    int place = 7;
#endif
    int version = 0, status = cudaRuntimeGetVersion_checked(&version);
    printf("%d %d %d ", CUDART_VERSION / 1000, version / 1000, status);
    printf("%d ", cudaGetDeviceProperties_checked(&properties, 0) == 302);
    printf("%d\n", cudaMemAdvise_checked(&version, 4, cudaMemAdviseSetReadMostly, place) == 302);
    return 0;
}
END
}

# Runs ./use where the real runtimes of both majors can be found.
run_on_real_runtimes() {
    local old
    old=$(echo "$OLD"/targets/*/lib)
    CUDA_DYN_PATH=$old:$TOOLKIT_LIB ./use 2>errors
}

test_each_release_loads_its_own_major() {
    need_library libcudart.so.13
    pair_for_both
    write_program
    local version major
    for version in 12.0 12.9 13.0 13.2; do
        against $version
        major=${version%.*}
        cc "${FLAGS[@]}" "${PICKY_C[@]}" use.c cuda_dyn.c -o use
        equal "$(run_on_real_runtimes)" "$major $major 0 0 0"
        grep -aq "libcublas.so.$major" use
        if grep -aq "libcublas.so.$((25 - major))" use; then fail 'the other major is in the program'; fi
        cc "${FLAGS[@]}" -DCUDA_DYN_MUST_USE -DCUDA_API_PER_THREAD_DEFAULT_STREAM -fsyntax-only use.c
    done
    against 12.0
    g++ "${FLAGS[@]}" "${PICKY[@]}" -DCUDA_DYN_MUST_USE -xc++ use.c cuda_dyn.c -o use
    equal "$(run_on_real_runtimes)" '12 12 0 0 0'
}

test_stubs_in_c_have_each_majors_signatures() {
    need_library libcudart.so.13
    need clang
    generate_both --libs cudart
    write_program
    against 12.0
    cc "${FLAGS[@]}" -std=c99 -DCUDA_DYN_TRACE use.c cuda_dyn.c -o use
    equal "$(run_on_real_runtimes)" '12 12 0 0 0'
    has errors 'device=7)'
    against 13.0
    clang "${FLAGS[@]}" -DCUDA_DYN_TRACE use.c cuda_dyn.c -o use
    equal "$(run_on_real_runtimes)" '13 13 0 0 0'
    has errors 'location='
}

test_mingw() {
    need x86_64-w64-mingw32-gcc
    pair_for_both
    write_program
    local version
    for version in 12.0 13.2; do
        against $version
        x86_64-w64-mingw32-gcc "${FLAGS[@]}" use.c cuda_dyn.c -o use.exe
        equal "$(grep -ao 'cudart64_[0-9]*.dll' use.exe | sort -u)" "cudart64_${version%.*}.dll"
    done
}

test_each_major_sees_the_code_of_its_own_pair() {
    pair_for_both
    local version
    for version in 12.9 13.2; do
        against $version
        "$CUDA_DYN" generate --toolkit "$(other_toolkit $version)" -o alone
        cc "${FLAGS[@]}" -DCUDA_DYN_CUDA_MAJOR=${version%.*} -E -P cuda_dyn.c | grep -v compiled_for_cuda >merged
        cc "${FLAGS[@]}" -E -P alone/cuda_dyn.c | diff - merged
    done
    equal "$(grep -c -e '---- src/search/search.c' cuda_dyn.c)" 1
    "$CUDA_DYN" generate --toolkit "$NEW" --toolkit "$OLD" --check
}

test_absent_library_is_no_error_until_it_is_used() {
    cc -w -fsyntax-only -xc - <<<'#include <cudnn_version.h>' 2>/dev/null && skip 'cuDNN is in the system folders'
    pair_for_both
    printf '#include "cuda_dyn.h"\nint f(cudnnHandle_t *h) { return cudnnCreate_checked(h); }\n' >dnn.c
    against 12.9
    cc "${FLAGS[@]}" -fsyntax-only dnn.c
    against 12.0
    refuses cudnnHandle_t cc "${FLAGS[@]}" -fsyntax-only dnn.c
    mkdir driver
    cp "$OLD"/targets/*/include/cuda.h driver
    printf '#include "cuda_dyn.h"\nint f(void) { return cuInit_checked(0); }\n' >driver.c
    cc -Wall -Werror -DCUDA_DYN_MUST_USE -Idriver -fsyntax-only driver.c cuda_dyn.c
    # Here the runtime comes in only through the two libraries.
    printf '#include <%s>\n' cudnn.h cublasLt.h >wrapper.h
    generate_both wrapper.h
    printf '#include "cuda_dyn.h"\nint f(void) { return cudaFree_checked(0); }\n' >runtime.c
    against 12.9
    cc "${FLAGS[@]}" -fsyntax-only runtime.c
    cc -Wall -Werror -DCUDA_DYN_MUST_USE -Idriver -fsyntax-only cuda_dyn.h
}

test_wrong_major_stops() {
    pair_for_both
    mkdir newer
    echo '#define CUDA_VERSION 14000' >newer/cuda.h
    local file
    for file in cuda_dyn.h cuda_dyn.c; do
        refuses 'generated for CUDA 12 and 13, and these headers are of another major' cc -Inewer -fsyntax-only $file
        against 12.9
        refuses 'of another major version' cc "${FLAGS[@]}" -DCUDA_DYN_CUDA_MAJOR=13 -fsyntax-only $file
    done
    write_program
    cc "${FLAGS[@]}" -c use.c
    against 13.2
    refuses cuda_dyn_compiled_for_cuda_12 cc "${FLAGS[@]}" use.o cuda_dyn.c
    refuses 'hides the cuda.h of' generate_both -I "$NEW"/targets/*/include
}

test_toolkits_with_different_libraries() {
    two_toolkits
    "$CUDA_DYN" generate --toolkit "$(other_toolkit 12.0)" --toolkit "$NEW" 2>notes
    has notes 'for CUDA 12.0: nvrtc is left out'
    echo '#include "cuda_dyn.h"
        int main(void) { return cuda_dyn_load(CUDA_DYN_NVRTC); }' >use.c
    against 12.0
    cc "${FLAGS[@]}" -DCUDA_DYN_LOADER_ONLY use.c cuda_dyn.c -o use
    ./use
    # An older release of the same major supplies what the newest lacks.
    "$CUDA_DYN" generate --toolkit "$TOOLKIT" --toolkit "$NEW" --libs cuda,curand
    has cuda_dyn.h 'Toolkit: CUDA 13.2' curandCreateGenerator_checked
}

test_subsets() {
    need_library libcudart.so.13
    write_program
    generate_both --libs cuda --only cuInit --only cuCtxGetDevice_v2
    has cuda_dyn.h cuInit_checked cuCtxGetDevice_v2_checked
    lacks cuda_dyn.h cuMemAlloc_checked
    refuses 'matches no function' generate_both --libs cuda --only cuNothing
    pair_for_both
    against 13.2
    cc "${FLAGS[@]}" -c use.c
    local input
    for input in use.c use.o; do
        generate_both --libs cudart --used-by $input
        lacks cuda_dyn.h cudaMalloc_checked
        against 12.0
        cc "${FLAGS[@]}" use.c cuda_dyn.c -o use
        equal "$(run_on_real_runtimes)" '12 12 0 0 0'
    done
}

test_standalone() {
    need_library libcudart.so.13
    cc -w -fsyntax-only -xc - <<<'#include <cuda.h>' 2>/dev/null && skip 'CUDA is in the system folders'
    generate_both --libs cudart --standalone
    write_program
    cc -Wall -Werror use.c cuda_dyn.c -o use
    equal "$(run_on_real_runtimes)" '13 13 0 0 0'
    cc -Wall -Werror -DCUDA_DYN_CUDA_MAJOR=12 use.c cuda_dyn.c -o use
    equal "$(run_on_real_runtimes)" '12 12 0 0 0'
    against 12.0
    cc "${FLAGS[@]}" use.c cuda_dyn.c -o use
    equal "$(run_on_real_runtimes)" '12 12 0 0 0'
}

test_with_also_toolkit() {
    need_library libcudart.so.13
    two_toolkits
    generate_both --libs cudart --also-toolkit "$OLD" --also-toolkit "$NEW" 2>notes
    write_program
    against 13.0
    cc "${FLAGS[@]}" use.c cuda_dyn.c -o use
    equal "$(run_on_real_runtimes)" '13 13 0 0 0'
    equal "$(CUDA_DYN_CUDART_LIBRARY=$(echo "$OLD"/targets/*/lib/libcudart.so.12) ./use 2>errors)" '13 12 0 1 1'
    against 12.0
    cc "${FLAGS[@]}" use.c cuda_dyn.c -o use
    equal "$(CUDA_DYN_CUDART_LIBRARY=$TOOLKIT_LIB/libcudart.so.13 ./use 2>errors)" '12 13 0 1 1'
    generate_both --libs cudart --also-toolkit "$OLD" 2>notes
    cc "${FLAGS[@]}" use.c cuda_dyn.c -o use
    equal "$(CUDA_DYN_CUDA_LIBRARY=/absent CUDA_DYN_CUDART_LIBRARY=$TOOLKIT_LIB/libcudart.so.13 ./use 2>errors)" '12 0 35 0 0'
}

# Each release's header calls symbols of its own. These headers are the real one, renumbered.
test_minor_versions_of_nvjitlink() {
    need_library libnvJitLink.so.13
    two_toolkits
    local header
    header=$(find "${CUDA_FLAGS[@]/#-I/}" -follow -maxdepth 1 -name nvJitLink.h | sed -n 1p)
    mkdir later
    sed -E 's/_13_[0-9]\b/_13_2/' "$header" >later/nvJitLink.h
    "$CUDA_DYN" generate --toolkit "$TOOLKIT" --toolkit "$NEW" -I later --libs nvjitlink --prefix my
    cat >use.c <<'END'
#include "my_dyn.h"
static nvJitLinkResult refuse(nvJitLinkHandle *handle) { return handle ? NVJITLINK_ERROR_THREADPOOL : NVJITLINK_SUCCESS; }
int main(void) {
    nvJitLinkHandle handle;
    const char *options[] = {"-arch=sm_80"};
    MY_DYN_OVERRIDE(nvJitLinkDestroy, refuse);
    return nvJitLinkCreate_checked(&handle, 1, options) || !MY_DYN_HAS(nvJitLinkCreate) ||
           !MY_DYN_HAS(nvJitLinkVersion) || nvJitLinkDestroy(&handle) != NVJITLINK_ERROR_THREADPOOL;
}
END
    against 13.0
    cc "${FLAGS[@]}" -DMY_DYN_MUST_USE use.c my_dyn.c -o use
    MY_DYN_PATH=$TOOLKIT_LIB ./use
}

test_code_with_launches_links() {
    need "$TOOLKIT/bin/nvcc" c++
    need_library libcudart.so.13
    generate_both --libs cudart
    printf '%s\n' '__global__ void k() {}' 'int main() { k<<<1, 1>>>(); return cudaGetLastError(); }' >launch.cu
    "$TOOLKIT/bin/nvcc" -c launch.cu
    local version status
    # This object calls nothing that 12.9's runtime lacks or declares differently.
    for version in 12.9 13.0; do
        against $version
        cc "${FLAGS[@]}" -c cuda_dyn.c
        c++ launch.o cuda_dyn.o -o use
        status=0
        CUDA_VISIBLE_DEVICES='' LD_DEBUG=files run_on_real_runtimes || status=$?
        has errors "libcudart.so.${version%.*}"
        [[ $status =~ ^(34|35|100)$ ]] || fail "the launch gave $status"
    done
}

test_every_function_of_an_older_release_is_served() {
    pair_for_both
    local version root
    for version in 12.0 13.0; do
        root=$TOOLKIT
        [ $version = 13.0 ] || root=$(other_toolkit $version)
        "$CUDA_DYN" generate --toolkit "$root" -o own 2>notes
        against $version
        # Those that the release's own pair wraps, and that this source file can see.
        cc "${FLAGS[@]}" -E -P own/cuda_dyn.h | grep -oE '\bcu\w+ *\(' | tr -d ' (' | sort -u >declared
        sed -n 's/^#define \(cu\w*\)_checked(.*CUDA_DYN_IN_.*/\1/p' own/cuda_dyn.h | sort -u | comm -12 - declared >names
        [ "$(wc -l <names)" -gt 1000 ]
        {
            echo '#include "cuda_dyn.h"'
            echo 'typedef void (*proc)(void); int main(void) { volatile proc p; volatile int n = 0;'
            sed 's/.*/p = (proc)&; n += sizeof CUDA_DYN_REAL(&);/' names
            echo 'return !p; }'
        } >use.c
        cc "${FLAGS[@]}" -Wno-deprecated-declarations use.c cuda_dyn.c -o use
    done
}

test_function_that_only_an_older_release_has() {
    two_toolkits
    mkdir -p older/include
    { sed 's/define CUDA_VERSION .*/define CUDA_VERSION 12010/' "$OLD"/targets/*/include/cuda.h
        echo 'CUresult cuWithdrawn(CUlimit limit, CUipcMemHandle handle);'; } >older/include/cuda.h
    echo '#include "cuda_dyn.h"
        int main(void) { CUipcMemHandle h = {{0}}; return cuWithdrawn_checked(CU_LIMIT_STACK_SIZE, h) != cuInit(0); }' >use.c
    local options
    for options in '' '--used-by use.c'; do
        # shellcheck disable=SC2086
        generate_both --toolkit older --libs cuda --depfile inputs.d $options
        cc -Wall -Werror -Iolder/include -DCUDA_DYN_TRACE use.c cuda_dyn.c -o use
        CUDA_DYN_CUDA_LIBRARY=/absent ./use 2>errors
        has errors CU_LIMIT_STACK_SIZE
    done
    has inputs.d older/include/cuda.h
    generate_both --toolkit older --libs cuda --standalone
    sed -i 's/_checked//' use.c
    cc -Wall -Werror -Iolder/include use.c cuda_dyn.c -o use
    CUDA_DYN_CUDA_LIBRARY=/absent ./use
}
