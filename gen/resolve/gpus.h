/* This machine's GPUs, as the driver reports them. */
#ifndef RESOLVE_GPUS_H
#define RESOLVE_GPUS_H

#include "base/base.h"

typedef struct {
    const char *name;
    int major, minor; /* the compute capability */
    size_t memory;
} Gpu;

/* Loads the driver and initialises CUDA. If the result is empty, `*problem` says why. */
GPtrArray *gpus_present(const char **problem);

#endif
