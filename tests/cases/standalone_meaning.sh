# shellcheck shell=bash
# --standalone on small headers: a program means the same with the restated header as with the original.

# restate [OPTION...]: the header t.h, from standard input, becomes out/cuda_dyn.h. Notes go to `notes`.
restate() {
    cat >t.h
    describe_library t "${KEYS:-}"
    "$CUDA_DYN" generate --standalone --describe t.ini -I. -o out "$@" 2>notes || fail "$(cat notes)"
}

# gives OUTPUT STATEMENTS [FLAG...]: main() of those statements prints that with either header.
gives() {
    local compiler
    printf '#include <stdio.h>\nint main(void) {\n%b\n}\n' "$2" >main.c
    "${ORIGINAL:-cc}" -w -include t.h main.c "${@:3}" -o original
    equal "$(./original)" "$1"
    for compiler in ${COMPILERS:-gcc}; do
        $compiler -Wall -Wextra -Werror -Wno-deprecated-declarations -include out/cuda_dyn.h main.c "${@:3}" -o restated
        equal "$(./restated)" "$1"
    done
}

test_bodies_and_constants_stay_as_they_were_written() {
    echo '7, 8' >t.inc
    restate -DT_OPTION=6 <<'END'
#include <assert.h>
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#define T_LIMIT 0x10
int t_any(void);
__attribute__((deprecated("old"))) static const int T_OLD = 3;
const int T_DEFINED = 5, T_SECOND = T_LIMIT;
static const struct { int a; char b[4]; } T_TABLE[] = {
    {1, "="}, /* a secret */
    {T_OPTION, ";"}};
static const int T_INCLUDED[] = {
#include "t.inc"
};
static int t_counter;
static __thread int t_mine = 2;
static inline bool t_odd(unsigned);
static inline bool t_even(unsigned n) { return n ? t_odd(n - 1) : true; }
static inline bool t_odd(unsigned n) { return n ? t_even(n - 1) : false; }
static inline uint64_t t_fail(void) { // another secret
    assert(t_counter++ < 0);
    errno = EINVAL;
    return UINT64_C(1) << T_LIMIT;
}
END
    has out/cuda_dyn.h 'errno = EINVAL;' 'return UINT64_C(1) << T_LIMIT;'
    lacks out/cuda_dyn.h secret __errno_location
    lacks notes 'not bound'
    gives '3 5 16 6; 1 10 65536' 'printf("%d %d %d %d%s %d %d %d", T_OLD, T_DEFINED, T_SECOND, T_TABLE[1].a,
        T_TABLE[1].b, t_even(4), t_mine + T_INCLUDED[1], (int)t_fail() + t_counter);' -DNDEBUG -DT_OPTION=6
    refuses deprecated cc -Werror -include out/cuda_dyn.h -fsyntax-only main.c
}

test_a_body_sees_the_macros_of_its_own_place() {
    restate --ignore-macro T_IGNORED <<'END'
int t_any(void);
#define T_STEP 1
#define T_IGNORED 100
static inline int t_first(void) { int t_later = T_STEP; return t_later + T_IGNORED; }
#undef T_STEP
#define T_STEP 2
#define t_later 7
#pragma push_macro("T_STEP")
#undef T_STEP
#define T_STEP 3
static inline int t_second(void) { return T_STEP; }
#pragma pop_macro("T_STEP")
#define t_third(x) ((t_third)(x) + 10)
static inline int (t_third)(int x) { return x ? t_third(0) : T_STEP; }
#define T_MAKE T_MAKE_
#define T_MAKE_(prefix, name, values...) static const int prefix##name[] = {values}; \
    static inline int prefix##name##_last(void) { return prefix##name[T_STEP]; }
T_MAKE(, t_list, 4, 5, 6)
#undef T_MAKE_
END
    gives '101 3 22 2 6' 'printf("%d %d %d %d %d", t_first(), t_second(), t_third(1), T_STEP, t_list_last());'
    echo 'int T_IGNORED, T_MAKE_;' | cc -include out/cuda_dyn.h -fsyntax-only -xc -
}

