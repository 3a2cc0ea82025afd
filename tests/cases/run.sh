# shellcheck shell=bash
# `cuda-dyn run`, one link at a time. Direct linking is the oracle. switching.sh has whole builds.
# shellcheck source=tests/consumers/lib.sh
. "$ROOT/tests/consumers/lib.sh"

switched() { "$CUDA_DYN" run -- "$@"; }

# fake_runtime FOLDER MAJOR: one that tells the version MAJOR * 1000 + 777.
fake_runtime() {
    mkdir -p "$1"
    cc -shared -fPIC -xc - "-Wl,-soname,libcudart.so.$2" -o "$1/libcudart.so.$2" <<<"
        int cudaRuntimeGetVersion(int *version) { *version = ${2}777; return 0; }
        int cudaGetLastError(void) { return 0; }
        int cudaFromTheFuture(void) { return 0; }"
    ln -s "libcudart.so.$2" "$1/libcudart.so"
}

# Makes version.o, which calls the runtime, and main.o, which prints what that gave. Sets RUNTIME to
# the flags that link a runtime of version 13777, and has the toolkit found by the usual search.
set_scene() {
    export CUDA_HOME=$TOOLKIT
    fake_runtime rt 13
    RUNTIME=(-Lrt -lcudart "-Wl,-rpath,$PWD/rt")
    cc -fPIC -c -xc - -o version.o <<<'int cudaRuntimeGetVersion(int *);
        int version(void) { int v = 0; cudaRuntimeGetVersion(&v); return v; }'
    cc -c -xc - -o main.o <<<'int printf(const char *, ...), version(void);
        int main(void) { printf("%d\n", version()); }'
}

# is_lazy PROGRAM: it gets the fake runtime, and starts without it.
is_lazy() {
    "$CUDA_DYN" check "$1" >checked
    equal "$("$1")" 13777
    equal "$(CUDA_DYN_CUDART_LIBRARY=/absent "$1")" 0
}

test_each_compiler_and_linker() {
    need clang ld.gold ld.lld ld.mold
    set_scene
    local compiler linker
    for compiler in gcc clang; do
        for linker in bfd gold lld mold; do
            switched $compiler -fuse-ld=$linker main.o version.o "${RUNTIME[@]}" -o app >printed 2>said
            is_lazy ./app
            equal "$(cat printed said)" $'cuda-dyn: switched app\ncuda-dyn: now lazy: libcudart.so.13'
        done
    done
    readelf -p .comment app | has /dev/stdin mold
    switched gcc -flto -no-pie -O2 -xc <(echo 'int cudaGetLastError(void); int f(void) { return cudaGetLastError(); }') \
        -xnone main.o version.o "${RUNTIME[@]}"
    is_lazy ./a.out
}

test_link_without_cuda_is_left_alone() {
    echo 'int main(void) { return 0; }' >plain.c
    cc plain.c -Wl,--print-map -o direct >/dev/null
    XDG_CACHE_HOME=$PWD/cache switched cc plain.c -Wl,--print-map -o app >map 2>said
    cmp direct app
    has map "Memory Configuration"
    has said "nothing was linked with CUDA"
    [ ! -e cache ] || fail "a loader was built"
    equal "$(switched cc -Wl,--version 2>/dev/null)" "$(cc -Wl,--version 2>/dev/null)"
    switched cc plain.c -o /dev/null
    switched true 2>said
    has said "nothing was linked." "clean it"
    # A build may remember the stand-in as its linker, and call it later.
    equal "$("$(switched cc -print-prog-name=ld 2>/dev/null)" --version)" "$(ld --version)"
}

test_status_and_signals_are_the_commands() {
    local status=0
    mkdir tmp
    export TMPDIR=$PWD/tmp
    switched sh -c 'exit 7' || status=$?
    equal $status 7
    # shellcheck disable=SC2016
    switched sh -c 'trap "exit 9" TERM; kill $PPID; for i in 1 2 3 4 5 6 7 8 9; do sleep 0.5; done' || status=$?
    equal $status 9
    # shellcheck disable=SC2016
    switched sh -c 'kill -HUP $$' || status=$?
    equal $status 129
    refuses "cannot run absent" switched absent
    refuses "run needs '--'" "$CUDA_DYN" run make -j2
    refuses "Did you mean 'cudnn'" "$CUDA_DYN" run --require cudnnn -- true
    refuses "is not a CUDA toolkit" "$CUDA_DYN" run --toolkit tmp -- true
    equal "$(ls tmp)" ""
}

