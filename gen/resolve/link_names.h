/* The names by which a linker knows a library: its link name, its files and its symbols. None of
 * this needs a header. */
#pragma once

#include "base/binary.h"
#include "model/description.h"

/* What follows -l: "cublasLt" for libcublasLt.so.13. On Windows a library also answers to its DLL's
 * name without the version, such as "nvml". */
GPtrArray *link_names(const Description *about, System target);
/* NULL if `file` is not named as a shared library of Linux. */
const char *link_name_of(const char *file);

/* Whether `file` is the library or one of its parts, in that major version, or in any for -1. */
bool is_file_of(const Description *about, int major, const char *file);
const Description *library_in_file(GPtrArray *descriptions, const char *file);

/* Whether it is NVIDIA's and no description covers it, as with TensorRT. */
bool is_other_cuda_file(const char *file);

/* The library whose prefix the symbol has, or NULL. */
const Description *library_of_symbol(GPtrArray *descriptions, const char *symbol);

/* Whether NVIDIA's runtime is inside the file, even if that is stripped. */
bool has_static_runtime(const Binary *file);
