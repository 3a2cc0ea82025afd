/* Works out what the runtime knows of each library: its description, with versions filled in and
 * other libraries' names replaced by their files. */
#pragma once

#include "model/model.h"
#include "search/info.h"

struct cuda_dyn_info *library_info(const Model *model, Library *library, System system,
                                   const char *prefix);

/* Sets `info` and `ahead` of each library that the loader loads. `other` is the model of
 * --also-toolkit, or NULL. */
void resolve_library_infos(Model *model, const Model *other, const char *prefix);

/* The same for the libraries in the values of --require, and sets `required`. */
void resolve_requirements(Model *model, const Model *other, char **lists, const char *prefix);

/* How to install it, with CUDA's major version where that is known. */
const char *library_remedy(const Model *model, const Library *library);
