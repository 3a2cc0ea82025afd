/* Reads a header as the program's compiler will: on its own, without nvcc's macros.
 *
 * A program may include the very header that gave a kernel its type. If C can read that header, it
 * is a shared header: NAME.h includes it instead of defining the type again, and the two views of
 * the type must agree. The types that C does not get from a header go on to cxx_view.h. */
#pragma once

#include "kernels/scan/host_parse.h"

/* Adds the shared headers to the scan's interface, and marks the definitions that they give. */
void host_view_compare(const KernelScan *scan, GPtrArray *reached);

/* Whether cuda.h or standard C has this name. NAME.h and NAME.c include those. */
bool is_reserved_name(const KernelScan *scan, const char *name);
