# shellcheck shell=bash
# --standalone where the source file's own macros would change what the original header declares.

restate_t() {
    describe_library t "${KEYS:-}"
    "$CUDA_DYN" generate --standalone --describe t.ini -I. -o out "$@" 2>notes || fail "$(cat notes)"
}

compiles() { cc -Wall -Wundef -Werror -fsyntax-only "$@" -include out/cuda_dyn.h -xc - <<<'int i;'; }

test_macro_that_would_change_a_declaration_stops_the_compiler() {
    cat >t.h <<'END'
#ifndef T_H
#define T_H
#if __STDC_VERSION__ >= 201112L
typedef long t_count;
#else
typedef int t_count;
#endif
#if defined(_Complex_I) && defined(I)
#define T_COMPLEX(name) typedef double _Complex name
#else
#define T_COMPLEX(name) typedef double name[2]
#endif
T_COMPLEX(t_complex);
#ifndef T_LENGTH
#define T_LENGTH 16
#endif
#if T_LEVEL > 2
#define T_WIDE
#endif
#ifdef T_WIDE
#define T_REAL double
#else
#define T_REAL float
#endif
#ifdef T_TIGHT
#pragma pack(1)
#endif
struct t_item {
    T_REAL values[T_LENGTH];
#if defined(T_DEBUG) && __GNUC__ > 3
    int line;
#endif
};
int t_any(struct t_item *);
#endif
END
    restate_t
    compiles -DT_LENGTH=16 -DT_LEVEL=1 -std=c17
    refuses 'depend on __STDC_VERSION__' compiles -std=c99
    refuses 'depend on I' compiles -include complex.h
    local define
    for define in T_LENGTH=8 T_LEVEL=3 T_WIDE T_TIGHT T_DEBUG; do
        refuses "depend on ${define%=*}" compiles "-D$define"
    done
    KEYS='include-first = complex.h' restate_t -DT_DEBUG -DT_LENGTH=8
    compiles -include complex.h -DT_DEBUG -DT_LENGTH=8
    compiles
    refuses 'depend on T_LENGTH' compiles -DT_LENGTH=16
}

test_macro_that_changes_no_declaration_is_let_be() {
    cat >t.h <<'END'
#include <limits.h>
#if __STDC_VERSION__ >= 201112L
#define T_NORETURN _Noreturn
#else
#define T_NORETURN __attribute__((noreturn))
#endif
#if defined(LLONG_MAX) && !defined(__cplusplus) && __GNUC__ > 3
typedef long long t_count;
#else
typedef long t_count;
#endif
#ifdef T_STATIC
#define T_API
#elif defined(T_BUILDING)
#define T_API T_EXPORT
#else
#define T_API extern
#endif
T_API T_NORETURN void t_stop(t_count);
#ifdef EOF
t_count t_print(FILE *);
#endif
#ifndef T_NO_MACROS
#define t_stop(count) t_stop((count) + 1)
#endif
static inline int t_checked(void) {
#ifdef NDEBUG
    return 0;
#else
    return 1;
#endif
}
END
    restate_t
    compiles
    compiles -std=c99 -include stdio.h -DNDEBUG -DT_NO_MACROS -DT_STATIC
}