test_order_of_libraries_and_weak_references() {
    set_scene
    ar rcs libhelpers.a version.o
    switched cc -shared -Wl,--no-as-needed "${RUNTIME[@]}" -L. -u version -lhelpers -o libplugin.so
    cc main.o ./libplugin.so -o app
    is_lazy ./app

    switched cc -xc - -Wl,--no-as-needed "${RUNTIME[@]}" -o weak <<<'
        __attribute__((weak)) int cudaGetLastError(void), cudaMalloc(void **, long);
        int main(void) { return !cudaGetLastError || cudaMalloc; }'
    needs_no_cuda weak
    ./weak

    # The project's own definition wins, from an archive or from an earlier shared library.
    cc -fPIC -c -xc - -o own.o <<<'int cudaRuntimeGetVersion(int *v) { return *v = 5, 0; }'
    ar rcs libown.a own.o
    cc -shared own.o -o libmock.so
    local own
    for own in libown.a ./libmock.so; do
        switched cc -fuse-ld=gold -u cudaGetLastError main.o version.o $own -Wl,--no-as-needed "${RUNTIME[@]}" -o app
        needs_no_cuda app
        equal "$(CUDA_DYN_CUDART_LIBRARY=/absent ./app)" 5
    done
}

test_linker_that_is_named_by_its_path() {
    need clang ld.gold ld.lld
    set_scene
    local flag
    for flag in {--ld-path,-fuse-ld}="$(command -v ld.gold)" --ld-path=ld.gold; do
        switched clang -Werror "$flag" main.o version.o "${RUNTIME[@]}" -o app
        is_lazy ./app
        has app .note.gnu.gold-version
    done
    switched clang --ld-path="$(command -v ld.lld)" main.o version.o "${RUNTIME[@]}" -o app 2>said
    is_lazy ./app
    readelf -p .comment app | has /dev/stdin LLD
    equal "$(wc -l <said)" 2
}

test_definitions_ahead_of_the_library_still_win() {
    need ld.gold ld.lld ld.mold
    set_scene
    cc -D_GNU_SOURCE -fPIC -c -xc - -o tool.o <<<'#include <dlfcn.h>
        int cudaRuntimeGetVersion(int *v) {
            int (*next)(int *) = dlsym(RTLD_NEXT, "cudaRuntimeGetVersion");
            return next(v), ++*v, 0;
        }'
    cc -c -xc - -o other.o <<<'int cudaGetLastError(void); int other(void) { return cudaGetLastError(); }'
    cc -shared tool.o -o libtool.so
    switched cc main.o version.o other.o tool.o "${RUNTIME[@]}" -o app 2>said
    has said "kept libcudart.so.13, as the program defines cudaRuntimeGetVersion"
    equal "$(./app)" 13778

    switched cc -shared version.o "${RUNTIME[@]}" -o libtested.so
    cc -c -xc - -o mock.o <<<'int cudaRuntimeGetVersion(int *v) { return *v = 5, 0; }'
    local linker
    for linker in bfd gold lld mold; do
        switched cc -fuse-ld=$linker main.o mock.o ./libtested.so -o app
        [ $linker = mold ] || equal "$(./app)" 5 # its output has the mock as a local symbol
        switched cc -fuse-ld=$linker main.o version.o other.o "-Wl,--as-needed,-rpath,$PWD" -L. -ltool "${RUNTIME[@]}" -o app
        "$CUDA_DYN" check app
        equal "$(readelf -d app | grep -o '\[.*tool.*')" '[libtool.so]'
        equal "$(./app)" 13778
        switched cc -fuse-ld=$linker main.o version.o other.o -Wl,--as-needed ./libtool.so "${RUNTIME[@]}" -o app
        equal "$(./app)" 13778
    done
}

