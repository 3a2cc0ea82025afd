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

/* Fills in each object's symbols from an archive that holds just these objects, in this order.
 * Returns false if it is no such archive, or has no index. */
bool archive_read_symbols(const char *bytes, size_t size, GPtrArray *objects);
