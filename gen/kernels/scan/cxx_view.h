/* Reads the user's headers as a C++ program's compiler will, for the types that C does not get from
 * them. A probe after each header names every such type, which tells those that the header gives.
 *
 * A restated type would clash with the program's own, so in C++ NAME.h includes the header instead,
 * if that is safe: see cxx_headers.h. A type that is not restated is only compared, since a program
 * can pass its own through a pointer or an untyped launcher. */
#pragma once

#include "kernels/scan/host_parse.h"

/* `headers` are the real paths of those that define any reached type. */
void cxx_view_compare(const KernelScan *scan, GPtrArray *headers, GPtrArray *types);