test_run_path_of_a_program_that_only_its_library_calls_for() {
    set_scene
    switched cc -shared version.o -Lrt -lcudart -o libcaller.so
    switched cc main.o ./libcaller.so -Wl,--no-as-needed,--enable-new-dtags "${RUNTIME[@]}" -o app
    is_lazy ./app
}

test_library_that_relies_on_another_modules_cuda() {
    need ld.lld
    set_scene
    cc -shared version.o -o libcareless.so
    local linker
    for linker in bfd lld; do
        switched cc -fuse-ld=$linker main.o ./libcareless.so -Wl,--no-as-needed "${RUNTIME[@]}" -o app
        is_lazy ./app
    done

    # It links only a neighbour, which brought the runtime in until it was switched.
    switched cc -shared -fPIC -xc - "${RUNTIME[@]}" -o libcore.so <<<'int cudaGetLastError(void);
        int core(void) { return cudaGetLastError(); }'
    switched cc -shared version.o -Wl,--no-as-needed ./libcore.so "-Wl,-rpath,$PWD/rt" -o libextension.so
    cc main.o ./libextension.so -o app
    is_lazy ./app

    switched cc main.o -Wl,--no-as-needed ./libcore.so ./libcareless.so "-Wl,-rpath,$PWD/rt" -o app
    is_lazy ./app
    cc -shared -fPIC -xc - -o libbroken.so <<<'void absent(void); void f(void) { absent(); }'
    refuses absent switched cc main.o -Wl,--no-as-needed ./lib{core,careless,broken}.so -o app
    [ ! -e app ] || fail "a link that allowed undefined symbols was left"

    echo '{ local: *; };' >hide.map
    switched cc -shared -Wl,--no-as-needed,--version-script=hide.map ./libcareless.so "${RUNTIME[@]}" -o libhiding.so 2>said
    has said "kept libcudart.so.13, as a library expects cudaRuntimeGetVersion"
    cc main.o -Wl,--no-as-needed ./libcareless.so ./libhiding.so -Wl,--allow-shlib-undefined -o app
    equal "$(./app)" 13777
}

test_what_stays_is_named_with_its_reason() {
    set_scene
    mkdir vendor
    cc -shared version.o -Lrt -lcudart -Wl,-soname,libinner.so -o vendor/libinner.so
    # shellcheck disable=SC2016
    cc -shared -xc /dev/null -Wl,--no-as-needed,-rpath,'$ORIGIN' -Lvendor -linner -o vendor/libouter.so
    switched cc main.o version.o -Wl,--no-as-needed vendor/libouter.so "${RUNTIME[@]}" -o app 2>said
    has said "in app: kept libcudart.so.13, as libinner.so needs it"
    equal "$(./app)" 13777

    switched cc -xc - "${RUNTIME[@]}" -o app 2>said <<<'int cudaFromTheFuture(void);
        int main(void) { return cudaFromTheFuture(); }'
    has said "there is no stub for cudaFromTheFuture"
    ./app

    switched cc -shared -nostdlib version.o "${RUNTIME[@]}" -o libbare.so 2>said
    has said "the loader needs the C library"
    cc main.o ./libbare.so -o app
    equal "$(./app)" 13777

    switched cc main.o version.o "${RUNTIME[@]}" -o _cgo_.o
    refuses libcudart.so.13 "$CUDA_DYN" check _cgo_.o

    "$CUDA_DYN" run --libs cublas -- cc main.o version.o "${RUNTIME[@]}" -o app 2>said
    has said "--libs does not name it"

    cc -shared -xc /dev/null -Wl,-soname,libnvinfer.so.10 -o libnvinfer.so
    switched cc main.o version.o -Wl,--no-as-needed ./libnvinfer.so "${RUNTIME[@]}" -o app 2>said
    has said "now lazy: libcudart.so.13" "kept libnvinfer.so.10" --describe
}

