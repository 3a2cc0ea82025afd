/* Finds nvcc, and spells its command lines. nvcc passes its arguments on through a shell, and
 * splits some at commas. So -I and -D go around it in a response file, and a path at risk is
 * refused. */
#pragma once

#include "kernels/kernels.h"

typedef struct {
    const char *path;
    const char *root;
    const char *identity; /* changes when nvcc does */
    const char *release;  /* "13.0" */
    int version;          /* 13000 */
} Nvcc;

typedef struct {
    int number;
    const char *name; /* "90a" */
    bool machine_code, ptx;
} Architecture;

Nvcc *nvcc_find(const char *toolkit);

/* What nvcc prints for one option. */
const char *nvcc_ask(const Nvcc *nvcc, const char *option);

/* architectures.c: in rising order. `list` may be NULL; `origin` says where it came from. Code that
 * is `linked` on the device keeps no PTX. */
GPtrArray *architectures_choose(const Nvcc *nvcc, const char *list, const char *origin,
                                bool linked);

/* Fails unless the shell that nvcc starts would take `path` as text. */
void nvcc_require_plain_path(const char *path, const char *remedy);

/* For what becomes part of an intermediate file's path. */
void nvcc_require_no_comma(const char *name, const char *remedy);

/* The -I and -D options as a response file for the host compiler, if one of them would not get
 * through nvcc unharmed. Else NULL. */
const char *nvcc_response_file(const Settings *settings);

/* What decides the outcome of compiling `source`: nvcc itself, then options, then the file. */
GPtrArray *nvcc_compile_command(const Nvcc *nvcc, const Settings *settings,
                                const KernelSource *source, GPtrArray *architectures);
GPtrArray *nvcc_device_link_command(const Nvcc *nvcc, const Settings *settings,
                                    GPtrArray *architectures);
GPtrArray *nvcc_archive_command(const Nvcc *nvcc, const Settings *settings);

/* What a program needs to link the static library. */
const char *nvcc_link_flags(const Nvcc *nvcc, const Settings *settings);
