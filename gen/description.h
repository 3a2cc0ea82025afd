/* What differs between libraries, read from INI files. docs/descriptions.md defines each key. */
#ifndef DESCRIPTION_H
#define DESCRIPTION_H

#include "support.h"

typedef struct {
    const char *path; /* for messages */
    bool built_in;
    int id;           /* the value of CUDA_DYN_<NAME>, the same in every subset */
    const char *name; /* "cublas" */
    const char *upper_name;
    const char *title;
    GPtrArray *headers; /* to include */
    GPtrArray *files;   /* globs of further headers that are its own */
    GKeyFile *keys;
} Description;

/* The built-in descriptions, then those in `user_files`. One of those may replace a built-in. */
GPtrArray *descriptions_load(GPtrArray *user_files);
const Description *description_named(GPtrArray *descriptions, const char *name);

/* NULL, or an empty list, for a key that is not there. */
const char *description_value(const Description *self, const char *group, const char *key);
GPtrArray *description_list(const Description *self, const char *group, const char *key);

/* The group that gives `key` for a system and major version: "linux 8", or else "linux". */
const char *description_system_group(const Description *self, const char *system, int major,
                                     const char *key);

/* "system", "toolkit" or "driver". */
const char *description_kind(const Description *self);

/* Which of `self->headers` the path is, or NULL. */
const char *description_header_at(const Description *self, const char *path);
bool description_owns(const Description *self, const char *path);

G_NORETURN void description_fail(const Description *self, const char *group, const char *key,
                                 const char *format, ...) G_GNUC_PRINTF(4, 5);

#endif
