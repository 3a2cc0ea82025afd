/* Small things that several stages of `kernels` need. */
#pragma once

#include "base/base.h"

/* MD5, in hexadecimal. */
const char *digest_of(const char *bytes, size_t size);

const char *replace_matches(const char *text, const char *pattern, const char *by);

void sort_paths(GPtrArray *paths);
