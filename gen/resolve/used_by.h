/* Finds the names that a source file uses, without preprocessing it. Objects go to objects.h. */
#pragma once

#include "resolve/objects.h"

typedef bool NameFilter(void *context, const char *name, bool is_called);

/* `known` is for objects_read(). A source may hold millions of names, so it gives only those that
 * pass the filter. */
Uses used_by(const char *path, GPtrArray *known, NameFilter *matters, void *context);

/* Adds each function that the text defines to `bodies`, with the tokens of all its overloads. */
void collect_definitions(GHashTable *bodies, const char *text, size_t size);
