/* Static libraries, in the System V format that the linkers of Linux and Windows all read.
 *
 * An archive is its members in a row, after an index that says which member defines each symbol.
 * A linker takes only the members that it needs. */
#pragma once

#include "base/base.h"

typedef struct {
    const char *name;
    const char *bytes;
    size_t size;
    GPtrArray *symbols; /* those that it defines */
} Object;

/* The same members give the same bytes. */
GString *archive_of(GPtrArray *objects);

/* An array of Object, or NULL if it is no archive or has no index. A NUL must follow the bytes. */
GPtrArray *archive_read(const char *bytes, size_t size);
