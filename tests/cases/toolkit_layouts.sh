# shellcheck shell=bash
# Toolkits that are split, hidden or partial, and other meanings under --also-toolkit.

# tiny_toolkit INCLUDE_FOLDER VERSION [LINE...]
tiny_toolkit() {
    mkdir -p "$1"
    printf '%s\n' "#define CUDA_VERSION $2" "${@:3}" 'typedef enum { CUDA_SUCCESS,' \
        'CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND = 302, CUDA_ERROR_SHARED_OBJECT_INIT_FAILED } CUresult;' \
        'CUresult cuInit(unsigned);' >"$1/cuda.h"
}

# finds TEXT [OPTION...]: --verbose says TEXT.
finds() {
    "$CUDA_DYN" generate --libs cuda --verbose "${@:2}" 2>notes || fail "$(cat notes)"
    has notes "$1"
}

script() {
    mkdir -p "${1%/*}"
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

# As the real one does, it tells its folder when given --dryrun.
nvcc_in() {
    script "$1/bin/nvcc" "[ \"\$1\" != --dryrun ] || echo '#\$ _HERE_=$PWD/$1/bin' >&2"
    touch "$1/bin/nvcc.profile"
}

test_hpc_sdk() {
    unset CUDA_HOME CUDA_PATH CONDA_PREFIX
    local sdk=$PWD/sdk/25.9 version root
    for version in 12.9 13.0; do
        tiny_toolkit "$sdk/cuda/$version/include" "${version%.*}0${version#*.}0"
        mkdir -p "$sdk"/{math_libs/$version,comm_libs/$version/nccl}/include
    done
    ln -s "$sdk/cuda/12.9" linked
    finds "-I$sdk/math_libs/12.9/include -I$sdk/comm_libs/12.9/nccl/include" --toolkit "$sdk/cuda/12.9"
    lacks notes 13.0/
    finds math_libs/12.9/include --toolkit linked
    for root in "$sdk" "$sdk/cuda" "$sdk/compilers"; do
        finds "$sdk/math_libs/13.0/include" --toolkit "$root"
    done
    ln -s 12.9/include "$sdk/cuda/include" # the SDK's own default
    finds math_libs/12.9/include --toolkit "$sdk/cuda"
    nvcc_in sdk/25.9/cuda/12.9
    script "$sdk/compilers/bin/nvcc" "exec $sdk/cuda/12.9/bin/nvcc \"\$@\""
    PATH=$sdk/compilers/bin:$PATH finds math_libs/12.9/include
    PATH=/nowhere NVHPC_ROOT=$sdk "$CUDA_DYN" generate --libs cuda --verbose 2>notes
    has notes "$sdk/cuda/13.0 (from NVHPC_ROOT)"
}

test_headers_in_include_cuda() {
    tiny_toolkit usr/include/cuda 13000
    finds "-I$PWD/usr/include/cuda" --toolkit usr
    tiny_toolkit kit/include 13000
    mkdir -p kit/include/cuda/std
    finds 'CUDA 13.0' --toolkit kit
    lacks notes include/cuda
}

test_nvcc_behind_a_launcher_or_a_script() {
    unset CUDA_HOME CUDA_PATH
    tiny_toolkit wanted/include 12090
    tiny_toolkit usr/include 13000
    nvcc_in wanted
    script usr/bin/ccache "exec $PWD/wanted/bin/nvcc \"\$@\""
    mkdir -p usr/lib/ccache
    ln -s ../../bin/ccache usr/lib/ccache/nvcc
    PATH=$PWD/usr/lib/ccache:$PWD/wanted/bin:$PATH finds "$PWD/wanted (from nvcc on PATH)"
    cp usr/bin/ccache usr/bin/nvcc
    PATH=$PWD/usr/bin:$PATH finds "$PWD/wanted (from nvcc on PATH)"
    script mute/bin/nvcc 'exit 1'
    CONDA_PREFIX=$PWD/usr PATH=$PWD/mute/bin:$PATH finds 'the nvcc on PATH leads to no CUDA headers'
}

test_real_nvcc_behind_a_script() {
    [ -e "$TOOLKIT/bin/nvcc.profile" ] || skip 'the toolkit has no nvcc'
    unset CUDA_HOME CUDA_PATH
    tiny_toolkit usr/include 12000
    script usr/bin/nvcc "exec '$TOOLKIT/bin/nvcc' \"\$@\""
    PATH=$PWD/usr/bin:$PATH finds '(from nvcc on PATH)'
    lacks notes "$PWD/usr"
}

test_folder_with_one_library() {
    [ -e "$NVML_INCLUDE/nvml.h" ] || skip 'nvml.h is not fetched; run make test'
    mkdir -p lone/include
    cp "$NVML_INCLUDE/nvml.h" lone/include
    echo '#include <nvml.h>' >mine.h
    local way
    for way in '--libs nvml --toolkit lone' '--libs nvml --toolkit lone/include' \
        '--libs all --toolkit lone' 'mine.h --toolkit lone' '--libs nvml'; do
        # shellcheck disable=SC2086
        CUDA_HOME=$PWD/lone "$CUDA_DYN" generate $way --verbose 2>notes
        has notes "-I$PWD/lone/include"
        lacks notes 'CUDA 0.0'
        has cuda_dyn.h nvmlInit_checked
    done
    refuses 'not a CUDA toolkit' "$CUDA_DYN" generate --libs cuda --toolkit lone
}

test_describe_with_libs_binds_both() {
    describe_library mine
    refuses 'cannot find mine.h' generate --libs cuda --describe mine.ini
    echo 'int mine(void);' >mine.h
    generate --libs cuda --describe mine.ini -I .
    has cuda_dyn.c libcuda.so.1 libmine.so
}

test_cpath_is_listed_and_yields_to_a_named_toolkit() {
    tiny_toolkit named/include 13000
    tiny_toolkit module/include 12090
    mkdir more last
    export CPATH=$PWD/module/include:$PWD/absent:$PWD/more C_INCLUDE_PATH=$PWD/last
    finds "include folders: -I$PWD/more -I$PWD/named/include -I$PWD/last" --toolkit named
    has cuda_dyn.h 'CUDA 13.0'
    CUDA_HOME=$PWD/named finds "include folders: -I$PWD/module/include -I$PWD/more -I$PWD/named/include"
    has cuda_dyn.h 'CUDA 12.9'
}

test_another_meaning_is_a_difference() {
    tiny_toolkit a/include 12000 'enum limit { STACK = 1, HEAP };' 'union value { long pad; int cooperative; };' \
        'enum added { ONE, ADDED_MAX };' 'union grown { long all; };' \
        'enum withdrawn { GRID, MULTI_GRID, LATER };' 'enum alias { KEPT, OLD_NAME = KEPT };'
    printf 'CUresult cu%s(%s);\n' Limit 'enum limit' Value 'union value *' \
        Same 'enum added, union grown *, enum withdrawn, enum alias' >>a/include/cuda.h
    mkdir -p b/include
    sed 's/12000/13000/; s/STACK/OTHER/; s/int cooperative/float other/; s/ONE,/ONE, TWO,/
        s/long all;/& int part;/; s/MULTI_GRID/RESERVED_1/; s/OLD_NAME/NEW_NAME/' a/include/cuda.h >b/include/cuda.h
    "$CUDA_DYN" diff --libs cuda a b >changes
    has changes 'Changed: 2' 'enum limit: 1 means STACK against OTHER' 'union value: it holds cooperative against other'
    "$CUDA_DYN" diff --libs cuda b a >changes
    has changes 'Changed: 2'
}
