/* The notes on what gets no stub, or one with limits. */
#pragma once

#include "model/model.h"

void report_unbound(const Model *model);

/* The library that declares the name, or else the one whose symbols begin like it, or NULL. */
const Library *presumed_owner(const Model *model, const char *name);

/* Names the functions that the --used-by files call, that are a known library's, and that get no
 * stub. The linker could not say why or what to do. `inputs` holds the Uses of each file. */
void report_unsupplied(const Model *model, GPtrArray *inputs);
