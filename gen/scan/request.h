/* What to scan. */
#pragma once

#include "base/base.h"

typedef struct ScanRequest {
    const char *path;
    const char *text; /* stands in for the file at `path`; NULL to read that */
    GPtrArray *descriptions;
    GPtrArray *include_dirs; /* the user's */
    GPtrArray *system_dirs;  /* the toolkit's */
    GPtrArray *defines;
    bool restating;

    /* scan() finds these out. */
    const char *prelude; /* of the described libraries */
    bool as_cxx;         /* the headers do not compile as C, so the first view is C++ too */
    bool for_windows;    /* see scan/c_library.h */
} ScanRequest;
