/* A depfile is a rule that tells make, ninja or CMake which files a command read.
 *
 * The three agree on how to spell a space, but not ; or | and their like. An input with such a
 * path is named through a link in .cuda-dyn/ beside the depfile. Where that cannot be, make's
 * spelling is used; ninja then finds no such file and runs the rule again. */
#pragma once

#include "base/base.h"

const char *depfile_text(const char *depfile, GPtrArray *targets, GPtrArray *inputs);

/* Whether the text is laid out as ours are. It cannot have a banner: ninja allows no comment. */
bool is_depfile(const char *text);
