/* A target is a compiler on a system, as far as a header can tell them apart. Headers choose
 * packing, types and values by such macros as _WIN32 and __GNUC__, so a standalone header is made
 * from one reading for each target. The first target is libclang as it is.
 *
 * There is a reading as C for each target, and after those one as C++ for each. */
#pragma once

#include <stdbool.h>

enum { TARGET_COUNT = 5, READING_COUNT = 2 * TARGET_COUNT };

typedef struct {
    const char *title;
    const char *macro;     /* a standalone header defines it there */
    const char *condition; /* tried from the last target to the first, which has none */
    const char *triple;    /* for libclang, where types differ from this machine's; else NULL */
    const char *undefines; /* names, separated by spaces */
    const char *defines;   /* the same, as NAME=VALUE */
    bool lacks_attributes; /* GCC's */
} Target;

extern const Target targets[TARGET_COUNT];
