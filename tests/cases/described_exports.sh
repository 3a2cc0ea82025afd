# shellcheck shell=bash
# What a described library's file tells about its headers.

describe_t() {
    describe_library t "${1:-}"
    LIBRARY_PATH=$PWD "$CUDA_DYN" generate --describe t.ini -I. 2>notes || fail "$(cat notes)"
}

test_variable_of_a_dependency_is_bound() {
    echo 'int t_lines = 24;' | cc -shared -fPIC -xc - -o libinner.so
    echo 'extern int t_lines; int t_grow(void) { return ++t_lines; }' | cc -shared -fPIC -xc - -L. -linner -o libt.so
    echo 'extern int t_lines, t_absent; int t_grow(void);' >t.h
    describe_t
    has notes 'which its headers declare: t_absent'
    lacks notes t_lines
    echo 'int main(void) { t_grow(); return t_lines != 25; }' >main.c
    cc -I. -include cuda_dyn.h -c main.c
    cc -I. main.o cuda_dyn.c -o app
    LD_LIBRARY_PATH=$PWD ./app
}

test_export_that_is_declared_only_after_another_header_is_named() {
    echo 'void t_any(void) {} void t_print(void) {} void t_private(void) {}' | cc -shared -fPIC -xc - -o libt.so
    printf 'void t_any(void); /* t_private */\n#ifdef EOF\nvoid t_print(FILE *);\n#endif\n' >t.h
    describe_t
    has notes 'include-first, or with -D: t_print'
    lacks notes t_private
    describe_t 'include-first = stdio.h'
    lacks notes t_print
    has cuda_dyn.c t_print
}

test_verbose_names_the_version_of_the_headers_that_were_read() {
    mkdir other
    printf '#define CUDA_VERSION 12070\n' >other/cuda.h
    echo 'void t_any(void);' >t.h
    describe_t
    CPATH=$PWD/other "$CUDA_DYN" generate --describe t.ini -I. -v 2>notes
    has notes "toolkit: CUDA 12.7, $PWD/other (from -I or CPATH)"
}

test_exports_of_a_header_that_is_not_listed_are_named() {
    echo 'void t_any(void) {} void t_zip(void) {} void t_private(void) {}' | cc -shared -fPIC -xc - -o libt.so
    mkdir codecs
    echo 'void t_any(void);' >t.h
    echo 'void t_zip(void);' >codecs/zip.h
    describe_t
    has notes 'exports t_zip, which get no stub. They are in codecs/zip.h'
    lacks notes t_private
    printf 'void t_%s(void) {}\n' any {1..9} | cc -shared -fPIC -xc - -o libt.so
    describe_t
    has notes 'exports 9 names that its headers do not declare, and only 1 that they do'
}

test_built_in_library_with_a_new_header_gets_a_note() {
    mkdir include lib
    cp "$NVML_INCLUDE/nvml.h" include
    echo 'int nvmlFutureCall(void);' >include/nvml_future.h
    echo 'void nvmlFutureCall(void) {} void nvmlPrivate(void) {}' | cc -shared -fPIC -xc - -o lib/libnvidia-ml.so.1
    generate --libs nvml -I include 2>notes
    has notes 'exports nvmlFutureCall, which get no stub. They are in nvml_future.h'
}

test_nccl_function_that_needs_a_macro_has_a_stub() {
    printf '%s\n' '#define NCCL_H_' '#define NCCL_MAJOR 2' 'typedef enum { ncclSuccess, ncclSystemError, ncclInvalidUsage } ncclResult_t;' \
        'ncclResult_t ncclGetVersion(int *);' '#ifdef NCCL_OS_LINUX' 'void ncclResetDebugInit();' '#else' \
        '#define ncclResetDebugInit()' '#endif' >nccl.h
    generate --libs nccl -I.
    cc -I. -DNCCL_OS_LINUX -include nccl.h -c -xc - -o main.o <<<'int main(void) { ncclResetDebugInit(); }'
    cc -I. main.o cuda_dyn.c -o app
    CUDA_DYN_DISABLE=1 ./app
}

test_neighbours_header_is_left_to_its_library() {
    echo 'int solve_(int n) { return n + 1; }' | cc -shared -fPIC -xc - -o libsolver.so
    echo 'int solve_(int); int t_solve(void) { return solve_(1); } int t_more(void) { return 3; }' |
        cc -shared -fPIC -xc - -L. -lsolver -o libt.so
    echo 'int solve_(int);' >solver.h
    echo 'int t_more(void);' >more.h
    printf '#include "more.h"\n#include "solver.h"\nint t_solve(void);\n' >t.h
    echo 'int main(void) { return t_more() != 0 || solve_(4) != 5; }' >main.c
    describe_t
    has notes 'no stub for solve_, from solver.h, which libt.so does not export'
    lacks notes more.h
    mv cuda_dyn.c with_file.c
    rm libt.so
    local mode
    for mode in --standalone --verbose; do
        "$CUDA_DYN" generate --describe t.ini -I. "$mode" 2>notes
        has notes 'no stub for solve_' 'confirm that these headers are its own: more.h.'
        cc -Werror -I. -include cuda_dyn.h -c main.c
        cc -I. main.o cuda_dyn.c -L. -lsolver -o app
        LD_LIBRARY_PATH=$PWD ./app 2>errors
    done
    cmp cuda_dyn.c with_file.c
    describe_t 'files = solver.h, more.h'
    lacks notes solver.h more.h
    has cuda_dyn.c ' solve_,'
}
