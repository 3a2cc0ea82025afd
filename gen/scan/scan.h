/* Headers in, model out. */
#pragma once

#include "model/model.h"
#include "scan/request.h"

Model *scan(const ScanRequest *request);

/* Compiles `text`. Returns its first error with the line that has it, or NULL. */
const char *scan_first_error(const char *text, GPtrArray *include_dirs, bool as_cxx);

/* libclang's name and version. */
const char *scan_clang_version(void);
