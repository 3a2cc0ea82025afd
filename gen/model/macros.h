/* A Macro is only a place in a header's text: there are thousands, and most are never looked at.
 * These functions read one from there when it is wanted, and change nothing. */
#ifndef MODEL_MACROS_H
#define MODEL_MACROS_H

#include "base/tokens.h"
#include "model/model.h"

GPtrArray *macro_parameters(const Macro *macro); /* names */
GPtrArray *macro_body(const Macro *macro);       /* tokens */
/* The macro of this name in `table`, unless a later #undef removed it. */
Macro *macro_find(GHashTable *table, const char *name);
/* "NAME(a, b) body", on one line. */
char *macro_definition(const Macro *macro);

/* The C library's macros are left as they are, and so is `within`, whose body the tokens may be.
 * Each macro that is expanded is added to `used`, if that is not NULL. Returns NULL if the
 * expansion is malformed or runs away. */
GPtrArray *macros_expand(GHashTable *table, GPtrArray *tokens, const Macro *within,
                         GPtrArray *used);

/* Whether the macro stands under "#ifndef NAME"; `alone` tells if "#endif" follows at once. */
bool macro_is_conditional(const Macro *macro, bool *alone);

const Macro *include_guard(const Header *header);

#endif
