/* `cuda-dyn kernels` has four stages. inputs.c finds the sources. build.c gets an artifact for
 * each, from nvcc or from the cache: its compiled code and its interface (interface.h). names.c
 * joins the interfaces into one kernel set, and launchers.c prints that. The other products, such
 * as PTX, are the artifacts themselves. This file holds what every stage shares. */
#pragma once

#include "base/command.h"
#include "kernels/helpers.h"

extern const Command kernels_command;

typedef enum { EMIT_C, EMIT_PTX, EMIT_CUBIN, EMIT_FATBIN, EMIT_LIBRARY } Emit;

/* The command line, with the environment's defaults filled in. */
typedef struct {
    const char *folder, *name, *prefix, *loader, *cache;
    Emit emit;
    GPtrArray *include_dirs, *defines, *passed_on;
    int opt_level, threads; /* -1 if not given */
    int jobs;
    bool debug, lineinfo, shared_runtime, verbose, dry_run;

    /* From all of nvcc's options, wherever they were given; see passed_on.h. */
    GPtrArray *search_dirs, *macros;
    GPtrArray *host_search_dirs; /* what the environment adds for the host's C++ compiler */
    GPtrArray *named_files;      /* such as options files */
    const char *cxx_standard;    /* as an option for libclang */
    bool relocatable, links_libraries;
} Settings;

#define RELOCATABLE_REMEDY                                                                         \
    "For device code from another file, or to launch a kernel from a kernel, add -- -rdc=true"

typedef struct {
    const char *path; /* as the user wrote it */
    const char *real_path;
    const char *stem; /* its file name without .cu, and unique among the sources */
} Source;

/* inputs.c: expands files, folders and globs. Adds each folder that it lists to `folders`. */
GPtrArray *sources_find(GPtrArray *inputs, GPtrArray *folders);
