/* Which members each archive has.
 *
 * Every archive holds its own library's stubs, and the same copy of the loader and of all states. A
 * linker takes each shared member from the first archive that needs it, so any order and repetition
 * of -l flags gives one loader. */
#pragma once

#include "commands/archives/toolchain.h"

typedef struct Build Build;

/* Sets the tools to work on what needs no header. */
Build *build_start(Toolchain *tools);
void build_add_libraries(Build *self, const Model *model);

/* These may be asked once the tools have finished. The first gives an array of Object. */
GPtrArray *build_members(const Build *self, const Library *library);
System build_target(const Build *self);
