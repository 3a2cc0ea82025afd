/* Reads descriptions against a scanned model: versions, statuses and renames. */
#pragma once

#include "model/model.h"

void libraries_resolve(Model *model);

/* From the scanned macros, or else from the text of its version header. -1 if neither says. */
int library_major(const Model *model, Library *library);

/* A call of the description, checked against the headers and with its exact symbol. May be NULL. */
const VersionCall *library_version_call(const Model *model, const Library *library,
                                        const VersionCall *call, const char *group,
                                        const char *key);
