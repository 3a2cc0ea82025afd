/* Loads libraries into the generator itself, with the search that the emitted code runs. */
#pragma once

#include "model/model.h"
#include "search/search.h"

/* Searches for the library under the version that the model gives it. */
struct cuda_dyn_loaded *probe_library(const Model *model, Library *library);
