/* This machine's GPUs, as the driver reports them. */
#pragma once

#include "base/base.h"

typedef struct {
    const char *name;
    int major, minor; /* the compute capability */
    size_t memory;
} Gpu;

/* Loads the driver and initialises CUDA. If the result is empty, `*problem` says why. */
GPtrArray *gpus_present(const char **problem);
