/* The user's cache of archives. Each folder in it serves one toolkit, compiler and set of options.
 */
#pragma once

#include "switch/headers.h"
#include "switch/linker.h"

/* The folder, with current archives for these of Linked. Other links wait until cache_release(). */
const char *cache_acquire(const Headers *headers, GPtrArray *libraries, const Linker *linker,
                          const LinkSettings *settings);
void cache_release(void);
