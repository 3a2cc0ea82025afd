# shellcheck shell=bash
# The objects of the real nvcc and of clang, on the real runtime. Without a GPU it answers 35.
SOURCES=$ROOT/tests/gpu/launches
NVCC=$TOOLKIT/bin/nvcc

build_objects() {
    "$NVCC" -Xcompiler -fPIC -c "$SOURCES/features.cu"
    generate --libs cudart
    cc -Wall -Wextra -Werror -fPIC "${CUDA_FLAGS[@]}" -c cuda_dyn.c
}

# Sets OBJECT to nvcc's object, and LOADER to a loader's that a shared library can hold.
with_nvcc() {
    need "$NVCC" c++
    need_library libcudart.so.13
    once nvcc-objects build_objects
    OBJECT=$CACHE/nvcc-objects/features.o LOADER=$CACHE/nvcc-objects/cuda_dyn.o
    export CUDA_DYN_PATH=$TOOLKIT_LIB CUDA_VISIBLE_DEVICES=
}

# The status of a launch with the real runtime, which says that the driver or the GPU is missing.
reaches_a_runtime() {
    "$@" >out 2>&1
    grep -qE '^launch (34|35|100)\b' out || fail "no runtime answered: $(cat out)"
}

without_runtime() {
    CUDA_DYN_CUDA_LIBRARY=$PWD/absent.so CUDA_DYN_CUDART_LIBRARY=$PWD/absent.so "$@"
}

test_objects_link_with_the_loader_alone() {
    need strace
    with_nvcc
    c++ "$OBJECT" "$LOADER" -o program
    readelf -d program >needs
    lacks needs libcu
    CUDA_DYN_LOG=1 strace -o calls -e trace=file ./program >out 2>&1
    equal "$(cat out)" ''
    lacks calls libcuda
    reaches_a_runtime ./program probe
    has out 'managed 5, offset 0'
    without_runtime ./program probe >out 2>errors
    equal "$(xargs <out)" 'launch 35 managed 5, offset 0'
    has errors __managed__ absent.so
}

test_a_static_runtime_wins_in_any_order() {
    with_nvcc
    need_library libcudart_static.a
    local static=$TOOLKIT_LIB/libcudart_static.a linker
    cat >version.c <<'END'
int cudaRuntimeGetVersion(int *version);
int main(void) { int version = 0; return cudaRuntimeGetVersion(&version) || !version; }
END
    cc -fPIC -c version.c
    cc "${CUDA_FLAGS[@]}" -c "${LOADER%.o}.c" -o for_programs.o
    "$NVCC" "$OBJECT" "$LOADER" -L"$TOOLKIT_LIB" -o program
    nm program >symbols
    if grep -E ' [Ww] (__)?cuda(Malloc|RegisterF|Launch)' symbols; then fail 'a stub is left'; fi
    for linker in bfd gold lld; do
        need "ld.$linker"
        cc -fuse-ld="$linker" -Wl,--fatal-warnings version.o for_programs.o "$static" -o after
        cc -fuse-ld="$linker" -Wl,--fatal-warnings version.o "$static" for_programs.o -o before
        without_runtime ./after
        without_runtime ./before
        cc -fuse-ld="$linker" -Wl,--fatal-warnings version.o for_programs.o -o lazy
        if without_runtime ./lazy; then fail "$linker found a runtime"; fi
    done
    generate --libs cudart --used-by version.o
    cc -flto -DCUDA_DYN_PORTABLE "${CUDA_FLAGS[@]}" version.o cuda_dyn.c "$static" -o optimised
    without_runtime ./optimised
    cc -shared version.o "$LOADER" "$static" -o "$PWD/libstatic.so"
    cc "$PWD/libstatic.so" -o in_library
    without_runtime ./in_library
    cc -shared -Wl,-z,defs version.o "$LOADER" -o "$PWD/liblazy.so"
    cc "$PWD/liblazy.so" -o in_library
    ./in_library
}

test_subsets_keep_the_entry_points() {
    with_nvcc
    local input
    for input in "$OBJECT" "$SOURCES/features.cu"; do
        generate --libs cudart --used-by "$input" --used-by "$SOURCES/check.h" 2>notes
        lacks notes 'no stub'
        lacks cuda_dyn.c ' cudaMalloc3D,'
        c++ "${CUDA_FLAGS[@]}" "$OBJECT" -xc cuda_dyn.c -o program
        reaches_a_runtime ./program probe
    done
}

