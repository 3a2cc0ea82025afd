/* Reads what a shared library on this machine exports, as a linker would see it. The library is
 * never loaded. */
#pragma once

#include "base/base.h"

/* The first 64-bit ELF library that matches `pattern`: in LIBRARY_PATH, `folders`,
 * LD_LIBRARY_PATH, or the system's folders. NULL if there is none. */
const char *find_library(const char *pattern, GPtrArray *folders);

/* Each symbol's default version, or "" if it has none. All its versions are there too, as
 * "symbol@VERSION". NULL if the file has been stripped of its sections. */
GHashTable *exports_of(const char *path);

/* The paths of the libraries that it needs, directly or not, in the order that a loader searches
 * them. Those that are not found, beside it or as above, are left out. */
GPtrArray *dependencies_of(const char *path);
