# shellcheck shell=bash
# `cuda-dyn kernels` as a build tool, with a stand-in for nvcc.
# shellcheck source=tests/consumers/lib.sh
. "$ROOT/tests/consumers/lib.sh"

fake() {
    if [ ! -d toolkit ]; then
        mkdir -p toolkit/bin tmp
        cp "$ROOT/tests/kernels/fake_nvcc.sh" toolkit/bin/nvcc
    fi
    unset CUDA_ARCH CUDA_OPT_LEVEL CUDA_DEBUG CUDA_LINEINFO NVCC_THREADS
    export TMPDIR=$PWD/tmp CUDA_DYN_CUDA_LIBRARY=/no/driver
    KERNELS=("$CUDA_DYN" kernels --toolkit toolkit --emit fatbin -o out)
    echo 'int a;' >a.cu
}

# codes ARGUMENT...: prints what nvcc would be asked to generate.
codes() {
    "${KERNELS[@]}" a.cu --dry-run "$@" | grep -o ',code=[a-z_0-9]*' | cut -d= -f2 | xargs
}

# compiles EXPECTED ARGUMENT...: the run compiles just these sources.
compiles() {
    local expected=$1
    shift
    : >calls
    "${KERNELS[@]}" "$@"
    equal "$(sort calls | paste -sd' ')" "$expected"
}

nothing_is_left() {
    local process processes
    read -ra processes <hanging
    for process in "${processes[@]}"; do
        if kill -0 "$process" 2>/dev/null; then fail "process $process is still there"; fi
    done
    equal "$(ls -A tmp)" ''
}

test_architectures() {
    fake
    equal "$(codes)" 'sm_75 sm_80 sm_90 sm_100 sm_110 sm_120 compute_120'
    equal "$(codes --arch 100,90)" 'sm_90 sm_100 compute_100'
    equal "$(codes --arch 'sm_90a; 7.5' --arch 75)" 'sm_75 sm_90a compute_90a'
    equal "$(codes --arch 90,90a)" 'sm_90a sm_90 compute_90'
    equal "$(codes --arch compute_80)" 'compute_80'
    equal "$(codes --arch '80-real;90-virtual')" 'sm_80 compute_90'
    equal "$(codes --arch '80-real;90a-real')" 'sm_80 sm_90a'
    equal "$(codes --arch '75;80;90-real')" 'sm_75 sm_80 compute_80 sm_90'
    equal "$(codes --arch '90-real;90-virtual')" 'sm_90 compute_90'
    equal "$(CUDA_ARCH='7.5 8.6+PTX;12.0+PTX' codes)" 'sm_75 sm_86 compute_86 sm_120 compute_120'
    refuses "'compute_80-real' (from --arch) is not" "${KERNELS[@]}" a.cu --arch compute_80-real
    equal "$(CUDA_ARCH=86 codes)" 'sm_86 compute_86'
    equal "$(CUDA_ARCH=86 codes --arch 80)" 'sm_80 compute_80'
    refuses 'nvcc 13.0 no longer supports sm_61 (from CUDA_ARCH)' env CUDA_ARCH=61 "${KERNELS[@]}" a.cu
    has refusal '75, 80, 86, 90, 100, 103, 110, 120'
    refuses 'does not support sm_130' "${KERNELS[@]}" a.cu --arch 130
    refuses 'there is no sm_80a' "${KERNELS[@]}" a.cu --arch 80a
    refuses "'hopper' (from --arch) is not an architecture" "${KERNELS[@]}" a.cu --arch hopper
    refuses 'there is no GPU' "${KERNELS[@]}" a.cu --arch native
    refuses 'names no architecture' "${KERNELS[@]}" a.cu --arch ,
}