test_macros_that_a_program_could_use_or_test_stay() {
    restate <<'END'
#define T_API __attribute__((visibility("default")))
#define T_CALL
#define T_HAVE_SOUND
#define _T_INNER_VERSION 4
#define T_PACKED __attribute__((packed))
#define T_FIELD 3:1
enum { T_S24 = 24 };
#define T_S24 T_S24
typedef int (T_CALL *t_callback)(void);
T_API int t_open(int);
static inline int t_open2(int flags) { return flags * 2; }
#define t_open(f) (__builtin_constant_p(f) ? t_open2(f) : -1)
#define T_COUNTED(x) __extension__ ({ static int calls; calls += (x) + callers_own; })
#define inline __inline__
END
    gives '24 4 18 5 3 8' '#if defined(T_S24) && defined(T_HAVE_SOUND) && defined(T_CALL)
        int callers_own = 7; struct T_PACKED s { char a; int b; };
        printf("%d %d %d %d %d %d", T_S24, _T_INNER_VERSION, t_open(9), (int)sizeof(struct s), 1 ? T_FIELD, T_COUNTED(1));\n#endif'
    has notes 'macro inline is left out'
    gives 1 'T_API int t_mine(void); printf("1");'
}

test_guards_and_undef_are_found_among_comments() {
    restate <<END
#ifndef T_H /* $(printf 'long %.0s' {1..200}) # */
#define T_H
#define T_GONE 1
#define T_STAYS 2
// plugins/*.so
#/**/undef T_GONE
/*
#undef T_STAYS
*/
struct t_point { int x; };
int t_any(void);
#endif
END
    gives 2 '#ifndef T_GONE\nprintf("%d", T_STAYS);\n#endif'
    cc -I. -include t.h -include out/cuda_dyn.h -fsyntax-only main.c
    cc -I. -include out/cuda_dyn.h -include t.h -fsyntax-only main.c
}

test_a_name_that_other_headers_share_is_no_include_guard() {
    restate <<'END'
#pragma once
#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif
#ifndef SIZE_DEFINED
#define SIZE_DEFINED
struct size { int width; };
#endif
int t_any(struct size);
END
    mv t.h gone.h
    printf '#define TRUE (1)\n#define FALSE (0)\n#define SIZE_DEFINED\nstruct size { int width; };\n' >other.h
    echo 'int (*f)(struct size) = t_any;' | cc -Werror -include other.h -include out/cuda_dyn.h -fsyntax-only -xc -
    echo 'int a[TRUE + FALSE]; struct size s; SIZE_DEFINED' | cc -Werror -include out/cuda_dyn.h -fsyntax-only -xc -
}

test_what_the_c_library_declares_is_not_restated() {
    restate <<'END'
#define _GNU_SOURCE
#include <sched.h>
#include <stdarg.h>
#undef NULL
#define NULL 0
#define UINT32_MAX 0xffffffff
typedef unsigned long long uint64_t;
typedef long interval_t;
int vprintf(const char *, va_list);
uint64_t t_count(interval_t, struct sched_param *);
static inline int t_cpus(void) { return CPU_SETSIZE; }
END
    lacks out/cuda_dyn.h 'long uint64_t' 'define NULL' 'define UINT32_MAX' va_list_tag
    gives 1024 'printf("%d", t_cpus());'
}

test_cxx_gets_its_own_forms() {
    need g++
    restate <<'END'
#ifdef __cplusplus
#define T_RESTRICT __restrict
#define T_CAST(type, x) static_cast<type>(x)
#define T_LANGUAGE 2
#else
#define T_RESTRICT restrict
#define T_CAST(type, x) ((type)(x))
#define T_LANGUAGE 1
typedef enum { false, true } bool;
static inline int *t_ints(void *class) { return class; }
#endif
bool t_any(void);
static inline int t_first(void *any) { int *T_RESTRICT ints = T_CAST(int *, any); return *ints; }
END
    gives '1 4 5' 'int n = 4; printf("%d %d %d", T_LANGUAGE, t_first(&n), *t_ints(&n) + true);'
    echo 'static_assert(T_LANGUAGE == 2 && sizeof t_any() == 1, "");' | g++ -include out/cuda_dyn.h -fsyntax-only -xc++ -
}

