/* Reads a source's interface from the files that nvcc leaves behind. Those show the source as the
 * device compiler saw it, so nothing here has to know CUDA's syntax or guess its macros. */
#pragma once

#include "kernels/interface.h"

/* What nvcc made of a source for one architecture. */
typedef struct {
    const char *architecture; /* "sm_90a" */
    const char *ptx, *stub;   /* the second may be "" */
    const char *preprocessed_path;
} Target;

/* A source as nvcc preprocessed it. One architecture's is called a view. */
typedef struct {
    const char *architecture; /* "sm_90" */
    const char *text;
    GPtrArray *files;
    GHashTable *system_files; /* the system's and the toolkit's; the others are the user's */
    const char *toolkit_include_dir;
    GString *users_text; /* the user's parts, and those that define size_t, int32_t and float4 */
    const char *digest;  /* of the code outside the toolkit, which tells whether two views differ */
} Preprocessed;

typedef struct {
    Interface *interface;
    const char *source;
    GPtrArray *targets; /* from the highest architecture down */
    GPtrArray *views;   /* of those targets whose text differs */
    GPtrArray *inputs;  /* gets any further files that the interface depends on */
    const Settings *settings;
} KernelScan;

Preprocessed *preprocessed_read(const char *text);

/* Lists the kernels and variables of all targets. */
void entries_read(const KernelScan *scan);

/* The symbol as C++ mangles it, without what relocatable code puts before it. */
const char *plain_symbol(const char *symbol);

/* Reads each scan's interface, parsing up to `width` views at a time. Fails if two
 * architectures disagree about a type. */
void scan_kernels(GPtrArray *scans, int width);
