/* Gives the constants that descriptions name their values. */
#ifndef RESOLVE_EVALUATE_H
#define RESOLVE_EVALUATE_H

#include "model/model.h"

/* An integer constant expression of macros and enumerators. */
bool evaluate(const Model *model, const char *expression, int64_t *value);

#endif