test_header_that_no_description_covers_is_restated_or_named() {
    mkdir elsewhere own
    printf '#ifndef CONFIG_H\n#define CONFIG_H\n#define T_VOICES 4\n#endif\n' >elsewhere/config.h
    printf '#define OTHER_FLAG 1\nint other(int);\n' >elsewhere/other.h
    cd own || return
    printf '#include <config.h>\n#include <other.h>\nint t_any(void);\n' | restate -I../elsewhere
    has notes "'files' names them: ../elsewhere/other.h"
    gives 4 '#include <config.h>\nprintf("%d", T_VOICES);' -I../elsewhere
    echo 'int voices = T_VOICES;' | cc -include out/cuda_dyn.h -fsyntax-only -xc -
    KEYS='files = other.h' restate -I../elsewhere <<<"$(cat t.h)"
    has out/cuda_dyn.h '#define OTHER_FLAG'
}

test_subset_keeps_the_macros_of_functions_that_it_lacks() {
    printf 'int t_any(void);\nint t_open_(int);\n#define t_open() t_open_(1)\n' | restate --only t_any
    gives 1 '#ifdef t_open\nprintf("1");\n#endif'
}

test_two_headers_that_restate_the_same_declarations_say_so() {
    printf '#ifndef T_H\n#define T_H\nenum t_mode { T_A };\nint t_any(void);\n#endif\n' | restate --prefix one
    restate --prefix two <<<"$(cat t.h)"
    local folder
    for folder in . out; do # with and without the library's own header
        refuses 'two standalone headers' cc -I$folder -include out/one_dyn.h -fsyntax-only out/two_dyn.h
        equal "$(grep -c 'error:' refusal)" 1
        lacks refusal "own headers"
    done
    cc -I. -include t.h -include out/one_dyn.h -fsyntax-only out/two_dyn.h
}

test_attributes_that_change_the_meaning_stay() {
    restate <<'END'
typedef int __attribute__((may_alias)) t_word;
int t_any(void);
static inline float t_cleared(float *f, t_word *w) { *f = 1; *w = 0; return *f; }
END
    gives 0 'float f; float (*volatile clear)(float *, t_word *) = t_cleared; printf("%g", clear(&f, (t_word *)&f));' -O2
}

test_prototypes_keep_their_names_and_warnings() {
    need clang g++
    restate <<'END'
#if __GNUC__ > 4 && !defined(_WIN32)
#define T_FORMAT gnu_printf
#else
#define T_FORMAT printf
#endif
typedef void (*t_logger)(int level, const char *text, ...) __attribute__((format(T_FORMAT, 2, 3)));
struct t_hooks { int (*(*pick)(int choice))(float weight); };
struct t_sink { void (*say)(const char *, ...) __attribute__((format(printf, 1, 2))); };
void t_walk(void (*visit)(int depth), void (*leave)(int height));
int t_log(const char *pattern, ...) __attribute__((format(T_FORMAT, 1, 2), nonnull(1)));
int t_save(void *to);
int t_save(void *to) __attribute__((warn_unused_result));
void t_list(const char *first, ...) __attribute__((sentinel));
void *t_new(unsigned long count, unsigned long size) __attribute__((malloc, alloc_size(1, 2)));
END
    cc -E -P out/cuda_dyn.h >seen
    has seen '(int level, const char *text, ...)' '(*pick)(int choice))(float weight)' \
        'void (*visit)(int depth), void (*leave)(int height)' '__malloc__, __alloc_size__(1, 2)'
    printf 'void f(t_logger log, struct t_sink sink) {\n log(0, "%%s", 1);\n t_log("%%d", "");\n t_log(0);\n t_save(0);\n t_list("", "");\n sink.say("%%s", 1);\n}\n' >use.c
    local compiler header
    for compiler in gcc clang 'g++ -xc++'; do
        for header in t.h out/cuda_dyn.h; do
            $compiler -Wall -c -include $header use.c 2>&1 | grep -o 'use.c:[0-9]*.*warning.*\[-W.*' |
                sed 's/:[0-9]*: warning.*\[/ /' >$header.warnings
        done
        diff t.h.warnings out/cuda_dyn.h.warnings
        has t.h.warnings use.c:{3,4,5,6,7}
    done
}

