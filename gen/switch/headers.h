/* Finds the headers of the very versions that were linked, since stubs from another major version
 * would load another library. Those that were installed with the linked files come first. */
#pragma once

#include "switch/plan.h"

typedef struct {
    const char *toolkit;     /* NULL if the libraries need none */
    GPtrArray *extra;        /* the folders of libraries that are installed apart from it */
    GPtrArray *include_dirs; /* all that the generator will search */
} Headers;

/* `libraries` are of Linked. Fails, saying what to install, if there are none. */
Headers headers_for(const Plan *plan, GPtrArray *libraries, const LinkSettings *settings);
