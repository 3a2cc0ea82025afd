/* Joins the interfaces of all sources into one kernel set, and settles every name in it. C++ has
 * namespaces, overloads and a scope for each source, while NAME.h has one scope for all. So a type
 * that two sources define alike is kept once, and what would clash gets a longer name and a note.
 */
#ifndef KERNELS_NAMES_H
#define KERNELS_NAMES_H

#include "kernels/build.h"

/* Everything that NAME.h and NAME.c say. */
typedef struct {
    Interface interface;
    GPtrArray *modules; /* the Step that compiled each */
    GPtrArray *architectures;
} KernelSet;

const KernelSet *names_settle(GPtrArray *steps, GPtrArray *architectures, const char *prefix);

#endif
