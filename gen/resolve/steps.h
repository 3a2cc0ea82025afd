/* The steps of libraries_resolve(), a file each. */
#pragma once

#include "model/model.h"

void resolve_names(Model *model);
void resolve_data(Model *model);
void resolve_status(const Model *model, Library *library);
GPtrArray *status_names(const Model *model, const Library *library); /* a Member for each */
bool sounds_like_success(const char *name);
void resolve_missing_results(const Model *model, const Library *library);
void resolve_first_versions(const Model *model, const Library *library);
