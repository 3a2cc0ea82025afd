/* A description says what differs between libraries. It is an INI file, built in or the user's,
 * that is read once into the structs below; docs/descriptions.md defines each key.
 *
 * To add a key, add a field here and a row to the table in description_file.c. A key that the
 * runtime reads is one row in src/search/info.h instead. A text that the file does not give is
 * NULL, and a list is empty. */
#pragma once

#include "base/base.h"
#include "search/info.h"

typedef enum {
    KIND_SYSTEM = CUDA_DYN_SYSTEM_LIBRARY,
    KIND_TOOLKIT = CUDA_DYN_TOOLKIT_LIBRARY,
    KIND_DRIVER = CUDA_DYN_DRIVER_LIBRARY
} LibraryKind;
typedef enum { SYSTEM_LINUX, SYSTEM_WINDOWS, SYSTEM_COUNT } System;

typedef struct cuda_dyn_version_call VersionCall;
#define FORM_WORD(name, word, outline) " " word
#define VERSION_FORM_WORDS (&CUDA_DYN_VERSION_FORMS(FORM_WORD)[1])

/* The field for a row of src/search/info.h. A number is still an expression here. */
#define WRITTEN_text const char *
#define WRITTEN_number const char *
#define WRITTEN_list GPtrArray *
#define RUNTIME_KEY(type, field, key, rule) WRITTEN_##type field;

/* [status] */
typedef struct {
    const char *type; /* NULL if the library has no status */
    const char *field;
    const char *missing_library, *missing_function, *missing_driver;
    GPtrArray *success;
    GPtrArray *names, *functions, *except; /* globs */
    GPtrArray *text_functions, *name_functions;
} StatusDescription;

/* [further]: the exports that the main headers do not declare. */
typedef struct {
    const char *guard; /* NULL if there are no further headers */
    GPtrArray *headers, *sections;
    const char *aliased; /* a regular expression, or NULL */
    GPtrArray *aliases;
} FurtherDescription;

/* A line of [success-from] or [missing-result]. */
typedef struct {
    const char *value;
    GPtrArray *functions; /* globs */
} ValueFor;

/* [linux] or [windows], or one of them with the keys of a group such as [linux 8] laid over it.
 * The texts may hold {major}, or a library's name in braces. */
typedef struct {
    const char *group; /* for messages */
    System system;
    int major; /* -1 for the group that serves all others */
    CUDA_DYN_SYSTEM_KEYS(RUNTIME_KEY)
    GPtrArray *parts, *full_parts, *optional_parts, *preloads;
    GPtrArray *opens, *required; /* names of other libraries, or of files */
    GPtrArray *build_marks;      /* "FILE: TEXT" */
    VersionCall *build_call;
    const char *build_major;
} SystemFiles;

/* A line of [cxx] or [cxx-shortcuts]. */
typedef struct {
    const char *header, *text;
} StandIn;

typedef struct {
    const char *path; /* for messages */
    bool built_in;
    bool replaces; /* the user's, in place of a built-in one */
    int id;        /* the value of CUDA_DYN_<NAME>, the same in every subset */
    const char *upper_name;
    const char *api; /* "npp" for each of its files, which are libraries of their own; else NULL */

    /* [library] */
    CUDA_DYN_LIBRARY_KEYS(RUNTIME_KEY)
    const char *name, *title, *install, *install_headers;
    LibraryKind kind;
    GPtrArray *headers, *files; /* globs */
    GPtrArray *include_first, *constants_from, *since_headers, *version_headers;
    const char *prelude; /* C, with \n for a line break */
    const char *version;
    VersionCall *version_call;
    const char *gives_way_to;      /* the header of another library with the same functions */
    GPtrArray *opens, *neighbours; /* names of other libraries */
    const char *variant_macro, *unless_macro, *undeprecate_macro;
    GPtrArray *optional, *overloaded; /* globs */
    GPtrArray *address_types, *symbol_prefixes;

    FurtherDescription further;
    StatusDescription status;
    GPtrArray *success_from, *missing_results;
    GPtrArray *system_files;
    bool is_cxx; /* it has a [cxx] group, so its headers must parse as C++ */
    GPtrArray *stand_ins, *shortcuts;
} Description;

/* The built-in descriptions, then those in `user_files`. One of those may replace a built-in. */
GPtrArray *descriptions_load(GPtrArray *user_files);
const Description *description_named(GPtrArray *descriptions, const char *name);
/* The name of its API, if that is in several files, or else its own. */
const char *description_api(const Description *self);

const SystemFiles *description_files(const Description *self, System system, int major);

/* The end of the path that one of `self->headers` matches, or NULL. */
const char *description_header_at(const Description *self, const char *path);
bool description_owns(const Description *self, const char *path);

G_NORETURN void description_fail(const Description *self, const char *group, const char *key,
                                 const char *format, ...) G_GNUC_PRINTF(4, 5);
