/* Lists the folders that may hold a CUDA toolkit, in the order in which they are tried. What is in
 * them is for toolkit.c to find out, or for `kernels`, which wants only nvcc. */
#pragma once

#include "base/base.h"

#define FROM_NVCC "nvcc on PATH"

typedef struct {
    const char *path;
    const char *origin; /* what led to it: "--toolkit", "CUDA_HOME", FROM_NVCC, ... */
} ToolkitRoot;

/* `chosen` alone, if it is not NULL. */
GPtrArray *toolkit_roots(const char *chosen);

/* The nvcc on PATH may be ccache or a script, whose own place says nothing. This runs it, to learn
 * where the real one lies. NULL if it is the real one, or gives no answer. */
const ToolkitRoot *root_behind_nvcc(void);
