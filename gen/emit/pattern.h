/* One archive member for each function, as in an import library, so that a linker takes only the
 * stubs that a program calls.
 *
 * Running the compiler thousands of times would take a minute. But assembly stubs differ only in
 * their symbol, their library and their first CUDA version. So the user's compiler makes one stub,
 * the pattern, with blanks for those three, and each function gets a copy with the blanks filled
 * in. A blank for a name is longer than the name, and ends a C string wherever it stands. Nothing
 * in the object has to move, then, and this code knows neither its format nor its machine. */
#pragma once

#include "base/archive.h"
#include "emit/members.h"

MemberSource emit_pattern(void);

/* False if the object holds no stub, as when all stubs are in C. */
bool pattern_is_usable(const Object *pattern);
bool pattern_fits(const Decl *function);

/* An Object for each of the `functions`, which all fit. */
GPtrArray *pattern_copies(const Object *pattern, GPtrArray *functions);
