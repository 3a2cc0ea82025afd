/* Finds a CUDA toolkit's headers, in the layouts of NVIDIA's installers, the HPC SDK, distros,
 * conda and pip wheels. */
#pragma once

#include "model/roots.h"

typedef struct {
    const char *root;   /* NULL if no toolkit was found */
    const char *origin; /* what led to it: "--toolkit", "CUDA_HOME", ... */
    GPtrArray *include_dirs;
    GString *looked; /* a line for each place that was tried */
    int version;     /* 13000 for 13.0; 0 if its headers do not say */
} Toolkit;

/* The first of toolkit_roots() that has CUDA's headers. Fails if `chosen` has none. */
Toolkit *toolkit_find(const char *chosen);
/* The same, but a folder with one of `lone_headers`, such as nvml.h, will do too. */
Toolkit *toolkit_find_for(const char *chosen, GPtrArray *lone_headers);
void toolkit_require(const Toolkit *toolkit);

/* "13.0" */
const char *toolkit_version(const Toolkit *toolkit);

/* Adds the include folders of a separate installation, such as cuDNN's. */
void toolkit_add_prefix(Toolkit *toolkit, const char *prefix);

/* The path of a header in `folders`, or NULL. */
const char *header_in(GPtrArray *folders, const char *name);
/* The path of a header in `folders`, or else in the system's. NULL if it is in neither. */
const char *find_header(GPtrArray *folders, const char *name);
bool is_system_include_dir(const char *folder);
/* On Windows, those of INCLUDE, or of the MinGW compiler on PATH. */
GPtrArray *system_include_folders(void);

/* Reads "#define MACRO NUMBER" from a header without parsing it. */
bool header_number(const char *path, const char *macro, int64_t *value);