test_static_runtime_stays_beside_lazy_libraries() {
    need_library libcudart_static.a libcublas.so
    set_scene
    local link=(cc main.o version.o -u cublasGetProperty -Xlinker --no-as-needed "-L$TOOLKIT_LIB" -lcublas -lcudart_static -o app)
    switched "${link[@]}" 2>said
    has said "now lazy: libcublas.so.13" "kept the static runtime"
    equal "$(CUDA_DYN_CUDART_LIBRARY=/absent ./app)" 13000
    "$CUDA_DYN" check app >checked
    has checked "has the static runtime"
    "$CUDA_DYN" check "$CUDA_DYN" >checked
    lacks checked "static runtime"
    "$CUDA_DYN" run --require all -- cc main.o version.o "-L$TOOLKIT_LIB" -lcudart_static -o app 2>said
    has said "--require cannot answer"
}

test_stubs_are_of_the_version_that_was_linked() {
    set_scene
    local twelve
    twelve=$(echo "$(other_toolkit 12.9)"/targets/*/lib)
    switched cc main.o version.o "$twelve/libcudart.so.12" "-Wl,-rpath,$twelve" -o app
    "$CUDA_DYN" check app >checked
    has checked libcudart.so.12
    equal "$(./app)" 12090

    fake_runtime rt14 14
    refuses "links libcudart.so.14, and no cuda_runtime.h of that version" switched cc main.o version.o -Lrt14 -lcudart -o app
    has refusal "Install its headers"
    [ ! -e app ] || fail "an output that make would take for current was left"
    refuses "no cuda_runtime.h of that version" "$CUDA_DYN" run --toolkit "$(other_toolkit 12.9)" -- cc main.o version.o "${RUNTIME[@]}"
}

# The toolkit has a cuDNN header that cannot be read, and NCCL lies apart.
test_library_from_its_own_prefix_beside_a_broken_one() {
    small_toolkit
    echo '#include <absent.h>' >"$SMALL_TOOLKIT/include/cudnn.h"
    mkdir -p "own nccl"/{include,lib}
    printf '%s\n' '#define NCCL_MAJOR 2' 'typedef enum { ncclSuccess, ncclUnhandledCudaError, ncclSystemError, ncclInternalError,' \
        'ncclInvalidArgument, ncclInvalidUsage, ncclRemoteError, ncclInProgress } ncclResult_t;' \
        'ncclResult_t ncclGetVersion(int *version);' >"own nccl/include/nccl.h"
    cc -shared -fPIC -xc - -Wl,-soname,libnccl.so.2 -o "own nccl/lib/libnccl.so.2" <<<'int ncclGetVersion(int *v) { return *v = 22777, 0; }'
    CUDA_HOME=$SMALL_TOOLKIT switched cc -xc - -xnone "own nccl/lib/libnccl.so.2" "-Wl,-rpath,$PWD/own nccl/lib" -o app <<<'
        int ncclGetVersion(int *); int main(void) { int v = 0; ncclGetVersion(&v); return v != 22777; }'
    "$CUDA_DYN" check app
    ./app
}

test_one_loader_is_built_under_parallel_links_and_again_when_a_header_changes() {
    small_toolkit
    export XDG_CACHE_HOME=$PWD/cache CUDA_HOME=$SMALL_TOOLKIT
    cc -shared -fPIC "$CONSUMERS/driver.c" -Wl,-soname,libcuda.so.1 -o libcuda.so
    cc -c -xc - -o main.o <<<'int cuDriverGetVersion(int *); int main(void) { int v; return cuDriverGetVersion(&v) != 0; }'
    # shellcheck disable=SC2016
    printf 'all: 1 2 3 4 5\n1 2 3 4 5:\n\t$(if $(filter 1 2,$@),g++,gcc) main.o -L. -lcuda -o $@\n' >Makefile
    CFLAGS=--no-such-flag switched make -j5
    needs_no_cuda 1 2 3 4 5
    equal "$(find cache -maxdepth 3 -name libcuda.a | wc -l)" 1
    rm 1
    touch before
    switched make
    equal "$(find cache -type f -newer before)" ""
    rm 1
    sed -i 's/^CUresult CUDAAPI cuDriverGetVersion(.*//' "$SMALL_TOOLKIT/include/cuda.h"
    switched make 2>said
    has said "there is no stub for cuDriverGetVersion"
}

test_failed_or_interrupted_switch_leaves_no_output() {
    set_scene
    mkdir slow
    # shellcheck disable=SC2016
    printf '#!/bin/sh\n%s\n' '/usr/bin/ld "$@" || exit
        case "$*" in *whole-archive*) [ -z "${SIGNAL-}" ] || kill -"$SIGNAL" $PPID; [ -n "${SIGNAL-}" ] || exit 1; exec sleep 9 ;; esac' >slow/ld
    chmod +x slow/ld
    local signal
    for signal in "" TERM; do
        if SIGNAL=$signal COMPILER_PATH=$PWD/slow switched gcc main.o version.o "${RUNTIME[@]}" -o app; then fail "it succeeded"; fi
        [ ! -e app ] || fail "app was left after '$signal'"
    done
}

