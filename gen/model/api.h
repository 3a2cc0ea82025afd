/* An API that lies in several files, as NPP does, is a library for each file. */
#pragma once

#include "model/model.h"

/* The API's own name, as in CUDA_DYN_NPP, stands for the first of its files that is bound. */
bool stands_for_api(const Model *model, const Library *member);
