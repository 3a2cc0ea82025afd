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
