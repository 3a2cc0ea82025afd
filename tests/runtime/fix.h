/* A library whose functions cover the ways in which arguments and results travel. */
#ifndef FIX_H
#define FIX_H

#ifndef FIX_API
#define FIX_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { FIX_OK, FIX_FAILED, FIX_NO_LIBRARY, FIX_NO_FUNCTION } fix_status;

typedef struct {
    float x, y;
} fix_floats;

typedef struct {
    double a, b, c, d;
} fix_doubles;

typedef struct {
    int number;
    double real;
} fix_mixed;

typedef struct {
    unsigned char bytes[128];
} fix_large;

/* Stores its first 32 arguments in `seen`. */
FIX_API fix_status fix_many(int a1, double a2, long long a3, float a4, signed char a5, double a6,
                            unsigned short a7, float a8, int a9, double a10, long long a11,
                            float a12, int a13, double a14, long long a15, float a16, int a17,
                            double a18, long long a19, float a20, short a21, double a22,
                            long long a23, float a24, int a25, double a26, long long a27, float a28,
                            unsigned char a29, double a30, unsigned a31, float a32, double *seen);
FIX_API double fix_add_structs(fix_floats floats, fix_mixed mixed, fix_doubles doubles,
                               fix_large large);
FIX_API fix_floats fix_swap(fix_floats floats);
FIX_API fix_mixed fix_mix(int number, double real);
FIX_API fix_doubles fix_reverse(fix_doubles doubles);
FIX_API fix_large fix_shift(fix_large large, int by);
FIX_API float fix_halve(float value);
FIX_API long double fix_triple(long double value);
FIX_API long long fix_negate(long long value);
FIX_API const char *fix_skip(const char *text, int count);
FIX_API void fix_store(int *place, int value);
/* Adds `count` pairs of an int and a double. */
FIX_API double fix_add_pairs(int count, ...);
FIX_API fix_status fix_call_back(void (*callback)(void));
FIX_API const char *fix_error_string(fix_status status);
/* Declared, but not exported. */
FIX_API fix_status fix_absent(void);

#ifdef __cplusplus
}
#endif

#endif
