#pragma once

#include "resolve/standalone/restatement.h"

/* `vendor` is what a source file gets instead if it has included the libraries' own headers. */
char *emit_standalone(const Model *model, const Restatement *plan, const char *vendor);
