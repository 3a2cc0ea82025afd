/* Which system the headers are read for, and with whose C library. On Unix there is no choice.
 *
 * On Windows they are read for Linux wherever that will do, with a small stand-in for its C
 * library. The output then has the same bytes as on Linux, whichever compiler is installed. Headers
 * that ask for Windows, or need more than the stand-in has, are read for Windows, with the real C
 * library of MSVC or MinGW. */
#pragma once

#include "model/model.h"
#include "scan/parse.h"

/* Does nothing on Unix. A later -target may choose another system for the stand-in. */
void c_library_add(Parse *parse, bool for_windows);

/* Whether a header that is not NVIDIA's may declare something else on Windows. */
bool asks_for_windows(const Model *model);
