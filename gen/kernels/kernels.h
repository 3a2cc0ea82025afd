/* `cuda-dyn kernels` compiles .cu files, and writes C functions that launch their kernels.
 *
 * It never interprets CUDA itself. nvcc compiles each source into an artifact (artifacts.h), and
 * leaves its preprocessed text and its PTX behind. From those, scan/ reads the source's interface
 * (interface.h): its kernels, its variables, and the types that they take, as the device compiler
 * saw them. That is slow, so the cache keeps each artifact with its interface.
 *
 * The rest is quick, and is done on every run. The interfaces are joined into one kernel set
 * (kernel_set.h), every name in it is settled, and it is printed as NAME.h and NAME.c. The other
 * products, such as PTX, are the artifacts themselves. command.c leads through these stages. */
#pragma once

#include "base/command.h"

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

    /* From all of nvcc's options, wherever they were given; see passed_on.c. */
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
} KernelSource;

/* inputs.c: expands files, folders and globs. Adds each folder that it lists to `folders`. */
GPtrArray *sources_find(GPtrArray *inputs, GPtrArray *folders);

/* passed_on.c: fills the fields of the settings that follow from all of nvcc's options. */
void passed_on_read(Settings *settings);
