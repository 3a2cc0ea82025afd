# shellcheck shell=bash
# cuda-dyn archives. tests/cases/switching.sh has whole projects.
# shellcheck source=tests/consumers/lib.sh
. "$ROOT/tests/consumers/lib.sh"
# shellcheck source=tests/runtime/harness.sh
. "$ROOT/tests/runtime/harness.sh"

# small_archives OPTION...: the driver alone, in `lazy`.
small_archives() {
    [ -n "${SMALL_TOOLKIT:-}" ] || small_toolkit
    "$CUDA_DYN" archives --toolkit "$SMALL_TOOLKIT" -o lazy "$@"
}

# link_app COMPILER OPTION...
link_app() {
    "$@" -Ilazy -I"$SMALL_TOOLKIT/include" "$CONSUMERS/app.c" -Llazy -lcuda -o app
}

# defined_in FILE...: the libraries' own symbols.
defined_in() {
    nm -g --defined-only "$@" | awk 'NF == 3 && $2 != "C" && ($3 !~ /^cuda_?dyn_/ || $3 ~ /_data_/) { print $3 }' | sort -u
}

test_every_stub_of_the_pair_is_in_an_archive() {
    slow
    all_archives
    "$CUDA_DYN" archives --list --toolkit "$TOOLKIT" -I "$NVML_INCLUDE" "${MORE_FLAGS[@]}" | tr '\t' ' ' >list
    generate --libs "$(cut -d' ' -f1 list | paste -sd,)" -I "$NVML_INCLUDE" "${MORE_FLAGS[@]}"
    cc -c cuda_dyn.c
    diff <(defined_in "$LAZY"/*.a) <(defined_in cuda_dyn.o)
    defined_in "$LAZY/libcublas.a" >symbols
    has symbols cublasSgemm_v2
    lacks symbols cublasLt cuInit cuGetErrorString cudaGetErrorString
    has list "cublaslt cublasLt" "nvml nvidia-ml nvml $NVML_INCLUDE/nvml.h"
    equal "$(cut -d' ' -f2 list | sed 's/.*/lib&.a/' | sort)" "$(cd "$LAZY" && printf '%s\n' *.a | sort)"
}

test_a_program_carries_only_what_it_calls() {
    all_archives
    cc -O2 "${CUDA_FLAGS[@]}" "$ROOT/tests/bench/ten_calls.c" -L"$LAZY" -lcublas -lcuda -lcudart -o ten
    lacks ten cublas cudart cuLaunchKernel
    needs_no_cuda ten
    cc -O2 -include "$LAZY/cuda_dyn.h" -DCUDA_DYN_LOADER_ONLY "${CUDA_FLAGS[@]}" "$ROOT/tests/bench/ten_calls.c" \
        -L"$LAZY" -lcuda -o with_header
    lacks with_header libcublas libcudart
    cc -xc - -o empty <<<'int main(void) { return 0; }'
    local gained
    gained=$(size ten empty | awk 'NR > 1 { total[NR] = $1 + $2 } END { print total[2] - total[3] }')
    [ "$gained" -le 42000 ] || fail "ten calls add $gained bytes"
}

test_any_order_of_flags_gives_one_loader() {
    need_library libcudart.so.13
    need ld.gold ld.lld
    all_archives
    cc -c -I"$LAZY" -I"$NVML_INCLUDE" "${MORE_FLAGS[@]}" "${CUDA_FLAGS[@]}" "$CONSUMERS/two_libraries.c"
    local flags
    for flags in "-lcuda -lcudart -lcublas" "-lcublas -lcudart -lcuda" \
        "-lcudnn -lcudart -lcublas -lcudart -lcuda -lcublas -lcuda -fuse-ld=gold" \
        "-lcublas -lcuda -lcublas -lcudart -fuse-ld=lld -Wl,--gc-sections"; do
        # shellcheck disable=SC2086
        cc -L"$LAZY" two_libraries.o -L"$TOOLKIT_LIB" -L"$TOOLKIT_LIB/stubs" $flags -Wl,--fatal-warnings -o app
        needs_no_cuda app
        CUDA_DYN_CUBLAS_LIBRARY=/absent CUDA_DYN_PATH=$TOOLKIT_LIB without_driver ./app >output
        equal "$(xargs <output)" \
            "handled CUDA_ERROR_SHARED_OBJECT_INIT_FAILED handled CUBLAS_STATUS_NOT_INITIALIZED runtime 13"
    done
}

test_a_copied_stub_knows_its_name_and_version() {
    all_archives
    cc -I"$LAZY" -I"$NVML_INCLUDE" "${MORE_FLAGS[@]}" "${CUDA_FLAGS[@]}" -xc - -L"$LAZY" -lcuda -o app <<<'#include "cuda_dyn.h"
        int main(void) { return cuMemAllocAsync_checked(0, 0, 0) != CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND; }'
    sed s/13042/11000/ "$CONSUMERS/driver.c" | cc -shared -fPIC -xc - -o old.so
    CUDA_DYN_CUDA_LIBRARY=$PWD/old.so ./app 2>errors
    has errors "cuMemAllocAsync is missing from" "it came with CUDA 11.2"
}

test_a_shared_library_and_its_program() {
    all_archives
    cc -shared -fPIC "${CUDA_FLAGS[@]}" "$CONSUMERS/plugin.c" -L"$LAZY" -lcuda -Wl,-z,defs -o libplugin.so
    equal "$(nm -D --defined-only libplugin.so | cut -d' ' -f3)" plugin_driver_version
    cc "${CUDA_FLAGS[@]}" -xc - -xnone ./libplugin.so -L"$LAZY" -lcuda -o app <<<'#include <cuda.h>
        int plugin_driver_version(void);
        int main(void) { int v = 0; cuDriverGetVersion(&v); return v != 13042 || plugin_driver_version() != v; }'
    with_driver cc ./app
}

test_flags_reach_the_compiler() {
    slow
    need clang
    CC="gcc -L$PWD/lazy" CFLAGS="-O2 -g -flto -Werror -std=c99" small_archives
    link_app gcc -flto -O2
    app_works ./app
    cp lazy/libcuda.a first.a
    rm -r lazy
    CC="gcc -L$PWD/lazy" CFLAGS="-O2 -g -flto -Werror -std=c99" small_archives
    cmp first.a lazy/libcuda.a

    CC="clang '-Lsome where'" CFLAGS="-Werror -g -fcf-protection" small_archives
    link_app clang
    app_works ./app
    lacks app cuLaunchKernel

    CPPFLAGS=-DCUDA_DYN_TRACE small_archives --only 'cuD*'
    link_app cc
    with_driver cc ./app 2>trace
    has trace "cuDriverGetVersion("
}

# The loader that was compiled with cuda-dyn serves only the compiler that made it.
test_the_loader_is_compiled_for_other_tools() {
    need clang
    local compiler
    for compiler in cc "cc -L$PWD/lazy"; do
        CC=$compiler small_archives --verbose 2>log
        has log cuda_dyn_pattern.c
        lacks log cuda_dyn_core.c
    done
    for compiler in clang "cc -g"; do
        CC=$compiler small_archives --verbose 2>log
        has log cuda_dyn_core.c
    done
}

test_options_of_generate() {
    small_archives --prefix mine --standalone --only cuDriverGetVersion --depfile inputs.d
    has inputs.d lazy/libcuda.a cuda.h
    sed s/cuda_dyn/mine_dyn/ "$CONSUMERS/app.c" | cc -Ilazy -xc - -Llazy -lcuda -o app
    cc -shared -fPIC "$CONSUMERS/driver.c" -o driver.so
    equal "$(MINE_DYN_CUDA_LIBRARY=$PWD/driver.so ./app)" "status 0, driver 13042"
    lacks app cuda_dyn

    "$CUDA_DYN" archives --toolkit "$TOOLKIT" --also-toolkit "$(other_toolkit 12.9)" --libs cudart -o both
    cc "${CUDA_FLAGS[@]}" -xc - -Lboth -lcudart -o app <<<'#include <cuda_runtime_api.h>
        int main(void) { int v = 0; cudaRuntimeGetVersion(&v); return v != 12090; }'
    CUDA_DYN_CUDART_LIBRARY=$(echo "$(other_toolkit 12.9)"/targets/*/lib/libcudart.so.12) ./app

    "$CUDA_DYN" archives --describe "$ROOT/examples/descriptions/zlib.ini" -o zlib
    cc -xc - -Lzlib -lz -o app <<<'#include <zlib.h>
        int main(void) { gzFile f = gzopen("x.gz", "w"); gzprintf(f, "%d", 42); return gzclose(f); }'
    ./app
    equal "$(gzip -dc x.gz)" 42
    readelf -d app >needed
    lacks needed libz
}

test_only_a_change_causes_work() {
    slow
    # shellcheck disable=SC2016
    printf '#!/bin/sh\necho "$1" >>"%s/ran"\nexec "$@"\n' "$PWD" >logged
    chmod +x logged
    export CC="./logged cc" AR="./logged ar"
    does_work() {
        rm -f ran
        small_archives
        has ran cc ar
        rm ran
        small_archives
        small_archives --check
        [ ! -e ran ] || fail "an unchanged run compiled"
    }
    does_work
    echo 'CUresult cuBrandNew(void);' >>"$SMALL_TOOLKIT/include/cuda.h"
    refuses "libcuda.a is out of date" small_archives --check
    does_work
    has lazy/libcuda.a cuBrandNew
    rm lazy/libcuda.a
    does_work
    CFLAGS=-g does_work

    cp "$NVML_INCLUDE/nvml.h" "$SMALL_TOOLKIT/include"
    small_archives
    has lazy/libnvidia-ml.a nvmlInit_v2
}

test_other_files_in_the_folder() {
    small_toolkit
    cp "$NVML_INCLUDE/nvml.h" "$SMALL_TOOLKIT/include"
    mkdir lazy
    echo mine | tee lazy/libcuda.a >lazy/libmine.a
    refuses "libcuda.a was not written by this command" small_archives
    equal "$(echo lazy/*)" "lazy/libcuda.a lazy/libmine.a"
    rm lazy/libcuda.a
    small_archives
    small_archives --libs cuda 2>notes
    has notes "libnvidia-ml.a is from an earlier run"
    equal "$(echo lazy/*)" "lazy/cuda_dyn.h lazy/libcuda.a lazy/libmine.a"
}

test_failures_name_the_cause_and_leave_nothing() {
    small_toolkit
    mkdir tmp
    export TMPDIR=$PWD/tmp
    refuses "needs -o DIR" "$CUDA_DYN" archives
    CC=absent-cc refuses "cannot find the C compiler 'absent-cc'" small_archives
    CC="cc 'open" refuses "CC cannot be split" small_archives
    # shellcheck disable=SC2016
    CC='cc $(touch pwned)' refuses "Check CC and CFLAGS" small_archives
    CC=true refuses "made nothing of" small_archives
    CFLAGS=--no-such-flag refuses "no-such-flag" small_archives
    AR=false refuses "Check AR" small_archives
    printf '#!/bin/sh\nshift\nexec ar rcS "$@"\n' >no-index
    chmod +x no-index
    AR=./no-index refuses "Set AR to that compiler's archiver" small_archives
    refuses "cannot find cublas_v2.h" small_archives --libs cublas
    equal "$(find tmp lazy pwned -mindepth 1 2>/dev/null)" ""
}

test_old_glibc_gets_libdl_if_the_compiler_needs_it() {
    printf '#define _GNU_SOURCE\n#include <features.h>\n#undef __GLIBC_MINOR__\n#define __GLIBC_MINOR__ 17\n' >old.h
    CFLAGS="-include old.h -Wl,--wrap=dlopen" small_archives # so that a link does not find it
    link_app cc -Wl,--trace >inputs
    has inputs libdl
    lacks inputs libpthread
    app_works ./app
    CFLAGS="-include old.h" small_archives # as zig, which finds dlopen unasked and has no -ldl
    [ ! -e lazy/libcuda.so ] || fail "the script stayed"
}

test_aarch64() {
    need aarch64-linux-gnu-gcc qemu-aarch64
    CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar small_archives
    link_app aarch64-linux-gnu-gcc
    lacks app cuLaunchKernel
    equal "$(with_driver aarch64-linux-gnu-gcc qemu-aarch64 -L /usr/aarch64-linux-gnu ./app)" \
        "status 0, driver 13042"
}

test_mingw() {
    slow
    need x86_64-w64-mingw32-gcc wine
    small_toolkit
    cp "$NVML_INCLUDE/nvml.h" "$SMALL_TOOLKIT/include"
    local tools=x86_64-w64-mingw32
    CC=$tools-gcc AR=$tools-ar small_archives --libs cuda,nvml
    equal "$(cd lazy && echo *.a)" "libcuda.a libnvcuda.a libnvidia-ml.a libnvml.a"
    link_app $tools-gcc
    # nvml.h says dllimport.
    $tools-gcc -I"$SMALL_TOOLKIT/include" -xc - -Llazy -lnvml -o nvml.exe <<<'#include <nvml.h>
        int main(void) { return nvmlInit() != NVML_ERROR_LIBRARY_NOT_FOUND; }'
    $tools-gcc -shared -I"$SMALL_TOOLKIT/include" "$CONSUMERS/plugin.c" -Llazy -lcuda -Wl,--fatal-warnings -o plugin.dll
    $tools-objdump -p plugin.dll >exports
    has exports plugin_driver_version
    lacks exports cuDriverGetVersion
    $tools-gcc -shared "$CONSUMERS/driver.c" -o driver.dll
    start_wine
    equal "$(CUDA_DYN_CUDA_LIBRARY="Z:$PWD/driver.dll" wine app.exe | tr -d '\r')" "status 0, driver 13042"
    wine nvml.exe
}
