/* Loads libraries into the generator itself, with the search that the emitted code runs. */
#pragma once

#include "model/model.h"
#include "search/search.h"

/* Searches for the library under the version that the model gives it. */
struct cuda_dyn_loaded *probe_library(const Model *model, Library *library);

typedef struct {
    const char *name;
    int major, minor; /* the compute capability */
    size_t memory;
} Gpu;

/* The GPUs of this machine. Loads the driver and initialises CUDA. If the result is empty,
 * `*problem` says why. */
GPtrArray *gpus_present(const char **problem);
