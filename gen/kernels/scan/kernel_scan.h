/* Reads a source's interface from the files that nvcc leaves behind. Those show the source as the
 * device compiler saw it, so nothing here has to know CUDA's syntax or guess its macros. */
#pragma once

#include "kernels/interface.h"

/* What nvcc made of a source for one architecture. */
typedef struct {
    const char *architecture; /* "sm_90a" */
    const char *ptx, *stub;   /* the second may be "" */
    const char *stem;         /* the path of its files, without their endings */
} NvccOutput;

/* A source as nvcc preprocessed it. One architecture's is called a view. */
typedef struct {
    const char *architecture; /* "sm_90" */
    const char *text;
    const char *toolkit_include_dir;
    GString *users_text; /* the user's parts, and those that define size_t, int32_t and float4 */
    const char *digest;  /* of the code outside the toolkit, which tells whether two views differ */
    bool is_from_msvc;   /* then its types have the sizes and the layout of Windows */
} Preprocessed;

typedef struct {
    Interface *interface;
    const Settings *settings;
    GPtrArray *inputs;        /* gets each file that nvcc read, or that the interface depends on */
    GHashTable *system_files; /* those of the system and the toolkit; the others are the user's */
    GPtrArray *targets;       /* from the highest architecture down */
    GPtrArray *views;         /* of those targets whose text differs */
} KernelScan;

/* intermediates.c: takes what is needed from nvcc's folder. It finds the targets and the views only
 * if there is an `interface` to read. */
KernelScan *intermediates_read(const char *folder, Interface *interface, GPtrArray *inputs,
                               const Settings *settings);

/* Neither the system's nor the toolkit's. */
bool is_users_file(const KernelScan *scan, const char *file);

/* parameters.c: reads each scan's interface, parsing up to `width` views at a time. Fails if two
 * architectures disagree about a type. */
void scan_kernels(GPtrArray *scans, int width);
