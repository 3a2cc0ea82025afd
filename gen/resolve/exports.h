/* Finds shared libraries on this machine, and reads what they export and need, as a linker would
 * see it. None is ever loaded. */
#pragma once

#include "base/binary.h"

/* The first 64-bit ELF library that matches `pattern`: in LIBRARY_PATH, `folders`,
 * LD_LIBRARY_PATH, or the system's folders. NULL if there is none. */
const char *find_library(const char *pattern, GPtrArray *folders);

/* Each symbol's default version, or "" if it has none. All its versions are there too, as
 * "symbol@VERSION". NULL if the file has been stripped of its sections. */
GHashTable *exports_of(const char *path);

typedef struct Need {
    const char *name;
    Binary *file;          /* NULL if it was not found */
    const struct Need *by; /* NULL for the file that was asked about */
} Need;

/* An array of Need: `root`, and then the libraries that it needs, directly or not, in the order in
 * which an OS loader searches them. Each is looked for on the run paths, among the Binary files
 * that are `at_hand`, beside the file that needs it, and as above. */
GPtrArray *needs_of(Binary *root, GPtrArray *at_hand);

/* "app -> libgpu.so -> libcudart.so.13" */
const char *chain_to(const Need *need);

/* The paths of those that are found. */
GPtrArray *dependencies_of(const char *path);
