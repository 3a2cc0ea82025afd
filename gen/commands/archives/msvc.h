/* Microsoft's compiler and librarian, and LLVM's, which take the same arguments. */
#pragma once

#include "base/archive.h"

typedef enum { DRIVER_GNU, DRIVER_CL, DRIVER_CLANG_CL } Driver;

/* By the words of CC, any of which may be the compiler, as in "sccache cl". */
Driver driver_of(GPtrArray *compiler);
bool is_lib_program(const char *archiver);

/* The user's `flags`, and after them those that make an object fit for any program. */
GPtrArray *cl_flags(Driver driver, GPtrArray *flags);

/* Under MSVC a stub gets its public name from the directive /alternatename, which a linker sees
 * only once it has taken the member. So each such name in `objects` gets a member of its own,
 * which is a weak alias for the stub, as those of Microsoft's oldnames.lib are. Returns whether
 * there was any, which tells that the objects are for MSVC. */
bool add_msvc_aliases(GPtrArray *objects);
