/* The loader depends on no header of CUDA, so `make` compiles it once, for size and with an object
 * for each file, and builds that into this program. It serves whenever the user's compiler is that
 * same one and has no flags. That is the usual case, and it halves the time that archives take. */
#pragma once

#include "commands/archives/toolchain.h"

/* An array of Object, or NULL if these tools would make something else. */
GPtrArray *prebuilt_loader(const Toolchain *tools);

/* The Makefile defines these. The compiler is its resolved path, or "" if CC had several words. */
extern const char prebuilt_compiler[];
extern const unsigned char prebuilt_archive[];
extern const size_t prebuilt_size;
