# shellcheck shell=bash disable=SC2317 # each_way calls the nested functions
# What a described library's functions and data give, with the library and without it: statuses in
# structs, ranges of warnings, results without a status, functions that never return, and data.

STRICT=(-Wall -Wextra -Werror -Wcast-qual)

# own_library DESCRIPTION-LINE...: describes own.h, and builds own.c as lib/libown.so.1.
own_library() {
    printf '%s\n' '[linux]' 'file = libown.so.1' '[library]' 'name = own' 'headers = own.h' "$@" >own.ini
    mkdir -p lib
    cc -w -shared -fPIC own.c -Wl,-soname,libown.so.1 -o lib/libown.so.1
}

# each_way FUNCTION: builds app.c with each mode and kind of stub, and calls FUNCTION after each.
each_way() {
    local way
    for way in : --standalone:-DCUDA_DYN_TRACE; do
        # shellcheck disable=SC2086
        "$CUDA_DYN" generate --describe own.ini -I. ${way%:*} 2>notes
        # shellcheck disable=SC2086
        cc -std=c99 "${STRICT[@]}" -I. ${way#*:} app.c cuda_dyn.c -o app
        "$1"
    done
}

with_library() { CUDA_DYN_PATH=$PWD/lib "$@" 2>errors; }

test_status_in_a_struct_and_results_without_one() {
    cat >own.h <<'END'
#include <stddef.h>
typedef enum { OWN_OK, OWN_BAD = 7, OWN_ABSENT = 5001, OWN_OLD } own_code;
typedef struct { int detail; own_code code; double more[3]; } own_result;
own_result own_open(int bad);
own_result own_newer(void);
own_code own_last(void);
ptrdiff_t own_read(void);
unsigned own_count(void);
int own_print(const char *, ...);
void *own_map(void), *own_find(void);
END
    echo '#include "own.h"
        own_result own_open(int bad) { return (own_result){3, bad ? OWN_BAD : OWN_OK}; }' >own.c
    own_library '[status]' 'type = own_result' 'missing-library = OWN_ABSENT' 'missing-function = OWN_OLD' \
        '[missing-result]' '-1 = own_r*, own_f*, own_map' '0xfffffffe = own_count' '-OWN_ABSENT = own_print'
    cat >app.c <<'END'
#include "cuda_dyn.h"
#include <errno.h>
#include <stdio.h>
int main(void) {
    own_result good = own_open_checked(0), bad = own_open_checked(1);
    printf("%d %d %d %d %d ", good.code, good.detail, bad.code, own_newer().code, own_last());
    errno = 0;
    ptrdiff_t size = own_read();
    printf("%td %d ", size, errno == ENOSYS);
    printf("%x %d %d %d", own_count(), own_print("%d", 1), own_map() == (void *)-1, !own_find());
}
END
    verify() {
        has notes "[missing-result] -1: 'own_f*' matches nothing"
        equal "$(./app 2>errors)" '5001 0 5001 5001 5001 -1 1 fffffffe -5001 1 1'
        has errors 'own_open(0) failed: OWN_ABSENT (5001)' 'own_read could not be called'
        equal "$(with_library ./app)" '0 3 7 5002 5001 -1 1 fffffffe -5001 1 1'
        has errors 'own_open(1) failed: OWN_BAD (7)'
        lacks errors 'own_open(0) failed'
    }
    each_way verify
    has errors 'own_open(bad=1) = OWN_BAD'
    sed -i 's/= OWN_ABSENT/= 5001/' own.ini
    refuses 'Name one of: detail, code' "$CUDA_DYN" generate --describe own.ini -I.
    sed -i '/^type/a field = code' own.ini
    sed -i 's/^0xfffffffe/0x1fffffffe/' own.ini
    refuses 'does not fit the result of own_count' "$CUDA_DYN" generate --describe own.ini -I.
}

test_statuses_that_are_no_failure() {
    printf '%s\n' 'enum { OWN_BUSY = -20 };' 'int own_poll(int), own_set(int);' >own.h
    echo 'int own_poll(int x) { return x; } int own_set(int x) { return x; }' >own.c
    own_library 'overloaded =' '[status]' 'type = int' 'missing-library = -1' 'success = 0, 10.., -8 .. -5' \
        '[success-from]' '..OWN_BUSY = own_p*'
    cat >app.c <<'END'
#include "cuda_dyn.h"
#include <stdio.h>
static void note(const cuda_dyn_error *error) { printf("%s=%d ", error->call, error->status); }
static int mine(void) { return own_poll(OWN_BUSY); }
int main(void) {
    cuda_dyn_set_error_handler(note);
    const int statuses[] = {0, 9, 10, 2147483647, -4, -5, -8, -9, -19, -20, -21};
    for (int i = 0; i < 11; i++)
        own_poll_checked(statuses[i]);
    int status = own_set_checked(OWN_BUSY);
    CUDA_DYN_CHECK_OWN(status);
    CUDA_DYN_CHECK_OWN(mine());
    CUDA_DYN_CHECK_OWN(own_poll(-21));
    CUDA_DYN_CHECK_OWN(own_set (-21));
    return !CUDA_DYN_HAS(own_set) || CUDA_DYN_REAL(own_set)(4) != 4;
}
END
    verify() {
        with_library ./app >output
        equal "$(sed 's/own_poll(statuses.i.)//g' output)" '=9 =-4 =-9 =-19 own_set(OWN_BUSY)=-20 own_set (-21)=-21 '
    }
    each_way verify
    sed -i 's/10\.\./-3../' own.ini
    refuses "missing-library: counts as success, by '-3..'" "$CUDA_DYN" generate --describe own.ini -I.
    sed -i 's/-3\.\./3..2/' own.ini
    refuses 'lower end first' "$CUDA_DYN" generate --describe own.ini -I.
}

test_built_in_libraries_accept_a_status_only_where_it_is_documented() {
    need_header cupti.h
    generate --libs cuda,cupti,nvml -I "$NVML_INCLUDE" --only 'cuStreamQuery' --only cuInit \
        --only cuptiActivityGetNextRecord --only cuptiEventGroupAddEvent --only 'nvmlDeviceSetNvLinkDevice*'
    cat >app.c <<'END'
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include "cuda_dyn.h"
#include <stdio.h>
#include <string.h>
static int status;
static int fake(void) { return status; }
static void *lookup(void *context, const char *symbol) {
    return strstr(symbol, "Error") || strstr(symbol, "String") ? NULL : (void *)fake;
}
static void note(const cuda_dyn_error *error) { printf("%d ", error->line); }
int main(void) {
    cuda_dyn_set_error_handler(note);
    cuda_dyn_use_lookup(CUDA_DYN_NVML, lookup, NULL);
    cuda_dyn_use_lookup(CUDA_DYN_CUPTI, lookup, NULL);
    cuda_dyn_use_lookup(CUDA_DYN_CUDA, lookup, NULL);
#line 1
    status = CUDA_ERROR_NOT_READY, cuStreamQuery_checked(0), CUDA_DYN_CHECK_CUDA(cuStreamQuery(0));
    cuInit_checked(0);
    CUDA_DYN_CHECK_CUDA(CUDA_ERROR_NOT_READY);
    status = CUPTI_ERROR_MAX_LIMIT_REACHED, cuptiActivityGetNextRecord_checked(0, 0, 0);
    cuptiEventGroupAddEvent_checked(0, 0);
    status = NVML_ERROR_NOT_READY, nvmlDeviceSetNvLinkDeviceLowPowerThreshold_checked(0, 0);
}
END
    cc -w "${CUDA_FLAGS[@]}" -I "$NVML_INCLUDE" app.c cuda_dyn.c -o app
    equal "$(./app)" '2 5 6 '
}

test_asking_for_a_function_that_is_not_bound_says_so() {
    generate --libs cuda --only cuInit
    local use compiler
    for use in 'CUDA_DYN_HAS(cuMemAlloc)' 'CUDA_DYN_REAL(cuMemAlloc)' 'CUDA_DYN_OVERRIDE(cuMemAlloc, 0)'; do
        printf '#include "cuda_dyn.h"\nint f(void) { return !%s; }\n' "$use" >app.c
        for compiler in cc c++; do
            refuses cuMemAlloc_v2_is_not_bound_by_this_pair "$compiler" -fsyntax-only "${CUDA_FLAGS[@]}" app.c
        done
    done
}

test_function_that_never_returns() {
    cat >own.h <<'END'
#include <setjmp.h>
__attribute__((noreturn)) void own_throw(jmp_buf where, int code);
_Noreturn int own_quit(int code);
__attribute__((noreturn)) void own_die(const char *format, ...);
void own_on_error(void (*handler)(void) __attribute__((noreturn)));
END
    echo '#include <setjmp.h>
        void own_throw(jmp_buf where, int code) { longjmp(where, code); }
        int own_quit(int code) { exit(code); }
        void own_die(const char *format, int code) { exit(code); }' >own.c
    own_library
    cat >app.c <<'END'
#include "cuda_dyn.h"
int main(int count, char **arguments) {
    static jmp_buf where;
    own_on_error(0);
    if (count > 1)
        own_die(arguments[1], 5);
    if (!setjmp(where))
        own_throw(where, 1);
    own_quit(4);
    return 0;
}
END
    verify() {
        equal "$(with_library ./app || echo $?) $(with_library ./app x || echo $?)" '4 5'
        equal "$(./app 2>errors || echo $?) $(./app x 2>>errors || echo $?)" '134 134'
        has errors 'own_throw could not be called' 'own_die could not be called' libown.so.1
    }
    each_way verify
}

test_data() {
    cat >own.h <<'END'
#ifndef OWN_H
#define OWN_H
#include <limits.h>
#ifdef __cplusplus
extern "C" {
#endif
struct own_pair { int a, b, own_both; };
extern int own_level, own_both, own_local;
extern const struct own_pair own_origin, *own_current;
extern struct own_opaque *const own_handle;
extern const char own_name[], *own_version;
extern const short own_table[2][3];
extern int (*own_hook)(int);
extern struct { int x; } own_anonymous;
extern int own_labelled __asm__("own_label");
extern __thread int own_errno;
int own_get_level(void);
#define OWN_TWICE (2 * own_level)
static inline int own_inner(void) {
    const struct own_pair *own_local = &own_origin;
    return OWN_TWICE + own_local->b;
}
#define OWN_STEP 1
static inline int own_outer(void) { return own_inner() + OWN_STEP + (INT_MAX - 0x7fffffff); }
#undef OWN_STEP
#ifdef __cplusplus
}
#endif
#endif
END
    cat >own.c <<'END'
int own_level = 3, own_both, own_label = 6, own_anonymous = 8, own_origin[3] = {1, 2}, *own_current = own_origin;
char own_name[] = "name", *own_version = "1.0", *own_handle = "";
short own_table[6] = {[5] = 9};
int own_get_level(void) { return own_level; }
static int negate(int x) { return -x; }
int (*own_hook)(int) = negate;
END
    own_library
    cat >app.c <<'END'
#ifdef OWN_FIRST
#include "own.h"
#endif
#include "cuda_dyn.h"
#include <stdio.h>
extern int own_level;
int main(void) {
    own_level += 2;
    printf("%d %d %d %d|%s|%s|", own_level, own_get_level(), OWN_TWICE, own_outer(), own_name, own_version);
    printf("%d %d %d %d %d ", own_current->a, own_current == &own_origin, own_table[1][2], own_hook(4), !own_handle);
    printf("%d %d %d", own_anonymous.x, own_labelled, (int)sizeof own_table);
}
END
    verify() {
        equal "$(with_library ./app)" '5 5 10 13|name|1.0|1 1 9 -4 0 8 6 12'
        equal "$(./app 2>errors)" '2 0 4 5|||0 0 0 0 1 0 0 12'
        has errors 'own_level could not be read'
        has notes 'own_both is not bound' 'own_local is not bound' 'own_errno is not bound'
    }
    each_way verify
    c++ -std=c++11 -Wall -Wextra -Werror -Wno-parentheses -DOWN_FIRST -I. -xc++ app.c cuda_dyn.c -o app
    verify
}

test_subsets_choose_data_by_name() {
    printf '%s\n' 'extern int own_a, own_b, own_c;' 'int own_run(void);' \
        'static inline int own_get_b(void) { return own_b; }' >own.h
    echo 'int own_a = 1, own_b = 2, own_c = 4; int own_run(void) { return 0; }' >own.c
    own_library
    printf '#include "cuda_dyn.h"\nint main(void) { return own_a + own_get_b() != 3; }\n' >app.c
    "$CUDA_DYN" generate --describe own.ini -I.
    cc -I. -c app.c
    local choice
    for choice in '--used-by app.c' '--used-by app.o' '--only own_a --only own_get_b --standalone' '--exclude own_c'; do
        # shellcheck disable=SC2086
        "$CUDA_DYN" generate --describe own.ini -I. $choice
        lacks cuda_dyn.c '"own_c"'
        cc -I. app.o cuda_dyn.c -o app
        cc -I. -fsyntax-only -Werror -Wall app.c
        with_library ./app
    done
}

# without_library LINES: builds `main.c` against t.h, and prints what it prints.
without_library() {
    describe_library t "$1"
    "$CUDA_DYN" generate --describe t.ini -I. 2>notes
    cc -Wall -Werror -I. -include stdio.h -include cuda_dyn.h -c main.c
    cc -Wall -Werror -I. "${@:2}" main.o cuda_dyn.c -o app
    ./app 2>errors
}

test_zero_is_not_given_where_the_headers_call_it_success() {
    cat >t.h <<'END'
#include <stddef.h>
typedef enum { T_RESULT_SUCCESS, T_RESULT_NOT_READY, T_RESULT_ERROR_LOST, T_RESULT_ERROR_UNINITIALIZED } t_outcome;
typedef enum { T_FALSE, T_TRUE } t_answer;
typedef unsigned t_error_t;
t_outcome t_init(void);
t_answer t_busy(void);
t_error_t t_reset(void);
int t_open(void), t_is_open(void);
size_t t_size(void);
END
    echo 'int main(void) { printf("%d %d %d %d %d %d", t_init(), t_busy(), (int)t_reset(), t_open(), t_is_open(), (int)t_size()); }' >main.c
    equal "$(without_library '')" '3 0 -1 -1 0 0'
    equal "$(without_library '[missing-result]\n0 = t_open')" '3 0 -1 0 0 0'
    echo 'int t_open(void);' >t.h
    "$CUDA_DYN" generate --describe t.ini -I. 2>notes
    lacks notes 'return 0'
    describe_library t
    "$CUDA_DYN" generate --describe t.ini -I. 2>notes
    has notes 'these return 0: t_open. If that means success'
}

test_constants_show_which_int_is_a_failure() {
    echo 'int main(void) { printf("%d", t_open()); }' >main.c
    local row
    for row in '-1|#define T_MEMORY_ERROR (-1010)' '-1|typedef enum { T_EINVAL = -22 } t_errno_t;' '0|#define T_ANY -1' \
        '-1|const char *t_strerror(int);' '-1|int t_verify(void) __attribute__((warn_unused_result));' \
        '0|enum { T_ERROR_NONE, T_HELLO_SUCCESS };' '-1|enum { T_SUCCESS, T_SHORT_NOT_OK, T_ERROR_IO = -1 };'; do
        printf '%s\n' 'int t_open(void);' "${row#*|}" >t.h
        equal "$(without_library '')" "${row%%|*}"
        has notes "these return ${row%%|*}: t_open"
    done
}

test_comment_shows_which_int_is_a_failure() {
    cat >t.h <<'END'
/** Loads it; once, olé.
 * \return 0 on success. */
int t_load(void);
int t_count(void); /* returns -1 on error */
int t_width(void);
/* @returns @c 1 if the function succeeded, @c 0 on error. */

int t_parse(void);
// Returns false in case of error.
int t_encode(void);
END
    echo 'int main(void) { printf("%d %d %d %d", t_load(), t_width(), t_parse(), t_encode()); }' >main.c
    equal "$(without_library '')" '-1 0 0 0'
    echo '#define T_NO_ERROR 0' >>t.h
    equal "$(without_library '')" '-1 -1 0 0'
}

test_status_is_not_named_after_an_unrelated_constant() {
    cat >t.h <<'END'
#define T_ALL 0xffffffffU
#define T_HUGE 0x1fffffffdLL
#define T_LEAST_EXPONENT -2
#define T_OK 0
#define T_BUSY -2
#define T_GONE -4
#define T_BUILD_PENDING -2
int t_open(void);
END
    echo 'int main(void) { for (int i = 1; i <= 3; i++) CUDA_DYN_CHECK_T(-i); }' >main.c
    without_library '[status]\ntype = int\nnames = T_*\nmissing-library = T_GONE'
    has errors 'T_BUSY (-2)'
    lacks errors T_ALL T_HUGE
    without_library '[status]\ntype = int\nnames = T_L*\nmissing-library = T_BUSY'
    has errors 'T_BUSY (-2)'
    sed -i 's/T_BUSY/T_HUGE/' t.ini
    refuses 'over 32 bits' "$CUDA_DYN" generate --describe t.ini -I.
}

test_status_through_the_last_parameter() {
    cat >t.h <<'END'
typedef enum { T_OK, T_ERROR, T_TOO_OLD } t_status;
void *t_create(int size, t_status *status);
void t_flush(double, t_status *);
long t_read(t_status *status);
void t_describe(const t_status *status), t_count(int *count);
END
    cat >main.c <<'END'
int main(void) {
    t_status s[4] = {T_OK};
    int count = 0, made = t_create(1, s) || t_create(1, 0);
    long bytes = t_read(s + 1);
    t_flush(1, s + 2), t_describe(s + 3), t_count(&count);
    printf("%d %ld %d%d%d%d %d", made, bytes, s[0], s[1], s[2], s[3], count);
}
END
    local status='[status]\ntype = t_status\nmissing-library = T_TOO_OLD' flag
    for flag in -std=c99 -DCUDA_DYN_PORTABLE -DCUDA_DYN_TRACE; do
        equal "$(without_library "$status" "$flag")" '0 0 2220 0'
        lacks errors 't_create could not'
    done
    c++ "${PICKY[@]}" -fsyntax-only -xc++ cuda_dyn.c
    equal "$(without_library "$status\n[missing-result]\n-1 = t_read")" '0 -1 2220 0'
    equal "$(without_library '')" '0 0 1110 0'
    "$CUDA_DYN" archives --describe t.ini -I. -o archives 2>notes
    cc -I. -include stdio.h -include t.h main.c -Larchives -lt -o app
    equal "$(./app 2>errors)" '0 0 1110 0'
}
