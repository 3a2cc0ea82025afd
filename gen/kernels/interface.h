/* The interface of a source is what it offers to C: its kernels, its variables, and the types that
 * the kernels take. scan/ reads it, and the cache keeps it beside the compiled code.
 *
 * Types are the Decl and Type of model/model.h, so model/syntax.h prints them. Each use of a type
 * points to its one Decl, which lets names.c rename it in one place once all sources are known. */
#pragma once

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
    const char *name;      /* in C */
    /* names.c sets these two. */
    const KernelSource *source;
    unsigned module;
} Entity;

/* A type that is restated in C. */
typedef struct {
    Decl *decl;         /* a typedef, or a struct, union or enum with a tag; it holds the name */
    Decl *body;         /* the struct, union or enum that is written out with it, or NULL */
    int64_t size;       /* on the device; 0 if it needs no check */
    const char *header; /* the path of the SharedHeader that gives C this type, or NULL */
    const char *spelling_in_header; /* "enum Mode", if that header gives no bare name */
    const char *real_type, *real_type_condition; /* the toolkit's own, and when a program has it */
    const char *guard;   /* the macro that says that a program has it; type_names.c sets it */
    bool declared_ahead; /* its typedef stands among the forward declarations */
} Definition;

/* Something that must hold of a shared header's type when the program is compiled. */
typedef struct {
    enum { CHECK_SIZE, CHECK_OFFSET, CHECK_TYPE, CHECK_VALUE } kind;
    const char *subject;           /* "struct Box" */
    const char *path;              /* ".corners[0].x", or "" for the whole; or an enumerator */
    const char *type, *other_type; /* either will do; the second may be NULL */
    int64_t value;
    bool c_only; /* C++ spells it otherwise */
} Check;

typedef struct {
    const char *name;
    const char *meaning; /* another header may define it only with the same; NULL if any will do */
} HeaderName;

/* A header of the user's that C can read, and from which NAME.h takes types. */
typedef struct {
    const char *path;
    GPtrArray *names; /* all that it declares or defines, with the headers that it includes */
    GPtrArray *checks;
    const char *problem; /* how C's view of a type differs from the device's */
} SharedHeader;

/* A restated type that a header gives to C++. */
typedef struct {
    Decl *decl;
    const char *name;             /* in C++ */
    GPtrArray *enumerators;       /* the names of those that C++ has in the global scope */
    GPtrArray *checks;            /* whose subject is this type, whatever C comes to call it */
    const Definition *definition; /* cxx_headers.c sets it */
} CxxType;

/* A header of the user's from which NAME.h takes types in C++ alone. */
typedef struct {
    const char *path;
    GPtrArray *names, *types;
    GPtrArray *files; /* its own path, and those of the user's headers that it includes */
    GPtrArray *needs; /* the headers that it finds through -I or in the toolkit */
    int64_t standard; /* the least __cplusplus */
    bool shared;      /* it is a SharedHeader too; cxx_headers.c sets this */
} CxxHeader;

#define CXX_RESTATED_NOTE "C++ gets the types of %s restated, as C does, since %s"

#define HOST_REMEDY                                                                                \
    "Keep __CUDA_ARCH__ and __CUDACC__ out of the type, and give any macro that it depends on with -D, not in the source."

typedef struct {
    const KernelSource *source; /* NULL for that of a whole set */
    GPtrArray *kernels, *variables;
    GPtrArray *headers, *cxx_headers;
    GPtrArray *notes;       /* for the user, who must see them when the cache answers too */
    GPtrArray *forwards;    /* a Decl for each struct or union that is pointed to */
    GPtrArray *definitions; /* each after those that it needs */
} Interface;

Interface *interface_new(const KernelSource *source);

/* variant.c. Raise the number when a field changes, so that the cache drops its old entries. */
#define INTERFACE_FORMAT "6"
GVariant *interface_to_variant(Interface *root);
void interface_from_variant(Interface *root, GVariant *variant);

/* Names a struct, union or enum by a typedef in place of its tag. Returns the typedef. */
Decl *drop_tag(Decl *tag);

/* The name, changed if C or a common header reserves it. */
const char *name_for_c(const char *name);

/* The definition as C, under the names that it has now. */
const char *definition_text(const Definition *definition);

/* "4, 8" */
const char *slot_sizes_text(GPtrArray *slots);

/* "blas::sum<float *, -1>" gives "blas_sum_float_ptr_minus_1". */
const char *identifier_for(const char *spelling);
