#pragma once

#include "model/model.h"
#include "model/targets.h"

/* With neither a model nor an error, it is a reading as C++ that would add nothing to C's. */
typedef struct {
    Model *model;            /* of one view, and not resolved */
    const Model *in_c;       /* for a reading as C++, the same target's as C */
    const char *error;       /* "file.h:7: ..." */
    GHashTable *only_in_cxx; /* names of the declarations that a reading as C++ passed over */
} TargetReading;

typedef struct TargetScan TargetScan;

/* Scans again what `host` was scanned from. The first reading is `host` itself. */
TargetScan *target_scan_start(const Model *host);
/* The other readings in turn, from the second to the last. */
TargetReading target_scan_next(TargetScan *self);