test_options_reach_the_loader() {
    need_header zlib.h
    set_scene
    "$CUDA_DYN" run --libs cudart --prefix mine --cflags -DMINE_DYN_PORTABLE -- cc main.o version.o "${RUNTIME[@]}" -o app
    equal "$(CUDA_DYN_CUDART_LIBRARY=/absent ./app)" 13777
    equal "$(MINE_DYN_CUDART_LIBRARY=/absent ./app)" 0

    cp "$ROOT/examples/descriptions/zlib.ini" .
    mkdir inner
    echo '#include <zlib.h>
        int main(void) { return adler32(1, (const Bytef *)"a", 1) != 0x620062; }' >inner/z.c
    "$CUDA_DYN" run --libs cuda --describe zlib.ini -- env -C inner cc z.c -lz -o z
    "$CUDA_DYN" check --describe zlib.ini inner/z
    inner/z
}

test_dependency_file_names_no_temporary_file() {
    set_scene
    switched cc main.o version.o "${RUNTIME[@]}" -Wl,--dependency-file=app.d -o app
    has app.d libcudart.so
    lacks app.d /proc/
}

test_cross_compilers() {
    slow
    need clang aarch64-linux-gnu-gcc qemu-aarch64 x86_64-w64-mingw32-gcc x86_64-w64-mingw32-dlltool
    small_toolkit
    export CUDA_HOME=$SMALL_TOOLKIT
    local compiler source=("$CONSUMERS/plugin.c" "$CONSUMERS/plugin_host.c" "-I$SMALL_TOOLKIT/include")
    aarch64-linux-gnu-gcc -shared -fPIC "$CONSUMERS/driver.c" -Wl,-soname,libcuda.so.1 -o libcuda.so
    for compiler in aarch64-linux-gnu-gcc "clang --target=aarch64-linux-gnu"; do
        # shellcheck disable=SC2086
        "$CUDA_DYN" run --libs cuda -- $compiler "${source[@]}" -L. -lcuda -o app
        "$CUDA_DYN" check app
        equal "$(CUDA_DYN_CUDA_LIBRARY=$PWD/libcuda.so qemu-aarch64 -L /usr/aarch64-linux-gnu app)" "plugin: driver 13042"
    done

    printf 'LIBRARY nvcuda.dll\nEXPORTS\ncuDriverGetVersion\n' >cuda.def
    x86_64-w64-mingw32-dlltool -d cuda.def -l libcuda.dll.a
    x86_64-w64-mingw32-gcc "${source[@]}" -L. -lcuda -o direct.exe
    refuses "direct.exe -> nvcuda.dll" "$CUDA_DYN" check direct.exe
    "$CUDA_DYN" run --libs cuda -- x86_64-w64-mingw32-gcc "${source[@]}" -L. -lcuda -o app.exe 2>said
    has said "now lazy: nvcuda.dll"
    x86_64-w64-mingw32-objdump -p app.exe >imports
    lacks imports "DLL Name: nvcuda"
    "$CUDA_DYN" check app.exe
}