test_parameter_named_like_a_keyword_serves_cxx_too() {
    need g++
    restate <<<'int t_any(int class, int (*or)(int new), int I);'
    g++ -fsyntax-only -xc++ out/cuda_dyn.h
    cc -fsyntax-only -include complex.h out/cuda_dyn.h
}

test_nodiscard_lets_a_cast_to_void_pass() {
    need g++
    printf '#ifdef __cplusplus\n[[nodiscard]]\n#endif\n__attribute__((deprecated)) int t_any(void);\n' | restate
    local compile=(g++ -std=c++17 -Werror -Wno-deprecated-declarations -include out/cuda_dyn.h -c -xc++ -)
    "${compile[@]}" <<<'void f() { (void)t_any(); }'
    refuses nodiscard "${compile[@]}" <<<'void f() { t_any(); }'
}

test_windows_gets_the_c_library_headers_that_the_original_includes() {
    need x86_64-w64-mingw32-gcc
    printf '#include <stdlib.h>\n#include <sys/time.h>\nint t_wait(struct timeval);\n' | restate
    echo 'struct timeval t;' | x86_64-w64-mingw32-gcc -include out/cuda_dyn.h -fsyntax-only -xc -
}

test_header_as_people_save_it() {
    local text='#ifndef T_H\n#define T_H\n#define T_SPLIT 1\\\n2 + \\\n 3\n#define T_GONE // a comment\n#undef T_GONE\n'
    text+='int t_any(void);\nstatic inline const char *t_text(void) {\n    return "a\\\nb"; // another\n}\n#endif'
    printf '%b' "$text" | restate
    gives '15 ab' '#ifndef T_GONE\nprintf("%d %s", T_SPLIT, t_text());\n#endif'
    mv out clean
    local ending
    for ending in '\r\n' '\r'; do
        printf '\xef\xbb\xbf%b' "${text//\\n/$ending}" | restate
        cmp clean/cuda_dyn.h out/cuda_dyn.h
    done
}

test_nul_byte_means_what_it_does_to_a_compiler() {
    printf '#define T_TEXT "a\0%s"\n#define T_SUM 1\0+ 2\nint t_any(void);\n' 7 | restate
    gives '4 7 3' 'printf("%d %c %d", (int)sizeof T_TEXT, T_TEXT[2], T_SUM);'
}

test_inline_function_whose_callee_is_not_bound_is_named() {
    restate <<'END'
typedef int t_lanes __attribute__((vector_size(16)));
int t_any(void);
t_lanes t_add(t_lanes, t_lanes);
static inline t_lanes t_twice(t_lanes x) { return t_add(x, x); }
END
    has notes 't_twice is not restated: it calls t_add'
}

test_narrow_enums_keep_their_size() {
    need clang g++
    restate <<<'typedef enum __attribute__((mode(HI))) { T_A, T_B } t_kind; void t_set(t_kind);'
    COMPILERS='gcc clang g++' gives 2 'printf("%d", (int)sizeof(t_kind));'
}

