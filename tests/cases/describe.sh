# shellcheck shell=bash
# --describe and --prefix.

FIXTURES=$ROOT/tests/generator/fixtures

test_only_the_public_names_are_reserved() {
    local name
    echo 'int own_run(void);' >own.h
    echo 'int main(void) { return own_run() != 7; }' >app.c
    for name in home slots call api; do
        printf '[library]\nname = %s\nheaders = own.h\n[status]\ntype = int\nmissing-library = 7\n' "$name" >own.ini
        printf '[linux]\nfile = libown.so\n' >>own.ini
        [ "$name" != api ] || break
        generate own.h --describe own.ini
        cc -Wall -Werror -I. -c cuda_dyn.c
        cc -Wall -Werror -I. -include cuda_dyn.h app.c cuda_dyn.o -o app
        ./app
    done
    refuses 'the loader uses CUDA_DYN_API' generate own.h --describe own.ini
}

test_library_that_builds_on_cuda_need_not_parse_as_cxx() {
    describe_library own
    local lines
    for lines in '#include <cudnn.h>\nint own_run(cudnnHandle_t);' \
        '#include <cuda_fp16.h>\nint own_run(__half_raw *);' \
        '#ifdef __cplusplus\n#include <vector>\n#endif\nint own_run(int class);'; do
        printf '#include <cuda_runtime.h>\n%b\n' "$lines" >own.h
        generate own.h --describe own.ini
        has cuda_dyn.c ' own_run,' ' cudaMemcpy_ptds,'
    done
    cat >own.h <<'END'
#include <cuComplex.h>
#include <cudnn.h>
static inline cuComplex own_one(void) { return make_cuComplex(1, 0); }
#ifdef __cplusplus
extern "C" int own_cxx_only(cudnnHandle_t);
#endif
END
    generate own.h --describe own.ini
    has cuda_dyn.c ' own_cxx_only,'
}

