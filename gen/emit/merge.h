/* Makes one pair out of the pairs for several major versions of CUDA.
 *
 * The other emitters know nothing of this: each major's pair is written whole, and the texts are
 * merged paragraph by paragraph. What they share stands once, and the rest under
 * "#if CUDA_DYN_CUDA_MAJOR == N". So the compiler sees exactly the pair of one major, after a few
 * lines that take N from cuda.h. */
#pragma once

#include "emit/emit.h"

/* The macro by which a standalone header learns that it is to use the installed headers. */
#define FOLLOWS_HEADERS "CUDA_DYN_FOLLOWS_HEADERS_"

/* `emissions` has an Emission for each major, the newest first. */
char *merge_headers(GPtrArray *emissions);
char *merge_sources(GPtrArray *emissions);
