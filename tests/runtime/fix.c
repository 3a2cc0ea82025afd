/* The library of fix.h. */
#include "support.h"

#define FIX_API EXPORTED
#include "fix.h"

#include <stdarg.h>

static volatile double sink;

/* Loading changes errno and the floating-point argument registers, as a real library's does. */
__attribute__((constructor)) static void disturb(void) {
    char text[256];
    snprintf(text, sizeof text, "%g %g %g %g %g %g %g %g", .1, .2, .3, .4, .5, .6, .7, .8);
    sink = strtod(text, NULL);
    set_errors(ERANGE);
}

fix_status fix_many(int a1, double a2, long long a3, float a4, signed char a5, double a6,
                    unsigned short a7, float a8, int a9, double a10, long long a11, float a12,
                    int a13, double a14, long long a15, float a16, int a17, double a18,
                    long long a19, float a20, short a21, double a22, long long a23, float a24,
                    int a25, double a26, long long a27, float a28, unsigned char a29, double a30,
                    unsigned a31, float a32, double *seen) {
    const double all[] = {a1,  a2,  a3,  a4,  a5,  a6,  a7,  a8,  a9,  a10, a11,
                          a12, a13, a14, a15, a16, a17, a18, a19, a20, a21, a22,
                          a23, a24, a25, a26, a27, a28, a29, a30, a31, a32};
    memcpy(seen, all, sizeof all);
    return FIX_FAILED;
}

double fix_add_structs(fix_floats floats, fix_mixed mixed, fix_doubles doubles, fix_large large) {
    double sum = floats.x + floats.y + mixed.number + mixed.real + doubles.a + doubles.b +
                 doubles.c + doubles.d;
    for (size_t i = 0; i < sizeof large.bytes; i++)
        sum += large.bytes[i];
    return sum;
}

fix_floats fix_swap(fix_floats floats) {
    return (fix_floats){floats.y, floats.x};
}

fix_mixed fix_mix(int number, double real) {
    return (fix_mixed){number, real};
}

fix_doubles fix_reverse(fix_doubles doubles) {
    return (fix_doubles){doubles.d, doubles.c, doubles.b, doubles.a};
}

fix_large fix_shift(fix_large large, int by) {
    for (size_t i = 0; i < sizeof large.bytes; i++)
        large.bytes[i] += by;
    return large;
}

float fix_halve(float value) {
    return value / 2;
}

long double fix_triple(long double value) {
    return value * 3;
}

long long fix_negate(long long value) {
    return -value;
}

const char *fix_skip(const char *text, int count) {
    return text + count;
}

void fix_store(int *place, int value) {
    *place = value;
}

double fix_add_pairs(int count, ...) {
    double sum = 0;
    va_list pairs;
    va_start(pairs, count);
    while (count-- > 0) {
        sum += va_arg(pairs, int);
        sum += va_arg(pairs, double);
    }
    va_end(pairs);
    return sum;
}

fix_status fix_call_back(void (*callback)(void)) {
    callback();
    return FIX_OK;
}

const char *fix_error_string(fix_status status) {
    return status == FIX_FAILED ? "it failed" : NULL;
}
