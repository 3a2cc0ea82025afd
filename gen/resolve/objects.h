/* Reads the symbols that an object or an archive needs. Each offset in the file is checked before
 * it is followed, since the file may be damaged. */
#pragma once

#include "base/base.h"

typedef struct {
    bool from_source; /* the names are as users write them; else they are exact symbols */
    bool partial;     /* only the known names could be looked for */
    GPtrArray *names;
    GHashTable *set;     /* the same */
    GHashTable *defined; /* the symbols that an object gives to others */
} Uses;

void uses_add(Uses *uses, const char *name);

/* False if the file is neither. `known` is searched for by text in objects that keep no plain
 * symbol table, as LTO's. */
bool objects_read(Uses *uses, const char *path, GPtrArray *known);
