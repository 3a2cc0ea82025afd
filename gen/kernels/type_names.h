/* Joins the types of all sources, and gives them names that are free in NAME.h.
 *
 * A name goes to whoever has the better claim: first the launchers, then the shared headers, which
 * we cannot change, then the restated types in the order of the sources. A type that two sources
 * define alike is kept once. One whose name is gone gets its source's name before it, and a note.
 * A name of the C library's or the loader's gets an underscore after it.
 */
#pragma once

#include "kernels/build.h"

/* `taken` holds the launchers' names, and gets all the others. */
void type_names_settle(Interface *joined, GPtrArray *steps, const Settings *settings,
                       GHashTable *taken);

/* "a_" for a.cu. */
const char *stem_prefix(const Source *source);
