/* Some headers define constants or functions that are not static, as cutensor.h does. In C, any two
 * files that include such a header then clash at linking. Our output includes headers in files
 * that never asked for them, so it has to make those definitions harmless. Both texts go before
 * the includes. */
#pragma once

#include "model/model.h"

/* For cuda_dyn.h, whose users may want the definitions: makes them weak. */
const char *emit_weak_definitions(const Model *model);

/* For cuda_dyn.c, which has no use for those of `library`: gives them names of its own. */
const char *emit_renamed_definitions(const Model *model, const Library *library);
