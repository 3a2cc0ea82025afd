/* Names the functions that the --used-by files call, that are a known library's, and that get no
 * stub. The linker would name them too, but could not say why or what to do. */
#pragma once

#include "model/model.h"

/* The library that declares the name, or else the one whose symbols begin like it, or NULL. */
const Library *presumed_owner(const Model *model, const char *name);

/* `inputs` holds the Uses of each file. */
void report_unsupplied(const Model *model, GPtrArray *inputs);