test_the_gpus_present() {
    fake
    cc -shared -fPIC -o libcuda.so.1 "$ROOT/tests/kernels/two_gpus.c"
    export CUDA_DYN_CUDA_LIBRARY=$PWD/libcuda.so.1
    equal "$(FIRST=86 SECOND=206 codes 2>notes)" 'sm_86 sm_120 compute_120'
    has notes 'does not know sm_206 (GPU 1)'
    equal "$(FIRST=52 SECOND=90 codes 2>notes)" 'sm_90 compute_90'
    has notes 'no longer supports sm_52' 'GPU 0'
    equal "$(FIRST=80 SECOND=70 codes --arch native 2>notes)" 'sm_80 compute_80'
    has notes 'no longer supports sm_70' 'GPU 1'
    FIRST=61 SECOND=52 refuses "no longer supports sm_61 (from this machine's GPU 0)" "${KERNELS[@]}" a.cu
}

test_flags_and_variables() {
    fake
    "${KERNELS[@]}" a.cu -n -I 'my headers' -DN=2 -- --use_fast_math >line
    has line ' -O3 ' "'-Imy headers' -DN=2 --use_fast_math a.cu"
    "${KERNELS[@]}" a.cu -n >line
    lacks line fast ' -G' lineinfo threads
    export CUDA_OPT_LEVEL=1 CUDA_LINEINFO=on NVCC_THREADS=3
    "${KERNELS[@]}" a.cu -n >line
    has line '-O1 -Xptxas=-O1 -lineinfo' --threads=3
    "${KERNELS[@]}" a.cu -n -O2 --no-lineinfo --threads 0 >line
    has line -Xptxas=-O2 --threads=0
    lacks line lineinfo
    CUDA_DEBUG=1 "${KERNELS[@]}" a.cu -n >line
    has line '-g -G -dopt=on'
    [ ! -e out ] || fail 'a dry run wrote something'
    "${KERNELS[@]}" a.cu --verbose 2>line
    has line 'toolkit/bin/nvcc -fatbin'
    refuses "CUDA_OPT_LEVEL is 'fast'" env CUDA_OPT_LEVEL=fast "${KERNELS[@]}" a.cu
    refuses "CUDA_DEBUG is 'maybe'" env CUDA_DEBUG=maybe "${KERNELS[@]}" a.cu
}

test_inputs() {
    fake
    mkdir -p src/{one,two/deep,.hidden} empty
    touch src/{one/k,two/k,two/deep/d,.hidden/h,'é x'}.cu src/notes.txt ./-dash.cu
    ln -s .. src/one/loop
    compiles 'src/one/k.cu src/two/deep/d.cu src/two/k.cu src/é x.cu' src src/one/../one/k.cu
    equal "$(cd out && LC_ALL=C && echo *)" 'd.fatbin one_k.fatbin two_k.fatbin é x.fatbin'
    compiles 'src/one/k.cu src/two/k.cu' 'src/*/?.cu' -DAGAIN
    compiles 'src/two/deep/d.cu' 'src/**/d.cu'
    compiles './-dash.cu' '*dash.cu'
}

test_bad_input() {
    fake
    mkdir empty
    # shellcheck disable=SC2016
    touch notes.txt '$(touch run).cu'
    refuses 'name at least one' "${KERNELS[@]}"
    refuses "'b.cu' does not exist" "${KERNELS[@]}" b.cu
    refuses "no .cu file matches 'b*'" "${KERNELS[@]}" 'b*'
    refuses 'holds no .cu file' "${KERNELS[@]}" empty
    refuses 'notes.txt is not a .cu file' "${KERNELS[@]}" notes.txt
    refuses 'hands paths to a shell' "${KERNELS[@]}" .
    touch a,b.cu
    refuses 'at its comma' "${KERNELS[@]}" a,b.cu
    refuses 'becomes part of names in C' "${KERNELS[@]}" a.cu --name my-kernels
    refuses "the loader's name" "${KERNELS[@]}" a.cu --name cuda_dyn
    refuses 'Choose among c, ptx' "$CUDA_DYN" kernels a.cu --emit exe
    refuses "conda-forge's cuda-nvcc" "$CUDA_DYN" kernels a.cu --toolkit empty
    echo 'int main(void) {}' >a.c
    refuses 'would be lost' "$CUDA_DYN" kernels a.cu --name a
    has a.c main
    [ ! -e out ] || fail 'a refused run wrote something'
}

