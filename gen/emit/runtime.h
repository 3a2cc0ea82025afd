/* The runtime's source files, as cuda_dyn.c folds them and as the archives compile them.
 *
 * One table says of each file what calls for it, so that a loader leaves out the files that nothing
 * in it leads to, and which of the archives' members holds it. */
#pragma once

#include "base/base.h"

/* What a loader may have, as bits of a set. */
typedef enum {
    WITH_DEPENDENCIES = 1, /* a library that may have other files with it */
    WITH_STATUSES = 2,     /* checked wrappers or error strings */
    WITH_OTHER_TOOLKIT = 4,
    WITH_CUDART = 8,
    WITH_ENTRY_POINTS = 16, /* of nvcc's objects */
} Feature;

/* A program gets a member of an archive whole, so the files that few programs need lie apart. */
typedef enum { IN_NO_MEMBER, IN_CORE, IN_EXTRAS, IN_CUDART, IN_API, IN_REGISTRATION } RuntimeMember;

/* What must stand ahead of the loader's interface. */
char *fold_platform(void);
/* The rest, for a loader with these features. */
char *fold_runtime(unsigned features);

/* An #include line for each file of a member. */
char *include_runtime(RuntimeMember member, unsigned features);
