/* Headers in, model out. This folder asks libclang what the headers mean, and decides nothing.
 *
 * One parse of the headers is a view (view.h). There are two: C, and C++ with the macros defined
 * under which headers rename their functions. The second adds only what the first lacks. Each is
 * read in three passes: the files and their macros (headers.c), the directives that libclang does
 * not record (directives.c), and the declarations (decls.c, types.c). A standalone header needs
 * further readings, as other compilers would make them (targets.c). */
#pragma once

#include "model/model.h"

Model *scan(const ScanRequest *request);

/* Compiles `text`. Returns its first error with the line that has it, or NULL. */
const char *scan_first_error(const Model *model, const char *text, GPtrArray *include_dirs,
                             bool as_cxx);

/* libclang's name and version. */
const char *scan_clang_version(void);

/* Evaluates integer constant expressions as C does after the headers. Many take as long as one.
 * `values` then maps each to its int64_t, or to NULL if it is no such constant. An expression
 * is left out if one before it has led the parser astray. */
void scan_constants(const Model *model, GPtrArray *expressions, GHashTable *values);
