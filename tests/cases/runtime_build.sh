# shellcheck shell=bash
# How the pair compiles and links, and what it leaves in a program.
# shellcheck source=tests/runtime/harness.sh
. "$ROOT/tests/runtime/harness.sh"

# with_headers: the pair that includes the libraries' own headers.
with_headers() {
    use_pair with-headers
    INCLUDES=(-I "$PAIR" -I "$HERE" -I "$CACHE/toolkit/77/include")
}

standalone() {
    use_pair fakes --standalone
    INCLUDES=(-I "$PAIR")
}

# Each standard meets each kind of stub; the oldest ones are also optimised and pedantic.
quiet_under() {
    need "$1"
    local standard stubs language
    standalone
    for standard in c99 c11 c17 c++11 c++14 c++17 c++20; do
        picky "${standard%??}"
        language=("${AS[@]}" -std="$standard" -pedantic)
        for stubs in -UCUDA_DYN_PORTABLE -DCUDA_DYN_PORTABLE -DCUDA_DYN_TRACE; do
            "$1" "${language[@]}" "$stubs" -fsyntax-only "$PAIR/cuda_dyn.c"
        done
        "$1" "${language[@]}" "${INCLUDES[@]}" -DCUDA_DYN_MUST_USE -fsyntax-only "$HERE/misuse.c"
    done
    with_headers
    for standard in c99 c++20; do
        picky "${standard%??}"
        # nvrtc.h fails -Wundef as C++, and no pragma turns that off before g++ 13.
        "$1" "${AS[@]}" -Wno-undef -std="$standard" "${INCLUDES[@]}" -O2 \
            -D_FORTIFY_SOURCE=2 -DCUDA_DYN_TRACE -c "$PAIR/cuda_dyn.c" "$HERE/misuse.c"
    done
}

test_quiet_under_gcc() { quiet_under gcc; }
test_quiet_under_clang() { quiet_under clang; }

test_quiet_for_windows() {
    need x86_64-w64-mingw32-g++
    with_headers
    x86_64-w64-mingw32-g++ -x c++ -std=c++11 "${PICKY[@]}" "${INCLUDES[@]}" -DCUDA_DYN_TRACE \
        -fsyntax-only "$PAIR/cuda_dyn.c"
    x86_64-w64-mingw32-gcc "${PICKY_C[@]}" "${INCLUDES[@]}" -fsyntax-only "$PAIR/cuda_dyn.c"
    x86_64-w64-mingw32-gcc "${INCLUDES[@]}" -M "$HERE/misuse.c" >headers
    has headers cuda_dyn.h
    lacks headers windows.h
}

# lto_under CC CXX PAIR STUBS
lto_under() {
    need "$1" "$2"
    local flags=(-O2 -flto -fexceptions "${WARNINGS[@]}" "$4")
    [ "$1" != gcc ] || flags+=(-flto-partition=balanced --param lto-min-partition=500 -flto=1)
    "$3"
    "$1" "${flags[@]}" "${INCLUDES[@]}" -c "$PAIR/cuda_dyn.c" "$HERE/calls.c"
    "$1" "${flags[@]}" calls.o cuda_dyn.o -ldl -o calls
    "$2" "${flags[@]}" "${INCLUDES[@]}" "$HERE/cxx_caller.cpp" cuda_dyn.o -ldl -o cxx_caller
    CUDA_DYN_FIX_LIBRARY=$FAKES/libfix.so.77 ./calls
    equal "$(CUDA_DYN_FIX_LIBRARY=$FAKES/libfix.so.77 ./cxx_caller && echo ok)" $'1.5\nok'
}

lto_with() {
    on gcc
    lto_under "$@" with_headers -UCUDA_DYN_PORTABLE
    lto_under "$@" with_headers -DCUDA_DYN_PORTABLE
    lto_under "$@" standalone -DCUDA_DYN_PORTABLE
}

test_lto_under_gcc() { lto_with gcc g++; }
test_lto_under_clang() {
    slow
    lto_with clang clang++
}

test_mistakes_do_not_compile() {
    need gcc clang
    with_headers
    local compiler language
    for compiler in gcc clang; do
        for language in c c++; do
            local command=("$compiler" -x "$language" "${INCLUDES[@]}" -c "$HERE/misuse.c")
            refuses CUDA_DYN_ "${command[@]}" -w -DWRONG_TYPE
            "${command[@]}" -DIGNORED_STATUS -DCUDA_DYN_MUST_USE 2>warnings
            equal "$(grep -c 'Wunused-result' warnings)" 1
        done
    done
}

test_program_holds_no_trace_of_cuda() {
    local stubs
    for stubs in '' -DCUDA_DYN_PORTABLE; do
        on gcc $stubs
        build probe
        readelf -W --dyn-syms "$PROGRAM" | awk '{ print $8 }' >symbols
        has symbols main
        equal "$(grep -E '^(cu|nv|fix)' symbols || true)" ''
        readelf -d "$PROGRAM" >needed
        lacks needed libcu libnv libfix
        readelf -SW "$LOADER" >sections
        lacks sections .init_array .ctors .fini_array
        has sections .note.GNU-stack
    done
    need jq
    objcopy -O binary -j .note.dlopen "$PROGRAM" notes
    equal "$(grep -ao '\[{.*}\]' <(tr '\0' '\n' <notes) | jq -r '.[].soname[]' | xargs)" \
        "$(echo libcuda.so.1 lib{cudart,cublas,cublasLt,cudnn,nvrtc,fix}.so.77)"
}

test_dllimport_callers() {
    local stubs
    for stubs in '' -DCUDA_DYN_PORTABLE; do
        on mingw $stubs
        build_loader
        with_headers
        compile "$HERE/calls.c" calls.o "${INCLUDES[@]}" '-DFIX_API=__declspec(dllimport)'
        has calls.o __imp_fix_many
        PROGRAM=$PWD/calls.exe
        link_program "$PROGRAM" calls.o "$LOADER"
        CUDA_DYN_PATH=$(at "$FAKES") run
    done
}

# unavailable TEXT
unavailable() {
    CUDA_DYN_PATH=$FAKES probe add absolute "$FAKES" load cudart call report
    has out "the CUDA runtime is not available $1" 'version 0, advice 35, has 0'
}

test_other_systems() {
    on gcc -U__linux__ -DCUDA_DYN_TRACE
    build probe
    unavailable 'on this system'
}

static_on() {
    on "$1"
    LDFLAGS=(-static)
    build probe 2>warnings
    unavailable 'in a statically linked program'
}

test_static_glibc() { static_on gcc; }
test_static_musl() { static_on musl; }
