/* Lists a module's kernels and variables from nvcc's intermediate files. The PTX has the symbols
 * and the parameters' sizes. The host stub spells each in C++, template arguments included. */
#ifndef KERNELS_ENTRIES_H
#define KERNELS_ENTRIES_H

#include "kernels/interface.h"

/* Adds what one architecture's PTX holds. `stub` may be "". `users_text` tells the user's own
 * names from those that library headers bring along. */
void entries_read(Interface *interface, const char *source, const char *ptx, const char *stub,
                  const char *users_text);

#endif
