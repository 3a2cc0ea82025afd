/* The interface of a source is what it offers to C: its kernels, its variables, and the types that
 * the kernels take. scan/ reads it, and the cache keeps it beside the compiled code.
 *
 * Types are the Decl and Type of model/model.h, so model/syntax.h prints them. Each use of a type
 * points to its one Decl, which lets names.c rename it in one place once all sources are known. */
#ifndef KERNELS_INTERFACE_H
#define KERNELS_INTERFACE_H

#include "kernels/kernels.h"
#include "model/model.h"

/* One parameter as the PTX declares it. */
typedef struct {
    int64_t size;
    enum { SLOT_BYTES, SLOT_INTEGER, SLOT_FLOAT } kind;
} Slot;

/* A kernel or a variable. */
typedef struct {
    const char *symbol;    /* in the module */
    const char *spelling;  /* in C++: "blas::sum<float, 256>" */
    const char *overload;  /* "(float *, int)", which tells it from others of its name, or NULL */
    GPtrArray *slots;      /* a kernel's */
    GPtrArray *parameters; /* a Member for each slot, unless there is a problem */
    const char *problem;   /* why C cannot declare the parameters */
    /* names.c sets the rest. */
    const char *name; /* in C */
    const Source *source;
    unsigned module;
} Entity;

/* A type that is restated in C. */
typedef struct {
    Decl *decl;         /* a typedef, or a struct, union or enum with a tag; it holds the name */
    Decl *body;         /* the struct, union or enum that is written out with it, or NULL */
    int64_t size;       /* on the device; 0 if it needs no check */
    const char *header; /* a shared header, which is one of the user's that gives C this type */
    const char *real_type, *real_type_condition; /* the toolkit's own, and when a program has it */
} Definition;

typedef struct {
    GPtrArray *kernels, *variables;
    GPtrArray *forwards;    /* a Decl for each struct or union that is pointed to */
    GPtrArray *definitions; /* each after those that it needs */
} Interface;

Interface interface_new(void);

/* The definition as C, under the names that it has now. */
const char *definition_text(const Definition *definition);

/* "4, 8" */
const char *slot_sizes_text(GPtrArray *slots);

const char *replace_matches(const char *text, const char *pattern, const char *by);

/* "blas::sum<float *, -1>" gives "blas_sum_float_ptr_minus_1". */
const char *identifier_for(const char *spelling);

#endif
