#pragma once

#include "resolve/standalone/restatement.h"

/* The macro by which a standalone header learns that it is to use the installed headers. */
#define FOLLOWS_HEADERS "CUDA_DYN_FOLLOWS_HEADERS_"

/* `vendor` is what a source file gets instead if it has included the libraries' own headers. */
char *emit_standalone(const Model *model, const Restatement *plan, const char *vendor);
