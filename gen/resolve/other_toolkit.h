/* --also-toolkit: decides which functions may be called in another major version's libraries. */
#pragma once

#include "resolve/load.h"

/* Scans the other toolkit, marks the libraries that are `per_toolkit`, and gives each
 * function that must not be called there its `refusal`. Returns the other toolkit's model. */
Model *accept_other_toolkit(Model *model, const LoadRequest *request, const Toolkit *own,
                            Toolkit *other);
