#pragma once

#include "model/model.h"
#include "model/targets.h"

typedef struct {
    Model *model;      /* of one view, and not resolved; NULL after an error */
    const char *error; /* "file.h:7: ..." */
    int same_as;       /* its own index, or an earlier reading's if it cannot differ from that */
    GHashTable *only_in_cxx; /* names of the declarations that a reading as C++ passed over */
} TargetReading;

/* Scans again what `host` was scanned from. The first reading is `host` itself. */
void scan_targets(Model *host, TargetReading readings[READING_COUNT]);
