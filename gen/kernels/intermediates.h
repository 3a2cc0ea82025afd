/* With --keep, nvcc leaves three files for each architecture: the preprocessed source, the PTX and
 * a host stub. This takes what later stages need from them, since their folder is removed at once.
 */
#pragma once

#include "kernels/scan/kernel_scan.h"

typedef struct {
    GPtrArray *targets, *views; /* as in KernelScan */
    GPtrArray *inputs;
    bool has_obscure_input; /* see header_search_is_obscure() */
} Intermediates;

/* Adds each file that the preprocessor read to `inputs`. */
Intermediates *intermediates_read(const char *folder, bool with_targets, GPtrArray *inputs);
