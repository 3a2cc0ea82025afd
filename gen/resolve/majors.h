/* Prepares one pair for several toolkits. It holds a model for each major version of CUDA among
 * them, and each model must also serve that major's other releases. */
#pragma once

#include "model/model.h"
#include "model/toolkit.h"

/* A Toolkit for each major among those in `folders`, the newest first. It is that major's newest
 * release, with the older ones behind it for the libraries that it lacks. */
GPtrArray *majors_find(GPtrArray *folders);

/* Marks the model as that toolkit's share of the pair. */
void majors_adopt(Model *model, const Toolkit *toolkit);

/* Which of `others`, from --also-toolkit, a program compiled against `own` accepts. May be NULL. */
Toolkit *majors_other_toolkit(const Toolkit *own, GPtrArray *others);
