/* Reads the model's macros from the text of their headers. */
#ifndef MODEL_MACROS_H
#define MODEL_MACROS_H

#include "base/tokens.h"
#include "model/model.h"

/* Fills the macro's parameters and body. Most macros are never looked at, so this waits. */
void macro_parse(Macro *macro);
/* The macro of this name in `table`, unless a later #undef removed it. */
Macro *macro_find(GHashTable *table, const char *name);
/* "NAME(a, b) body", on one line. */
char *macro_definition(Macro *macro);

/* The C library's macros are left as they are. Each macro that is expanded is added to `used`,
 * if that is not NULL. Returns NULL if the expansion is malformed or runs away. */
GPtrArray *macros_expand(GHashTable *table, GPtrArray *tokens, GPtrArray *used);

/* Whether the macro stands under "#ifndef NAME"; `alone` tells if "#endif" follows at once. */
bool macro_is_conditional(const Macro *macro, bool *alone);

const Macro *include_guard(const Header *header);

#endif