test_nvcc_is_found_like_the_toolkit() {
    fake
    CUDA_HOME=$PWD/toolkit "$CUDA_DYN" kernels a.cu -n >line
    has line "$PWD/toolkit/bin/nvcc"
    mkdir links
    ln -s ../toolkit/bin/nvcc links/nvcc
    PATH=$PWD/links:$PATH "$CUDA_DYN" kernels a.cu -n >line
    has line "$(realpath toolkit)/bin/nvcc"
}

test_only_what_changed_is_rebuilt() {
    fake
    echo '#include "my header.h"' >b.cu
    echo 'int old;' >'my header.h'
    compiles 'a.cu b.cu' a.cu b.cu
    touch -d 2001-01-01 out/*
    touch a.cu
    compiles '' a.cu b.cu --threads 2
    equal "$(date -r out/a.fatbin +%Y)" 2001
    rm out/a.fatbin
    compiles '' a.cu b.cu
    has out/a.fatbin 'int a;'
    echo 'int new;' >'my header.h'
    touch -d 2001-01-01 'my header.h'
    compiles b.cu a.cu b.cu
    has out/b.fatbin 'int new;'
    echo 'int c;' >a.cu
    compiles a.cu a.cu b.cu
    compiles 'a.cu b.cu' a.cu b.cu -DX
    compiles 'a.cu b.cu' a.cu b.cu -DX=1,2
    compiles 'a.cu b.cu' a.cu b.cu -DX=1,3
    echo one >options
    compiles a.cu a.cu -- --options-file=options
    echo two >options
    compiles a.cu a.cu -- --options-file=options
    compiles a.cu a.cu
    export FAKE_RELEASE=13.1
    compiles a.cu a.cu
    export NVCC_APPEND_FLAGS=-w
    compiles a.cu a.cu
    local entries=(out/.kernels.cache/fatbin/*)
    equal "${#entries[@]}" 1
    truncate -s -1 "${entries[0]}"
    compiles a.cu a.cu
    echo '// EDIT' >a.cu
    compiles a.cu a.cu
    compiles a.cu a.cu
}

# appears HEADER TEXT ARGUMENT...: a.cu is compiled again, once, when the header appears.
appears() {
    local header=$1 text=$2
    shift 2
    "${KERNELS[@]}" a.cu "$@"
    compiles '' a.cu "$@"
    mkdir -p "$(dirname "$header")"
    echo "int $text;" >"$header"
    compiles a.cu a.cu "$@"
    has out/a.fatbin "int $text;"
    compiles '' a.cu "$@"
}

test_a_header_that_appears_is_noticed() {
    fake
    mkdir -p last/sub last/nested
    touch last/{v,sub/deep,sub/computed}.h
    echo '#pragma once' >last/guarded.h
    echo '#include "guarded.h"' >last/nested/user.h
    cat >a.cu <<'END'
#include "v.h"
#include <sub/deep.h>
#include <guarded.h>
#include <nested/user.h>
#include <stdint.h>
#define TEXT(name) #name
#include TEXT(sub/computed.h)
#if 0 || \
    __has_include("my local.h")
#include "my local.h"
#endif
#if __has_include(<optional/tested.h>)
int tested;
#endif
END
    local search=(-I first -I last)
    appears first/v.h earlier "${search[@]}"
    appears v.h beside "${search[@]}"
    appears first/sub/deep.h deeper "${search[@]}"
    appears last/nested/guarded.h for_the_second_include "${search[@]}"
    appears first/sub/computed.h computed "${search[@]}"
    appears 'my local.h' local "${search[@]}"
    appears last/optional/tested.h tested "${search[@]}"
    appears passed/stdint.h passed_on "${search[@]}" -- -Ipassed
    CPATH=$PWD/variable appears variable/stdint.h variable "${search[@]}"
    "${KERNELS[@]}" a.cu "${search[@]}"
    touch unrelated.h first/other.h
    compiles '' a.cu "${search[@]}"
    rm last/optional/tested.h
    compiles a.cu a.cu "${search[@]}"
    lacks out/a.fatbin tested
    printf '#define JOIN(stem) <stem.h>\n#if __has_include(JOIN(odd))\n#endif\n' >a.cu
    compiles a.cu a.cu
    compiles a.cu a.cu
}

# GCC does not read the second of two equal files that say #pragma once.
test_a_twin_header_is_watched() {
    fake
    echo '#pragma once' | tee one.h >two.h
    touch -r one.h two.h
    printf '#include "%s.h"\n' one two >a.cu
    appears two.h no_longer_a_twin
}

test_depfile() {
    need make
    fake
    echo '#include "my header.h"' >a.cu
    touch 'my header.h'
    "${KERNELS[@]}" a.cu --depfile out/a.d
    printf 'out/a.fatbin:\n\ttrue\ninclude out/a.d\n' >Makefile
    make -q out/a.fatbin
    touch -d tomorrow 'my header.h'
    if make -q out/a.fatbin; then fail 'make missed the header'; fi
}

test_failure_keeps_outputs_and_ends_the_rest() {
    fake
    touch b.cu c.cu
    "${KERNELS[@]}" a.cu b.cu c.cu
    cp -r out before
    echo 'int changed;' >a.cu
    echo HANG >b.cu
    echo FAIL BESIDE >c.cu
    refuses 'c.cu(1): error: no good' "${KERNELS[@]}" a.cu b.cu c.cu -j2
    has refusal 'nvcc failed on c.cu'
    nothing_is_left
    diff -r -x '.*' before out
    : >b.cu
    : >c.cu
    compiles '' a.cu b.cu c.cu
    has out/a.fatbin changed
}

test_interrupt() {
    fake
    "${KERNELS[@]}" a.cu
    cp -r out before
    echo HANG >a.cu
    local signal status
    for signal in INT TERM HUP; do
        rm -f hanging
        env --default-signal "${KERNELS[@]}" a.cu &
        until [ -s hanging ]; do sleep 0.05; done
        kill -"$signal" $!
        status=0
        wait $! || status=$?
        equal "$(kill -l "$status")" "$signal"
        nothing_is_left
        diff -r before out
    done
}

test_progress_only_on_a_terminal() {
    need script
    fake
    touch b.cu
    TERM=xterm script -qec "$(printf '%q ' "${KERNELS[@]}" a.cu b.cu -j1)" /dev/null >screen
    has screen '[1/2] a.cu' '[2/2] b.cu'
    equal "$("${KERNELS[@]}" a.cu b.cu -DAGAIN 2>&1)" ''
}

# host_compiler OPTION...: prints what a CMake project with these options gives nvcc as -ccbin.
host_compiler() {
    cmake -S "$CONSUMERS/cmake_kernels" -B build -G Ninja -DCUDA_DYN_TOOLKIT="$SMALL_TOOLKIT" "$@" >log
    ninja -C build -t commands scale_generate | { grep -oP -- '-ccbin=\K[^" ]+' || true; }
}

test_cmake_names_the_host_compiler() {
    need cmake ninja
    installed
    small_toolkit
    unset CUDAHOSTCXX
    equal "$(host_compiler)" ''
    equal "$(host_compiler -DCMAKE_CUDA_HOST_COMPILER=g++-9)" g++-9
    equal "$(CUDAHOSTCXX=c++ host_compiler -UCUDA_DYN_CUDAHOSTCXX)" "$(command -v c++)"
    equal "$(host_compiler)" "$(command -v c++)"
    equal "$(host_compiler -DCMAKE_CUDA_FLAGS='-w --compiler-bindir g++-8')" g++-8
}
