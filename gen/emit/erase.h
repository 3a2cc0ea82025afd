/* Types as the calling convention sees them, for stubs that include no library header: a pointer
 * is void *, an enum its integer, and a struct that goes by value a private copy. */
#pragma once

#include "model/model.h"

typedef struct {
    GHashTable *copies; /* by the original struct or union */
    GHashTable *spellings;
    GString *definitions;
} Eraser;

Eraser eraser_new(void);

/* The name of a field in its struct's private copy. */
const char *erased_field_name(guint index);

/* The spelling of a parameter's or a result's erased type. */
const char *erase(Eraser *self, const Type *type);
