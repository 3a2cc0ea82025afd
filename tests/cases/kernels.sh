# shellcheck shell=bash
# `cuda-dyn kernels` with the real nvcc: the launchers, and the other products.

FIXTURES=$ROOT/tests/kernels
STRICT=(-Wall -Wextra -Werror)

kernels() {
    "$CUDA_DYN" kernels --toolkit "$TOOLKIT" --arch 90 "$@"
}

use_nvcc() {
    need_nvcc
    export CUDA_DYN_CUDA_LIBRARY=/no/driver
}

build_sets() {
    generate --libs cuda -o .
    cc "${CUDA_FLAGS[@]}" -c cuda_dyn.c
    kernels "$ROOT/examples/kernels/kernels.cu"
    kernels "$ROOT/examples/kernels/kernels.cu" --emit fatbin
    kernels "$FIXTURES"/{types,other}.cu --name types 2>notes
}

# Sets SETS to a folder with a loader and two sets of kernels, and USE to the flags for it.
two_sets() {
    use_nvcc
    once kernels build_sets
    SETS=$CACHE/kernels
    USE=("${STRICT[@]}" -I"$SETS" "${CUDA_FLAGS[@]}")
}

test_example_falls_back_to_the_cpu() {
    two_sets
    cc "${USE[@]}" "$ROOT/examples/kernels/main.c" "$SETS"/{kernels.c,cuda_dyn.o} -o example
    equal "$(./example 2>&1)" 'No GPU, so the CPU did the work: sum 12229625.5'
}

test_contexts_threads_and_errors() {
    two_sets
    cc "${USE[@]}" -fsanitize=address,undefined -pthread "$FIXTURES/on_fake_driver.c" \
        "$SETS"/{kernels.c,cuda_dyn.o} -o program
    cp "$SETS/kernels.fatbin" .
    equal "$(./program)" passed
}

test_windows() {
    need x86_64-w64-mingw32-gcc wine
    two_sets
    x86_64-w64-mingw32-gcc "${USE[@]}" "$FIXTURES/on_fake_driver.c" \
        "$SETS"/{kernels,types,cuda_dyn}.c -o program.exe
    export WINEPREFIX=$CACHE/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
    cp "$SETS/kernels.fatbin" .
    wine program.exe >said
    has said passed
}

test_every_language_is_quiet() {
    need clang clang++ g++
    two_sets
    printf '#include "%s"\n' kernels.c types.c "$FIXTURES/shared.h" >both.c
    local compiler
    for compiler in {gcc,clang}' -std=c'{99,17}' -pedantic' {g++,clang++}' -xc++ -std=c++'{11,20}; do
        $compiler "${USE[@]/#-I$TOOLKIT/-isystem$TOOLKIT}" -O2 -c both.c
    done
    for compiler in {gcc,clang}:{c,c++}; do
        picky "${compiler#*:}"
        "${compiler%:*}" "${AS[@]}" "${USE[@]/#-I$TOOLKIT/-isystem$TOOLKIT}" -fsyntax-only "$SETS/types.c"
    done
    cc "${USE[@]}" -pthread "$FIXTURES/on_gpu.c" "$SETS"/{kernels.c,types.c,cuda_dyn.o}
}

