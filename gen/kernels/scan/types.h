/* Restates C++ types in C, with the layout that they have on the device. A translator walks from
 * each parameter through all the types that it reaches, and adds a Definition to the interface for
 * each that has a name. What C cannot express is refused, unless it lies behind a pointer. */
#pragma once

#include "kernels/scan/host_view.h"

typedef struct {
    const KernelScan *scan;
    GPtrArray *reached;
    GHashTable *reached_by_decl;
    GHashTable *taken;  /* names in C */
    GArray *pointed_to; /* structs that are still to be defined */
    const char *problem;
    unsigned depth;
} Translator;

Translator *translator_new(const KernelScan *scan);

/* NULL if C cannot express it; `problem` then says why, as in "holds a reference". */
Type *restate_parameter(Translator *self, CXType type, int64_t *size);

/* Defines the structs that have so far only been pointed to, settles what comes from shared
 * headers, and notes what is left out. */
void translator_finish(Translator *self);

/* layout.c */

/* Why a copy of its fields would not be the whole of the record, or NULL. */
const char *record_obstacle(CXCursor record, GArray *fields, bool users_own);
/* Gives the record and its members the packing and alignment that put each field where it is in
 * C++. Returns whether there are any such. */
bool record_reproduce_layout(Decl *record, CXType type, GArray *fields);
