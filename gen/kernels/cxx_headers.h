/* A C++ program may include the header that gave a kernel its type, before NAME.h or after it. A
 * restated type would clash with the real one, and nothing can tell that a header will follow. So
 * in C++, NAME.h includes that header itself, and each name of C's stands for the real type.
 *
 * It does so only where the program could include the header too. Otherwise the types are restated,
 * as they are for C. */
#pragma once

#include "kernels/build.h"

/* Once all types have their names, this chooses the headers that can stand beside them.
 * `functions` holds the launchers' names. */
void cxx_headers_join(Interface *joined, GPtrArray *steps, GHashTable *functions);

/* The names that NAME.h has to declare for the type: its own, and those of its enumerators. */
bool cxx_type_needs_alias(const CxxType *type);
GPtrArray *cxx_type_constants(const CxxType *type);
