#pragma once

#include "model/model.h"
#include "model/targets.h"

typedef struct {
    Model *model;      /* of the C view alone, and not resolved; NULL after an error */
    const char *error; /* "file.h:7: ..." */
} TargetReading;

/* Scans again what `host` was scanned from. The first reading is `host` itself. */
void scan_targets(Model *host, TargetReading readings[TARGET_COUNT]);
