/* Finds the types of kernels' parameters, and restates them in C. */
#ifndef KERNELS_SCAN_PARAMETERS_H
#define KERNELS_SCAN_PARAMETERS_H

#include "kernels/interface.h"
#include "kernels/kernels.h"
#include "kernels/preprocessed.h"

typedef struct {
    Interface *interface; /* lists the kernels, and gets their parameters and definitions */
    const char *source;
    const char *text; /* the source as nvcc preprocessed it for the device */
    const Preprocessed *parts;
    const Settings *settings;
} KernelScan;

/* Parses up to `width` sources at a time. */
void scan_kernels(GPtrArray *scans, int width);

#endif
