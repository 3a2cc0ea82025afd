/* The names that NAME.h has to leave to others: the C library, and the loader. A list gives the
 * first, so that the output is the same on every system. The second are read from the very texts
 * that the loader and the launchers are made of. */
#pragma once

#include "base/base.h"

bool is_of_the_c_library(const char *name);

/* `loader` is what --prefix gave. */
bool is_of_the_loader(const char *name, const char *loader);

/* The words of an embedded list, without its comments. */
GPtrArray *listed_names(const char *path);
