/* A library's facts: the "key=value" strings that steer the runtime's search. */
#ifndef RESOLVE_LIBRARY_INFO_H
#define RESOLVE_LIBRARY_INFO_H

#include "model/model.h"

/* The libraries that a key of [library] names. */
GPtrArray *related_libraries(const Model *model, const Library *library, const char *key);

/* Those that are loaded ahead of it. */
GPtrArray *libraries_ahead(const Model *model, const Library *library);

/* The facts that hold on every system. */
GPtrArray *facts_common(const Model *model, const Library *library, const char *prefix);

/* Those of "linux" or "windows". */
GPtrArray *facts_for_system(const Model *model, Library *library, const char *system,
                            const char *prefix);

/* The library's file name there, or NULL. */
const char *facts_file(const Model *model, Library *library, const char *system);

#endif
