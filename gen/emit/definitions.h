/* Some headers define constants or functions that are not static, as cutensor.h does. In C, any two
 * files that include such a header then clash at linking. Our output includes headers in files
 * that never asked for them, so it has to make those definitions harmless. */
#pragma once

#include "model/model.h"

/* For cuda_dyn.h, whose users may want the definitions: lets the linker keep any one copy of those
 * that `includes` bring in. */
const char *emit_sharing_definitions(const Model *model, const char *includes);

/* For cuda_dyn.c, which has no use for those of `library`: macros that give them other names. */
const char *emit_renamed_definitions(const Model *model, const Library *library);
