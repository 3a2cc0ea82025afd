/* Brings the artifacts up to date. Each comes from one step, which is one run of nvcc. The steps
 * that the cache cannot answer run side by side with --keep, and what nvcc leaves behind tells
 * which headers it read and what the source's interface is. */
#pragma once

#include "kernels/cache.h"
#include "kernels/nvcc.h"

typedef struct {
    const Source *source; /* NULL for one that joins objects */
    const char *file;     /* the name of what it makes */
    GPtrArray *command;
    GPtrArray *objects; /* the steps whose files it takes */
    Artifact *artifact;
} Step;

/* Returns the steps whose artifacts are the products: the archive, the linked module, or else one
 * or more for each source. Adds every file that they were made from to `inputs`. */
GPtrArray *build(const Nvcc *nvcc, const Settings *settings, GPtrArray *sources,
                 GPtrArray *architectures, GPtrArray *inputs);
