/* The user's compiler and archiver, as CC, CPPFLAGS, CFLAGS and AR name them. Each variable is
 * split into words as the system would a command line, and no shell is run. */
#pragma once

#include "commands/archives/msvc.h"
#include "emit/members.h"

typedef struct {
    GPtrArray *compiler, *flags, *archiver; /* words */
    Driver driver;
    bool has_other_toolkit; /* of --also-toolkit */
    bool is_plain;          /* no flag and no option changes the loader */
    bool verbose;
    bool needs_libdl; /* known once it has finished */
    const char *scratch;
    GPtrArray *jobs; /* one for every source */
} Toolchain;

Toolchain toolchain_find(const char *prefix, bool has_other_toolkit, bool verbose);

/* Text that differs if the tools would make something else. */
const char *toolchain_identity(const Toolchain *self);

/* The loader depends on no header of CUDA, so `make` compiles it once, for size and with an object
 * for each file, and builds that into this program. It serves whenever the user's compiler is that
 * same one and has no flags. That is the usual case, and it halves the time that archives take.
 * Returns an array of Object, or NULL if these tools would make something else. */
GPtrArray *toolchain_prebuilt_loader(const Toolchain *self);

/* Makes a scratch folder with the runtime's files. */
void toolchain_open(Toolchain *self);

/* These return an object that is still empty. The first starts the compiler at once. The second
 * does so if a processor is free, and else leaves that to toolchain_finish(). */
Object *toolchain_start(Toolchain *self, MemberSource source);
Object *toolchain_queue(Toolchain *self, MemberSource source);

/* Fills the bytes of one that was started. */
void toolchain_wait(Toolchain *self, const Object *object);

/* Fills the bytes and the symbols of every object, and removes the scratch folder. */
void toolchain_finish(Toolchain *self);
