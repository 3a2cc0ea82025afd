/* Headers in, model out. */
#pragma once

#include "model/model.h"

typedef struct ScanRequest {
    const char *path;
    const char *text; /* stands in for the file at `path`; NULL to read that */
    GPtrArray *descriptions;
    GPtrArray *include_dirs; /* the user's */
    GPtrArray *system_dirs;  /* the toolkit's */
    GPtrArray *defines;
    bool restating;
} ScanRequest;

Model *scan(const ScanRequest *request);

/* Compiles `text` as C. Returns its first error with the line that has it, or NULL. */
const char *scan_first_error(const char *text);

/* libclang's name and version. */
const char *scan_clang_version(void);