test_other_loaders() {
    two_sets
    mkdir set
    cp "$SETS"/types.[ch] set
    generate --libs cuda,cudart --standalone -o standalone
    printf '#include "types.c"\nfloat4 real;\ncuda_dyn_float4 *same = &real;\n' >use.c
    cc "${STRICT[@]}" -Iset -Istandalone -c use.c
    generate --standalone --used-by set/types.c --used-by set/types.h -o least
    cc "${STRICT[@]}" -Ileast -shared -fPIC -Wl,--no-undefined set/types.c least/cuda_dyn.c
    generate --libs cuda --standalone --prefix my -o mine
    kernels "$ROOT/examples/kernels/kernels.cu" --prefix my --name-prefix gpu_ -o mine
    has mine/kernels.h 'gpu_clamp_launch(my_dyn_launch launch_, int n, struct gpu_Range range'
    cc "${STRICT[@]}" -shared -fPIC -Wl,--no-undefined mine/*.c
    printf 'enum Mine { CUDA_DYN_MINE };\nextern "C" __global__ void cuda_dyn_k(float2 f, Mine m) {}\n' >k.cu
    kernels k.cu --name k -o mine
    kernels k.cu --name k -o mine --prefix my
    has mine/k.h 'CUDA_DYN_MINE' 'cuda_dyn_k_launch(my_dyn_launch launch_, my_dyn_float2 f'
    has mine/k.c '"cuda_dyn_k"'
    cc "${STRICT[@]}" -fsyntax-only mine/k.c
}

test_parameters_keep_their_types() {
    two_sets
    has "$SETS/types.h" \
        'Result *out, bool b, char c, short s, int64_t l, size_t z, uint8_t u, float f, double d)' \
        'outer_inner_last_short_3_true_launch(' 'outer_inner_put_Result_ptr_float_launch(' \
        'derived_launch_untyped(' 'derived_function(' 'outer_inner_table_address('
    lacks "$SETS/types.h" 'derived_launch('
    has "$SETS/notes" 'derived gets no typed launcher' 'has a base class' 'called other_Params' \
        'called types_twin' 'warning #177-D'
    printf '#include "kernels.h"\nint f(cuda_dyn_launch l, int *p) { return %s; }\n' \
        'saxpy_launch(l, 1, 2, p, p)' >wrong.c
    refuses incompatible cc "${USE[@]}" -c wrong.c
}

test_what_c_cannot_express() {
    use_nvcc
    cat >odd.cu <<'END'
#include <cooperative_groups.h>
#include <array>
#include <cstdint>
class Secret { int hidden; };
struct Owner { int *data; ~Owner(); };
struct Mixed { char c; unsigned bits : 3; };
struct Sized {
#ifdef __CUDA_ARCH__
    double device_only;
#endif
    int n;
};
__global__ void by_reference(int &n) {}
__global__ void by_secret(Secret s) {}
__global__ void by_owner(Owner o) {}
__global__ void by_mixed(Mixed m) {}
__global__ void by_wide(__int128 n) {}
template <class F> __global__ void each(F f) { f(); }
void host() { each<<<1, 1>>>([] __device__() {}); }
__global__ void fine(const Secret *s, std::array<std::int16_t, 3> a, Sized z, void (*f)(int)) {}
END
    kernels odd.cu --name odd -- --extended-lambda -w 2>notes
    has notes 'a reference' 'private members' 'a destructor' 'layout that C cannot' __int128 'each<'
    equal "$(grep -c 'CUresult .*_launch_untyped' odd.h)" 6
    has odd.h 'fine_launch(cuda_dyn_launch launch_, const struct Secret *s' 'double device_only;'
    lacks odd.h _address
    generate --libs cuda --standalone -o .
    cc "${STRICT[@]}" -c odd.c
}

test_sizes_are_checked() {
    slow
    use_nvcc
    printf 'struct S { char c[__CUDA_ARCH__]; };\n__global__ void k(S s) {}\n' >varies.cu
    refuses 'take 900 bytes on one architecture and 750 on another' kernels varies.cu --arch 75
    printf '#if __CUDA_ARCH__ >= 800\n#define T float\n#else\n#define T int\n#endif\nextern "C" __global__ void k(T x) {}\n' >kind.cu
    refuses 'an integer on one architecture and floating on another' kernels kind.cu --arch 75,90
    printf 'typedef struct {\ndouble d;\n#ifdef EXTRA\nint extra;\n#endif\nint n;\n} S;\n' >shared.h
    printf '#include "shared.h"\n__global__ void k(S s) {}\n' >shared.cu
    kernels shared.cu --arch compute_75 -DEXTRA --name set
    generate --libs cuda --standalone
    cc -DEXTRA -fsyntax-only set.h
    refuses must_have_its_layout cc -fsyntax-only set.h
    # An nvcc that makes the int wider than libclang takes it to be.
    mkdir -p skewed/bin
    cat >skewed/bin/nvcc <<END
#!/bin/sh
"$TOOLKIT/bin/nvcc" "\$@" && find "\$TMPDIR" -name int.ptx -exec sed -i 's/param .u32/param .u64/' {} +
END
    chmod +x skewed/bin/nvcc
    echo '__global__ void k(int n) {}' >int.cu
    TMPDIR=$PWD "$CUDA_DYN" kernels int.cu --toolkit skewed --arch 90 --name skewed 2>notes
    has notes "take 4 bytes in C, but 8 by nvcc's count"
    lacks skewed.h 'k_launch('
    printf '#ifndef REAL\n#define REAL float\n#endif\ntypedef REAL real;\n' >real.h
    printf '#include "real.h"\n__global__ void k(real r) {}\n' >real.cu
    kernels real.cu -DREAL=double
    generate --libs cuda --standalone -o .
    cc -c kernels.c -DREAL=double
    refuses real_must_have_its_layout_on_the_device cc -c kernels.c
}

# shellcheck disable=SC2016
test_odd_text_and_reproducibility() {
    use_nvcc
    local place text='"a,b $(touch run) `touch run` \\ '\''"'
    for place in one 'twö, too'; do
        mkdir -p "$place/it's, here" 'my tmp'
        echo 'struct Pair { int a, b; __device__ void f(); };' >"$place/it's, here/pair.h"
        printf '\xef\xbb\xbf#include <pair.h>\r\n%s\r\n%s\r\n' \
            '__device__ char text[] = TEXT; static_assert(sizeof text == 33, "");' \
            'namespace { __global__ void k(Pair p) { text[p.a]++; } }' >"$place/é *.cu"
        (cd "$place" && TMPDIR=$OLDPWD/'my tmp' kernels . -I "it's, here" -D "TEXT=$text" -o 'my out' -- -w)
        [ ! -e "$place/run" ] || fail 'a shell ran the text'
    done
    diff -r -x '.*' one/'my out' 'twö, too/my out'
    has 'one/my out/kernels.h' 'k_launch(cuda_dyn_launch launch_, struct Pair p)' 'text_address('
    echo 'struct Pair { int a, renamed; __device__ void f(); };' >"one/it's, here/pair.h"
    (cd one && kernels . -I "it's, here" -D "TEXT=$text" -o 'my out' -- -w)
    has 'one/my out/kernels.h' 'int renamed;'
}

# nvcc draws a random number for a file that has no external name.
test_private_kernels_are_reproducible() {
    use_nvcc
    echo 'namespace { __global__ void k() {} }' >k.cu
    kernels k.cu -o one -- -w
    kernels k.cu -o two -- -w
    diff -r -x '.*' one two
}

test_ptx_cubin_and_fatbin() {
    use_nvcc
    echo '__global__ void k(float *x) { *x = sinf(*x); }' >k.cu
    kernels k.cu --arch 100 --emit ptx -o ptx
    has ptx/k.ptx '.target sm_100' '.entry _Z1kPf'
    lacks ptx/k.ptx sin.approx
    kernels k.cu --arch 75 --emit cubin -O1 --lineinfo -o cubin
    equal "$(head -qc4 cubin/k.sm_{75,90}.cubin | tr -d '\177')" ELFELF
    kernels k.cu --emit fatbin --debug -O2 -o fatbin
    equal "$(od -An -N4 -tx4 fatbin/k.fatbin)" ' ba55ed50'
}

test_static_library() {
    use_nvcc
    need_library libcudart_static.a libcudart.so
    local flags runtime
    echo 'int answer(void); int main(void) { return answer() != 42; }' >main.c
    for runtime in static shared; do
        flags=$(kernels "$FIXTURES/library" --emit lib --name host --cudart $runtime -o 'my lib' \
            -- -rdc=true)
        eval "cc main.c $flags -o $runtime"
        ./$runtime
        readelf -d $runtime >$runtime.needs
    done
    lacks static.needs libcudart
    has shared.needs libcudart
}

test_shared_memory_and_load_failures() {
    two_sets
    cc "${USE[@]}" -pthread "$FIXTURES/limits.c" "$SETS"/{kernels.c,cuda_dyn.o} -o program
    equal "$(./program)" passed
}

# Each library keeps the default name, and its launcher calls kernel number 0.
test_sets_of_one_name_stay_apart() {
    two_sets
    local set
    for set in one two; do
        mkdir $set
        echo "extern \"C\" __global__ void $set() {}" >$set/k.cu
        printf '#include "kernels.h"\nvoid %s(void) { %s }\n' "use_$set" \
            "kernels_load(); ${set}_launch(cuda_dyn_launch_1d(1, 1));" >$set/use.c
        (cd $set && kernels k.cu && cc "${USE[@]}" -c use.c kernels.c && ar rcs lib.a ./*.o)
    done
    printf '#include "driver.h"\nvoid use_one(void), use_two(void);\n%s\n' \
        'int main(void) { install_driver(); use_one(); use_two(); }' >main.c
    cc "${USE[@]}" -I"$FIXTURES" main.c {one,two}/lib.a "$SETS/cuda_dyn.o" -o from-archives
    equal "$(./from-archives | xargs)" 'one two'
    cc "${USE[@]}" -I"$FIXTURES" main.c {one,two}/*.o "$SETS/cuda_dyn.o" -o from-objects
    # The same interface with other code is another set too.
    echo 'extern "C" __global__ void one() { __trap(); }' >two/k.cu
    (cd two && kernels k.cu && cc "${USE[@]}" -c kernels.c)
    refuses 'undefined reference' cc -nostartfiles -e use_one one/use.o two/kernels.o "$SETS/cuda_dyn.o"
}

test_device_code_from_several_files() {
    two_sets
    cp -r "$FIXTURES/linked" .
    refuses 'add -- -rdc=true' kernels linked
    printf '__device__ int twice(int);\n__global__ void k(int *n) { *n = twice(*n); }\n' >half.cu
    refuses 'it calls twice, which it does not define' "$CUDA_DYN" kernels --toolkit "$TOOLKIT" half.cu --arch compute_90
    refuses 'Undefined reference' kernels half.cu -- -rdc=true
    refuses 'keeps no PTX' kernels linked --arch compute_80 -- -rdc=true
    kernels linked -- -rdc=true 2>notes
    has kernels.h 'across_launch(cuda_dyn_launch launch_, int *out, struct Step step)' \
        {parent,child,parent_local,child_local,unnamed,store_int}'_launch(' {base,unused,child_own}'_address('
    has notes 'keeps no PTX'
    lacks notes 'no typed launcher' store
    equal "$(grep -c '^static const char kernels_image' kernels.c)" 1
    cc "${USE[@]}" -c kernels.c
    sed -i 's/2 \* n/3 * n/' linked/child.cu
    cp kernels.c before.c
    kernels linked -v -- -rdc=true 2>commands
    has commands child.cu -dlink
    lacks commands 'linked/parent.cu --keep'
    if cmp -s kernels.c before.c; then fail 'the module was not linked again'; fi
}