test_zlib_and_sqlite_share_a_program() {
    cc -fsyntax-only -include zlib.h -include sqlite3.h -xc /dev/null || skip 'zlib or SQLite headers are not installed'
    local flags name
    for flags in : --standalone: :-DSQLITE_DYN_PORTABLE; do
        for name in zlib sqlite; do
            # shellcheck disable=SC2086
            "$CUDA_DYN" generate --describe "$ROOT/examples/descriptions/$name.ini" --prefix "$name" ${flags%:*} 2>notes
        done
        has notes 'variadic' sqlite3_mprintf
        # shellcheck disable=SC2086
        cc -Wall -Wextra -Werror -I. ${flags#*:} "$ROOT/tests/generator/zlib_and_sqlite.c" zlib_dyn.c sqlite_dyn.c -o both
        readelf -d both >dynamic
        lacks dynamic libz libsqlite
        ./both >output 2>&1
        has output 'failed: Z_DATA_ERROR (-3): data error' 'failed: SQLITE_ERROR (1): SQL logic error' \
            'zlib: loaded, version 1.' 'sqlite: loaded, version 3.'
        [ "$flags" != --standalone: ] || { cc -M zlib_dyn.h sqlite_dyn.h >used && lacks used zlib.h zconf.h sqlite3.h; }
    done
    ZLIB_DYN_ZLIB_LIBRARY=/absent ./both >output 2>&1
    has output 'zlib: cannot load zlib (libz.so.1)' 'Install zlib' ZLIB_DYN_ZLIB_LIBRARY 'sqlite: loaded'
}

test_awkward_functions_work() {
    cc -shared -fPIC -w "$FIXTURES/odd.c" -o libodd.so.3
    cat >use.c <<'END'
#include "cuda_dyn.h"
static int format(char *buffer, const char *text, ...) {
    va_list arguments;
    va_start(arguments, text);
    int count = odd_vprint(buffer, text, arguments);
    va_end(arguments);
    return count;
}
int main(void) {
    char buffer[32];
    format(buffer, "%d|%.1f", 4, 0.5);
    odd_point point = odd_mirror((odd_point){3, 4});
    odd_print(stdout, "%s %g %g %d %d %d\n", buffer, point.x, odd_length(point), odd_labelled(1),
              odd_start("x"), CUDA_DYN_HAS(odd_labelled));
#ifdef ODD_EMPTY /* not in a standalone header */
    if (odd_old(20, 22) != 42)
        puts("odd_old lost its arguments");
#endif
}
END
    local flags
    for flags in : --standalone:-DCUDA_DYN_PORTABLE :-DCUDA_DYN_TRACE; do
        # shellcheck disable=SC2086
        "$CUDA_DYN" generate --describe "$FIXTURES/odd.ini" "$FIXTURES/odd.h" ${flags%:*} 2>/dev/null
        # shellcheck disable=SC2086
        cc -Wall -Wextra -Werror -I"$FIXTURES" ${flags#*:} use.c cuda_dyn.c -lm -o use
        equal "$(CUDA_DYN_PATH=$PWD ./use 2>/dev/null)" '4|0.5 4 5 2 0 1'
    done
}

# mistaken SED-SCRIPT TEXT...: the changed description is refused with each text.
mistaken() {
    sed "$1" "$FIXTURES/odd.ini" >wrong.ini
    shift
    refuses wrong.ini "$CUDA_DYN" generate --describe wrong.ini -I "$FIXTURES"
    has refusal "$@"
    [ ! -e cuda_dyn.h ]
}

test_mistakes_name_the_file_the_key_and_the_fix() {
    mistaken 's/^headers/header/' 'wrong.ini:3: error: [library] header' "Did you mean 'headers'?"
    mistaken 's/^\[linux\]/[linuks]/' "Did you mean 'linux'?"
    mistaken '2p' 'wrong.ini:3: error: [library] name: given twice'
    mistaken '/^name/d' '[library] name: is missing. Add a line'
    mistaken 's/^name = odd/name = Odd Lib/' '[library] name' lower-case
    mistaken 's/^name = odd/name = trace/' '[library] name' 'Choose another'
    mistaken 's/ODD_ABSENT/ODD_ABSNT/' '[status] missing-library' "Did you mean 'ODD_ABSENT'?"
    mistaken 's/ODD_ABSENT/ODD_OK/' '[status] missing-library' 'counts as success'
    mistaken 's/= odd_status/= odd_point/' '[status] type' 'Name an enum'
    mistaken 's/{major}/{minor}/' '[linux] file' 'Write {major}'
    mistaken '/^version/d' '[linux] file' '[library] version'
    mistaken 's|= libodd|= /opt/libodd|' '[linux] file' "name alone"
    mistaken 's/= libodd.*/= -lodd/' '[linux] file' "shared library's file"
    mistaken 's/= libodd.*/= libodd.a/' '[linux] file' "shared library's file"
    mistaken '2a version-call = odd_old output' '[library] version-call' 'the one that fits'
    mistaken '2a needs = nothing' '[library] needs' "'nothing'"
    mistaken '/^type/a except = odd_a odd_b' '[status] except' 'put commas'
    mistaken 's/= odd$/=\xc2\xa0odd/' 'wrong.ini:2: error:' 'no-break space'
    mistaken 's/{major}/3 libodd.so/' '[linux] file' "one file's name"
    mistaken 's/odd.h/odd.h stdio.h/' '[library] headers' commas
    mistaken 's/ODD_ABSENT/ODD_OK, &/' '[status] missing-library' 'one constant'
    mistaken '/^type/a success = ODD_OK ODD_ABSENT' '[status] success' 'one constant'
    mistaken '2a version-call = odd_old number please' '[library] version-call' 'FUNCTION FORM'
    mistaken '2a NAME = other' '[library] name: given twice'
    mistaken '2a format = 2' '[library] format' 'Upgrade cuda-dyn'
    mistaken '2a nonsense' 'wrong.ini:3: error:' 'key = value'
    mistaken '/^type/a text-functions = odd_mirror' '[status] text-functions' 'no known form'
}

test_description_as_people_save_it() {
    "$CUDA_DYN" generate --describe "$FIXTURES/odd.ini" -I "$FIXTURES" -o clean 2>/dev/null
    mkdir 'mes données'
    { printf '\xef\xbb\xbf# é\r\n'; sed 's/ = /\t=  /; s/$/ \r/' "$FIXTURES/odd.ini"; } >'mes données/odd.ini'
    { printf '\xef\xbb\xbf'; sed 's/$/\r/' "$FIXTURES/odd.h"; } >'mes données/odd.h'
    "$CUDA_DYN" generate --describe 'mes données/odd.ini' -I 'mes données' -o saved 2>/dev/null
    diff -r clean saved
    "$CUDA_DYN" generate --standalone --describe "$FIXTURES/odd.ini" -I "$FIXTURES" -o clean 2>/dev/null
    "$CUDA_DYN" generate --standalone --describe 'mes données/odd.ini' -I 'mes données' -o saved 2>/dev/null
    diff -r clean saved
}

test_case_and_comments_do_not_change_a_description() {
    local lines='title = Odd; see #12\nprelude = #include <stddef.h>\ninclude-first = stdio.h ; math.h' comment
    sed "2a $lines" "$FIXTURES/odd.ini" >clean.ini
    "$CUDA_DYN" generate --describe clean.ini -I "$FIXTURES" -o clean 2>/dev/null
    has clean/cuda_dyn.c 'Odd; see #12'
    for comment in '/^prelude/I! s/.$/& # a remark, of mine/' '/^(prelude|title)/I! s/.$/&\t; my own/' '1i ; mine' \
        '/^(prelude|title)/I! s|^[a-zA-Z-]+ =.*|& // mine|'; do
        sed -E 's/^\[.*/\U&/; s/^[a-z-]+ =/\u&/' clean.ini | sed -E "$comment" >typed.ini
        "$CUDA_DYN" generate --describe typed.ini -I "$FIXTURES" -o typed 2>/dev/null
        diff -r clean typed
    done
}

test_users_text_stays_text() {
    # shellcheck disable=SC2016
    local text='Run "C:\new\%s" */ ??/ $(x) é @name@'
    { sed '2q' "$FIXTURES/odd.ini"; echo "install = $text"; echo "title = $text"; sed '1,2d' "$FIXTURES/odd.ini"; } |
        sed 's/^file = lib/file = %n /' >odd.ini
    "$CUDA_DYN" generate --standalone --describe odd.ini -I "$FIXTURES" 2>/dev/null
    echo '#include "cuda_dyn.h"
        int main(void) { return puts(cuda_dyn_load_error(CUDA_DYN_ODD)) < 0; }' >use.c
    cc -std=c99 -Wall -Werror use.c cuda_dyn.c -o use
    ./use >output
    equal "$(grep -cF "$text" output)" 2
    has output '%n odd.so.3'
}

test_built_in_descriptions_are_valid_as_a_users() {
    local file arguments=()
    for file in "$ROOT"/gen/libraries/*.ini; do arguments+=(--describe "$file"); done
    generate --libs cuda,cublas -o built-in
    generate --libs cuda,cublas "${arguments[@]}" -o described
    diff -r -I Options: built-in described
}

test_prelude_reaches_the_scan() {
    describe_library own 'version = OWN_MAJOR\nprelude = #define OWN_WIDE\\ntypedef short own_tag;'
    describe_library absent 'prelude = #undef OWN_WIDE'
    cat >own.h <<'END'
#define OWN_MAJOR 1
#ifdef OWN_WIDE
typedef long long own_size;
#else
typedef int own_size;
#endif
own_size own_add(own_size, own_tag);
END
    echo 'long long own_add(long long a, short b) { return a + b; }' | cc -shared -fPIC -xc - -o libown.so
    echo 'int main(void) { return own_add(1LL << 40, 1) - 1 != 1LL << 40; }' >app.c
    echo '#include <own.h>' >mine.h
    local mode
    for mode in --depfile=inputs --standalone; do
        "$CUDA_DYN" generate mine.h --describe own.ini --describe absent.ini -I. "$mode" 2>notes
        cc -Wall -Werror -I. -include cuda_dyn.h -c app.c
        cc -I. -DCUDA_DYN_PORTABLE app.o cuda_dyn.c -o app
        CUDA_DYN_PATH=$PWD ./app
    done
    lacks inputs prelude
}

test_header_that_is_only_cxx() {
    need c++
    describe_library own 'version = OWN_MAJOR\n[status]\ntype = own_status\nmissing-library = OWN_GONE'
    cat >own.h <<'END'
#pragma once
#include <cstddef>
#include <string>
#define OWN_MAJOR 1
enum own_status { OWN_OK, OWN_GONE };
struct own_pair { own_pair(int a = 0) : a(a) {} int a; double b = 2; };
struct own_guard { ~own_guard(); };
inline int own_sum(const std::string &text) { return (int)text.size(); }
namespace wide { typedef long long number; extern "C" number own_twice(number); }
typedef int number;
extern "C" {
own_status own_sum(std::size_t count, bool fast, own_pair pair, number *sum);
void own_keep(own_guard);
}
void own_mangled(int);
END
    cat >own.cpp <<'END'
#include "own.h"
own_status own_sum(std::size_t n, bool fast, own_pair p, int *sum) { return *sum = n + fast + p.a + p.b, OWN_OK; }
long long wide::own_twice(long long n) { return 2 * n; }
END
    cat >app.cpp <<'END'
#include "cuda_dyn.h"
int main() { int sum = 0; return own_sum_checked(10, true, 4, &sum) || sum != 17 || wide::own_twice(1LL << 40) >> 41 != 1; }
END
    c++ -shared -fPIC own.cpp -o libown.so
    "$CUDA_DYN" generate --describe own.ini -I. 2>notes
    has notes 'own_keep is not bound' 'own_mangled is not bound: it has C++ linkage'
    cc -Wall -Werror -I. -DCUDA_DYN_PORTABLE -c cuda_dyn.c
    c++ -Wall -Werror -I. app.cpp cuda_dyn.o -o app
    CUDA_DYN_PATH=$PWD ./app
    refuses 'failed: OWN_GONE (1)' ./app
    refuses 'compile only as C++' "$CUDA_DYN" generate --describe own.ini -I. --standalone
    echo 'own_typo own_bad();' >>own.h
    refuses "unknown type name 'own_typo'" "$CUDA_DYN" generate --describe own.ini -I.
    echo 'bool own_ready(void);' >own.h
    refuses "unknown type name 'bool'" "$CUDA_DYN" generate --describe own.ini -I.
}

test_renames_follow_gnus_rule_for_the_comma_before_no_arguments() {
    describe_library own '[status]\ntype = int\nmissing-library = 7'
    cat >own.h <<'END'
int own_plain(void), own_special(void);
#define OWN_SECOND(first, second, ...) second
#define OWN_PICK(first, ...) OWN_SECOND(first, ## __VA_ARGS__, own_plain, 0)
#define own_default OWN_PICK(0)
#define own_chosen OWN_PICK(0, own_special)
END
    "$CUDA_DYN" generate --describe own.ini -I.
    echo 'int main(void) { return own_default_checked() + own_chosen_checked() != 14; }' >app.c
    cc -Werror -I. -include cuda_dyn.h -c app.c
    cc -I. app.o cuda_dyn.c -o app
    ./app 2>errors
}