test_what_differs_between_targets_is_restated_for_each() {
    need clang x86_64-w64-mingw32-gcc aarch64-linux-gnu-gcc
    restate <<'END'
#ifdef _WIN32
#include <windows.h>
#include <pshpack2.h>
#define T_LONG long long
#else
#define T_LONG long
typedef int HANDLE;
#endif
struct t_system { char a; HANDLE handle; char pad[sizeof(long)]; };
#ifdef _WIN32
#include <poppack.h>
#endif
#if __GNUC__ >= 5
#define T_PACKED __attribute__((packed))
#else
#define T_PACKED
#endif
struct T_PACKED t_compiler { char a; int b; };
#ifdef __aarch64__
enum { T_LINE = 128 };
#else
enum { T_LINE = 64 };
#endif
T_LONG t_size(struct t_system *);
END
    cat >check.c <<'END'
_Static_assert(sizeof(struct t_system) == SYSTEM && sizeof(struct t_compiler) == COMPILER, "");
_Static_assert(T_LINE == LINE && sizeof t_size(0) == 8 && sizeof(T_LONG) == 8, "");
END
    mkdir msvc
    echo 'typedef void *HANDLE;' >msvc/windows.h
    local system compiler line command
    while read -r system compiler line command; do
        $command -DSYSTEM="$system" -DCOMPILER="$compiler" -DLINE="$line" -include out/cuda_dyn.h -fsyntax-only check.c
    done <<'END'
16 5 64 gcc
16 8 64 clang
16 5 128 aarch64-linux-gnu-gcc
14 5 64 x86_64-w64-mingw32-gcc
14 8 64 clang --target=x86_64-pc-windows-msvc -ffreestanding -Imsvc
END
}

test_target_that_cannot_be_read_is_refused() {
    need x86_64-w64-mingw32-gcc
    printf '#ifdef _WIN32\n#include <d3d9.h>\n#endif\nint t_any(void);\n' | restate
    has notes 'under MinGW' "'d3d9.h' file not found"
    refuses 'does not serve MinGW' x86_64-w64-mingw32-gcc -fsyntax-only out/cuda_dyn.h
    cc -fsyntax-only out/cuda_dyn.h
}

test_header_that_would_be_wrong_is_not_written() {
    restate <<<'int t_any(void);'
    cp out/cuda_dyn.h before.h
    local lines
    for lines in 'typedef char uint32_t;' 'struct __attribute__((scalar_storage_order("big-endian"))) t { int a; };'; do
        printf '%b\nint t_any(void);\n' "$lines" >t.h
        refuses 'without --standalone' "$CUDA_DYN" generate --standalone --describe t.ini -I. -o out
        cmp before.h out/cuda_dyn.h
    done
}

test_constants_of_a_description_are_any_c_expression() {
    cat >t.h <<'END'
#include <errno.h>
#include <limits.h>
typedef signed char t_status;
enum t_base { T_BASE = 6 };
struct t_pair { short a, b; };
static const int T_SHIFT = 1;
#define T_OK ((t_status)0)
#define T_OPEN (
#define T_CAST ((t_status)255)
#define T_XOR (T_BASE ^ 3)
#define T_CHOICE (INT_MAX > 0 ? -ENOENT : 1)
#define T_SIZE ((enum t_base)sizeof(struct t_pair) << T_SHIFT)
#define T_TEXT "no number"
#define T_MAJOR 2
const int T_DEFINED = 5;
t_status t_run(void);
END
    printf '[library]\nname = t\nheaders = t.h\nversion = T_MAJOR\n[linux]\nfile = libt.so\n' >t.ini
    printf '[status]\ntype = t_status\nnames = T_*\nmissing-library = T_CAST\n' >>t.ini
    "$CUDA_DYN" generate --describe t.ini -I.
    cat >main.c <<'END'
#include "cuda_dyn.h"
int main(void) {
    (void)(CUDA_DYN_CHECK_T(5) + CUDA_DYN_CHECK_T(-2) + CUDA_DYN_CHECK_T(8));
    return t_run() != -1 || T_DEFINED != 5;
}
END
    cc -Wall -Werror -I. main.c cuda_dyn.c -o app # which links only if T_DEFINED is defined once
    ./app 2>errors
    has errors 'T_XOR (5)' 'T_CHOICE (-2)' 'T_SIZE (8)'
    sed -i 's/T_MAJOR 2/T_MAJOR 3/' t.h
    refuses 'another major version' cc -I. -c cuda_dyn.c
}

