/* What a prototype says beyond its type. Only a standalone header needs it. */
#pragma once

#include "model/model.h"
#include "scan/cursors.h"

/* `known`, which may be NULL, with the attributes of this function or function pointer, as C. */
const char *add_call_attributes(const char *known, CXCursor declaration);

/* Whether the declarator spells out a list of parameters, as `int (*f)(int)` does. */
bool spells_parameters(const Type *type);
/* Gives the parameters that `type` spells out the names that they have in the declaration. */
void name_parameters(Type *type, CXCursor declaration);
