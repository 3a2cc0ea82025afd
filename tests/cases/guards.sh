# shellcheck shell=bash
# Small rules of the generator that no larger test would miss.

test_diff_sees_a_changed_alignment_or_result() {
    mkdir -p a/include b/include
    cat >a/include/cuda.h <<'END'
#define CUDA_VERSION 12000
typedef enum { CUDA_SUCCESS, CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND = 302, CUDA_ERROR_SHARED_OBJECT_INIT_FAILED } CUresult;
struct __attribute__((aligned(16))) map { char bytes[64]; };
CUresult cuMap(struct map *);
int cuCount(void);
END
    sed 's/12000/13000/; s/(16)/(64)/; s/^int /long /' a/include/cuda.h >b/include/cuda.h
    "$CUDA_DYN" diff --libs cuda a b >changes
    has changes 'Changed: 2' 'struct map: alignment is 16 against 64' 'the result is int against long'
}

test_versions_in_folder_names_are_ordered_as_numbers() {
    local version
    for version in 8 10 9; do
        mkdir -p "kit/lib/python3.$version/site-packages/nvidia/cu13/include"
        echo "#define CUDA_VERSION $((13000 + version * 10))" >"$_/cuda.h"
    done
    CUDA_HOME=kit "$CUDA_DYN" doctor >report || true
    has report 13.10
}

describe_mine() {
    echo 'enum status { OK, FAILED }; enum status mine(void);' >mine.h
    describe_library mine "$1"
    "$CUDA_DYN" generate --describe mine.ini -I .
}

test_version_follows_still_opens() {
    describe_mine ''
    mv cuda_dyn.c without.c
    describe_mine 'version-follows = cudart'
    cmp cuda_dyn.c without.c
}

test_optional_names_may_be_absent() {
    local status='[status]\ntype = enum status\nmissing-library = FAILED\ntext-functions = mine_text'
    refuses mine_text describe_mine "$status"
    refuses mine_text describe_mine "optional = other_*\n$status"
    describe_mine "optional = mine_t*\n$status"
    cc -Wall -Werror -I. -fsyntax-only cuda_dyn.c
    refuses mine_version describe_mine 'version-call = mine_version number 1000 10'
    describe_mine 'optional = mine_version\nversion-call = mine_version number 1000 10'
}

test_include_added_to_the_wrapper_binds_its_library() {
    local objects
    objects=$(dirname "$CUDA_DYN")/objects
    [ -d "$objects" ] || skip 'the generator was not built from this checkout'
    # With their times kept, only the embedded files are compiled again.
    mkdir -p copy/build
    cp -a "$ROOT"/{Makefile,wrapper.h,gen,include,src,templates} copy
    cp -a "$objects" "${objects%/*}"/llvm* copy/build
    printf '#  include "curand.h" // spelled as no other line is\n' >>copy/wrapper.h
    make -sC copy CFLAGS=-O0
    CUDA_DYN=copy/build/cuda-dyn generate
    has cuda_dyn.h curandCreateGenerator_checked cuInit_checked
}

test_source_refuses_cublas_headers_of_another_major() {
    generate --libs cudart,cublas
    mkdir older
    find "${CUDA_FLAGS[@]/#-I/}" -follow -maxdepth 1 -name 'cublas*.h' -exec cp {} older \;
    sed -i -E 's/(define CUBLAS_VER_MAJOR) [0-9]+/\1 12/' older/cublas_api.h
    refuses 'CUBLAS_VER_MAJOR is 13' cc -Iolder "${CUDA_FLAGS[@]}" -fsyntax-only cuda_dyn.c
}