test_enum_of_a_bit_field_is_promoted_to_int() {
    need g++
    restate <<<'enum t_mode { T_A, T_B, T_C, T_D }; struct t_bits { enum t_mode mode : 2; }; int t_any(void);'
    COMPILERS='gcc g++' gives '-1 3' 'struct t_bits bits = {T_D}; long less = T_A - T_B; printf("%ld %d", less, bits.mode);'
}

test_macro_that_switches_a_call_off_stays() {
    printf 'void t_lock(int *);\n#define t_lock(mutex)\n' | restate
    gives 0 'int mutex = 0; t_lock(&mutex); printf("%d", mutex);'
}

test_cxx_gets_the_types_and_macros_that_the_header_has_for_it() {
    need g++ x86_64-w64-mingw32-gcc
    restate <<'END'
#ifdef __cplusplus
#include <cstddef>
#include <type_traits>
typedef bool t_bool;
typedef std::size_t t_count;
template <class T> T t_twice(T x) { return x + x; }
inline int t_any(double) { return 1; }
#define T_TWICE(x) t_twice(x)
#define T_CXX 1
#else
typedef int t_bool;
typedef short t_count;
typedef struct t_pair *t_pair;
#define T_TWICE(x) (2 * (x))
#endif
struct t_pair { t_bool a, b; };
#define T_VALUE 1
#pragma push_macro("T_VALUE")
#undef T_VALUE
#define T_VALUE 2
#pragma pop_macro("T_VALUE")
int t_any(int);
END
    has notes 'only for C++: t_any, t_twice'
    local facts='#ifdef T_CXX\nprintf("C++ ");\n#endif\nprintf("%d %d %d %d", (int)sizeof(struct t_pair), (int)sizeof(t_count), T_VALUE, T_TWICE(3));'
    gives '8 2 1 6' "$facts"
    ORIGINAL=g++ COMPILERS=g++ gives 'C++ 2 8 1 6' "$facts"
    echo 'char right[sizeof(struct t_pair) == 8 ? 1 : -1];' | x86_64-w64-mingw32-gcc -include out/cuda_dyn.h -fsyntax-only -xc -
}

test_cxx_that_cannot_be_restated_gives_way_to_c_with_a_note() {
    need g++
    printf '#ifdef __cplusplus\nclass t_base {}; class t_item : public t_base {};\ntypedef t_item *t_handle;\n#else\ntypedef void *t_handle;\n#endif\nint t_any(t_handle);\n' | restate
    has notes 'C++ gets the declarations that the headers have for C' t_item
    g++ -fsyntax-only -xc++ out/cuda_dyn.h
}

test_cxx_forms_stand_beside_a_built_in_library() {
    need g++
    printf '#include <cuda_runtime.h>\n#ifdef __cplusplus\ntypedef bool t_bool;\n#else\ntypedef int t_bool;\n#endif\nt_bool t_any(cudaStream_t, dim3);\n' | restate --only t_any "${CUDA_FLAGS[@]}"
    echo 'static_assert(sizeof t_any(0, dim3(2)) == 1, "");' | g++ -include out/cuda_dyn.h -fsyntax-only -xc++ -
}

test_complex_quad_is_spelled_for_gcc() {
    [ "$(uname -m)" = x86_64 ] || skip 'only x86-64 has __float128'
    restate <<<'typedef _Complex float __attribute__((mode(TC))) t_quad; int t_any(t_quad *);'
    gives 32 'printf("%d", (int)sizeof(t_quad));'
}

test_target_that_differs_only_through_a_macro_is_still_read() {
    need clang
    printf '#include <features.h>\n#define T_NEW __GNUC_PREREQ(5, 0)\nenum { T_KIND = T_NEW };\nint t_any(void);\n' | restate
    gives 1 'printf("%d", T_KIND);'
    ORIGINAL=clang COMPILERS=clang gives 0 'printf("%d", T_KIND);'
}