# entry_points OPTION...: prints how many of the functions that register and launch are defined.
entry_points() {
    generate --libs cuda,cudart "$@"
    grep -cE '^CUDA_DYN_\w+\(.*\b(__cudaRegisterFatBinary|__cudaLaunchKernel|cudaLaunchKernel),' cuda_dyn.c || true
}

test_subsets_without_kernels_leave_them_out() {
    echo 'int f(void *p) { return cudaFree(p); }' | tee plain.c >plain.cu
    echo '__global__ void k() {}' >kernel.h
    echo 'void f() { thrust::sort(a, b); }' >sort.cu
    equal "$(entry_points --used-by plain.c)" 0
    equal "$(entry_points --only cuInit)" 0
    lacks cuda_dyn.c src/nvcc/modules.c
    equal "$(entry_points --used-by plain.cu)" 3
    equal "$(entry_points --used-by kernel.h)" 3
    equal "$(entry_points --only cudaFree)" 3
    equal "$(entry_points --only cudaFree --exclude '__cuda*')" 1
    equal "$(entry_points --used-by sort.cu)" 3
    has cuda_dyn.c ' cudaFuncGetAttributes,'
}

test_device_linking() {
    with_nvcc
    need_library libcudadevrt.a
    "$NVCC" -dc "$SOURCES"/{parent,child}.cu
    "$NVCC" -dlink parent.o child.o -L"$TOOLKIT_LIB" -o linked.o
    c++ parent.o child.o linked.o "$TOOLKIT_LIB/libcudadevrt.a" "$LOADER" -o program
    if without_runtime ./program >out 2>&1; then fail 'it passed with no runtime'; fi
    has out 'does not hold' absent.so
}

test_objects_of_clang() {
    need clang++
    with_nvcc
    # shellcheck source=tests/gpu/launches/clang.sh
    . "$SOURCES/clang.sh"
    compile_with_clang "$TOOLKIT" "$SOURCES/for_clang.cu" object.o
    c++ object.o "$LOADER" -o program
    reaches_a_runtime ./program
    equal "$(without_runtime ./program)" 'launch 35, no product'
}

test_the_runtime_of_cuda_12_takes_the_objects_of_13() {
    with_nvcc
    generate --libs cudart --used-by "$OBJECT" --also-toolkit "$(other_toolkit 12.0)"
    c++ "${CUDA_FLAGS[@]}" "$OBJECT" -xc cuda_dyn.c -o program
    CUDA_DYN_CUDART_LIBRARY=$(echo "$(other_toolkit 12.9)"/targets/*/lib/libcudart.so.12) \
        reaches_a_runtime ./program probe
}

# erased FILE...: each entry point that is declared there, with how it takes each argument.
erased() {
    cat "$@" | grep -v '^ *\(#\|//\)' | tr -s '\r\n\t ' ' ' | sed 's/ = [01]//g' |
        grep -oE '(cudaError_t|CUDARTAPI) +(CUDARTAPI )?__cuda\w+\([^()]*\);' |
        sed -E 's/.*(__cuda\w+)\(/\1(/; s/[^(,]*(\*|cudaStream_t|cudaKernel_t)[^,)]*/pointer/g' |
        sed -E 's/([(,]) *(\w+) \w+ ?/\1\2/g' | sort -u
}

test_entry_points_agree_with_each_toolkit() {
    local top crt
    {
        cat "$ROOT/gen/libraries/include/cuda-dyn/launch.h"
        sed -n '/^#define CUDA_DYN_takes/,/[^\\]$/p; s/^CUDA_DYN_[A-Z_]*(.*, \(\w*\), \(\w*\)).*/CUDARTAPI \1(CUDA_DYN_\2(, F, L));/p' \
            "$ROOT/src/nvcc/entry_points.c" | cc -E -P '-DF(t,n)=t n' '-DL(t,n)=, t n' -
    } >ours.h
    erased ours.h >ours
    for top in "$TOOLKIT" "$TOOLKITS"/{12.0,12.9,13.2}; do
        crt=$(dirname "$(find -L "$top"/{include,targets} -name host_runtime.h -print -quit 2>/dev/null)")
        erased "$crt"/{host_runtime,device_functions}.h >theirs
        [ "$(wc -l <theirs)" -ge 11 ] || fail "too few in $crt: $(cat theirs)"
        equal "$(comm -13 ours theirs)" ''
    done
}
