#pragma once

#include "model/model.h"

/* Evaluates integer constant expressions as C does after the headers. Many take as long as one.
 * `values` then maps each to its int64_t, or to NULL if it is no such constant. An expression
 * is left out if one before it has led the parser astray. */
void scan_constants(const Model *model, GPtrArray *expressions, GHashTable *values);
