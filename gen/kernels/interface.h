/* What one source offers to C. It is all text, so that the cache can hold it.
 *
 * In that text a '$' precedes the name of each restated type and enumerator. Only once all
 * sources are known is it settled whether such a name needs a prefix. */
#ifndef KERNELS_INTERFACE_H
#define KERNELS_INTERFACE_H

#include "base/base.h"

/* A kernel or a variable. A field that does not apply is "". */
typedef struct {
    const char *symbol;     /* in the module */
    const char *spelling;   /* in C++: "blas::sum<float, 256>" */
    const char *overload;   /* its parameters' types, which tell it from others of its name */
    const char *parameters; /* ", int n, float *x" */
    const char *arguments;  /* "n x" */
    const char *sizes;      /* of the parameters, by nvcc: "4 8" */
    const char *problem;    /* why C cannot declare the parameters */
    const char *kinds;      /* the same: u, f or b for an integer, a floating number or bytes */
} Entity;

typedef struct {
    const char *names;   /* its own, then its enumerators', without the '$' */
    const char *forward; /* "struct $Params;" */
    const char *text;
    const char *size;   /* on the device, as a condition */
    const char *header; /* a C header of the user's that defines it */
} Definition;

typedef struct {
    GPtrArray *kernels, *variables;
    GPtrArray *definitions; /* each after those that it needs */
} Interface;

/* "blas::sum<float *, -1>" gives "blas_sum_float_ptr_minus_1". */
const char *identifier_for(const char *spelling);

#endif
