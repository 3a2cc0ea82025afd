/* Questions about cursors and types that several files here ask of libclang. */
#pragma once

#include "kernels/scan/kernel_scan.h"
#include "scan/parse.h"

/* As the line markers name it. */
const char *file_at(CXSourceLocation location);
const char *file_of(CXCursor cursor);
/* Neither the system's nor the toolkit's. */
bool is_users_file(const KernelScan *scan, const char *file);
bool is_users(const KernelScan *scan, CXCursor cursor);
/* A namespace or an extern "C" block. */
bool is_plain_scope(CXCursor cursor);

CXCursor definition_of(CXType type);
/* With its scopes and template arguments, or the typedef that names it. NULL if nothing does. */
const char *qualified_name(CXCursor cursor);
/* The same, as code after the declaration would write it. There must be such a name. */
const char *name_in_code(CXCursor cursor);
/* A record's fields, as CXCursor values. The caller frees the array. */
GArray *fields_of(CXType record);

/* For a canonical integer type, bool included. */
bool is_unsigned(CXType type);
CXType integer_type_of(CXCursor enumeration);
int64_t enumerator_value(CXCursor enumerator);
