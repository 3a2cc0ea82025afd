/* Prepares one pair for several toolkits. It holds a model for each major version of CUDA among
 * them, and each model must also serve that major's other releases. */
#pragma once

#include "resolve/load.h"

/* The toolkits of one major version. */
typedef struct {
    Toolkit *newest;
    GPtrArray *older; /* newest first */
} Major;

/* The majors among the toolkits in `folders`, the newest first. */
GPtrArray *majors_find(GPtrArray *folders);

/* The newest release's model, with the libraries and functions that only older ones have. */
Model *majors_load(const Major *major, const LoadRequest *request);

/* Which of `others`, from --also-toolkit, a program compiled against `own` accepts. May be NULL. */
Toolkit *majors_other_toolkit(const Toolkit *own, GPtrArray *others);
