/* Keeps two different loaders from crossing over in one executable.
 *
 * The stubs are weak, so the linker would take the first loader's and say nothing. Each loader
 * therefore defines a symbol that names its version of each library, and cuda_dyn.h asks for those.
 * That pulls a second, different loader out of its archive, and the two then collide on a symbol
 * whose name explains why. A loader is not pulled if an earlier one gives all that it would, and so
 * that one is shared.
 *
 * Loaders with one prefix collide even if they have no library in common. The part "identity" of
 * templates/source_parts.c.in explains that, with a symbol in assembly: compilers emit it before
 * those of C, and linkers report in that order. */
#pragma once

#include "model/model.h"

/* For cuda_dyn.h, and for cuda_dyn.c. */
const char *emit_identity_references(const Model *model);
const char *emit_identity_definitions(const Model *model);
