/* Joins the interfaces of all sources into one kernel set, and settles every name in it. C++ has
 * namespaces, overloads and a scope for each source, while NAME.h has one scope for all. Kernels
 * and variables are named here, then the types in type_names.c, and last the parameters, which
 * nobody else sees and so give way to everything. */
#pragma once

#include "kernels/build.h"
#include "kernels/hidden_names.h"

/* Everything that NAME.h and NAME.c say. */
typedef struct {
    Interface interface;
    GPtrArray *hidden_names;
    const char *link_name; /* begins the symbols of NAME.c, and is no other set's */
    GPtrArray *modules;    /* the Step that made each */
    GPtrArray *architectures;
    int nvcc_version;
} KernelSet;

const KernelSet *names_settle(GPtrArray *modules, const Nvcc *nvcc, GPtrArray *architectures,
                              const Settings *settings);
