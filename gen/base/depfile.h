/* A depfile is a rule that tells make, ninja or CMake which files a command read. */
#ifndef BASE_DEPFILE_H
#define BASE_DEPFILE_H

#include "base/base.h"

const char *depfile_text(GPtrArray *targets, GPtrArray *inputs);

/* Whether the text is laid out as ours are. It cannot have a banner: ninja allows no comment. */
bool is_depfile(const char *text);

#endif
