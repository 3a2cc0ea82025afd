/* Gives the constants that descriptions name their values. */
#pragma once

#include "model/model.h"

/* An integer constant expression of macros and enumerators. */
bool evaluate(const Model *model, const char *expression, int64_t *value);
