/* Finds the names that a source file, object or archive uses. */
#ifndef RESOLVE_USED_BY_H
#define RESOLVE_USED_BY_H

#include "base/base.h"

typedef struct {
    bool from_source; /* the names are as users write them; else they are exact symbols */
    bool partial;     /* only the known names could be looked for */
    GPtrArray *names;
    GHashTable *set; /* the same */
} Uses;

/* `known` is searched for by text in objects that keep no plain symbol table, as LTO's. */
Uses used_by(const char *path, GPtrArray *known);

/* Adds each function that the text defines to `bodies`, with the tokens of all its overloads. */
void collect_definitions(GHashTable *bodies, const char *text, size_t size);

#endif
