/* The entry points are the runtime's functions that nvcc writes calls to, all named __cuda...
 * No source names them, and an object with kernels needs them as a set. */
#pragma once

#include "model/model.h"
#include "resolve/objects.h"

/* Thrust and CUB call the runtime from their headers, which --used-by does not read. */
bool is_template_library(const char *name);

/* Chooses what the file at `path` needs if it holds kernels. */
void choose_entry_points_for(const Model *model, const char *path, const Uses *uses);

/* --only cannot tell whether a program has kernels, so any function of the runtime brings them. */
void choose_entry_points_with_runtime(const Model *model);

/* Whether the loader is to record the registration of kernels. */
bool has_entry_points(const Model *model);

/* Whether a symbol is one that src/nvcc defines, or nvcc's device link. No header has those. */
bool registers_kernels(const char *symbol);
