/* What the runtime knows of one library. The generator works it out from the description, and then
 * either prints it into cuda_dyn.c or, for `doctor`, searches with it directly.
 *
 * Each field is one row of a list below. The generator expands the same lists to read the keys and
 * to print the struct, so a new key needs only its row, and the code that uses it. */
#pragma once

enum cuda_dyn_kind { CUDA_DYN_SYSTEM_LIBRARY, CUDA_DYN_TOOLKIT_LIBRARY, CUDA_DYN_DRIVER_LIBRARY };

/* clang-format off */
/* How a function gives a version: FORM(name, its word in a description, "result:parameters"), with
 * i for an integer and p for a pointer. */
#define CUDA_DYN_VERSION_FORMS(FORM) \
    FORM(CUDA_DYN_GIVES_NUMBER, "number", "i:") \
    FORM(CUDA_DYN_GIVES_STRING, "string", "p:") \
    FORM(CUDA_DYN_GIVES_OUTPUT, "output", "i:p") \
    FORM(CUDA_DYN_GIVES_TWO_OUTPUTS, "two-outputs", "i:pp") \
    FORM(CUDA_DYN_GIVES_PROPERTY, "property", "i:ip")
/* clang-format on */
#define CUDA_DYN_FORM_NAME(name, word, outline) name,
enum cuda_dyn_gives { CUDA_DYN_VERSION_FORMS(CUDA_DYN_FORM_NAME) CUDA_DYN_GIVES_NOTHING };

struct cuda_dyn_version_call {
    const char *symbol; /* NULL if there is nothing to ask */
    enum cuda_dyn_gives gives;
    int major_unit, minor_unit; /* with 1000 and 10, 12090 is 12.9 */
};

/* What another file is to the library. docs/descriptions.md has the key that gives each. */
enum cuda_dyn_role {
    /* It opens these later by bare name, and they belong to its installation. */
    CUDA_DYN_PART,          /* without it the library would abort */
    CUDA_DYN_FULL_PART,     /* the same, but a reduced installation has none of them */
    CUDA_DYN_OPTIONAL_PART, /* a pattern */
    /* Other libraries. The detail is the variable with which the user names that file, or "". */
    CUDA_DYN_NEEDED,   /* it is linked to this one */
    CUDA_DYN_OPENED,   /* it opens this one later by bare name, and often never */
    CUDA_DYN_REQUIRED, /* the same, but it ends the process if that fails */
    CUDA_DYN_SOUGHT,   /* it opens this one by bare name, which has had a search of its own */

    CUDA_DYN_PRELOADED, /* loaded ahead of the file that the detail names, from beside it */
    CUDA_DYN_MARKED,    /* holds the detail, followed by the major version of the build */
    CUDA_DYN_NEIGHBOUR  /* lies beside the right build; the detail matches any version of it */
};

struct cuda_dyn_dependency {
    enum cuda_dyn_role role;
    const char *file; /* NULL ends an array */
    const char *detail;
};

/* clang-format off */
/* Keys of [library]: KEY(type, field, key, the rule of description_file.c for its text). */
#define CUDA_DYN_LIBRARY_KEYS(KEY) \
    KEY(list, needs, "needs", NULL) /* names of libraries */ \
    KEY(list, loads, "loads", NULL) \
    KEY(list, prefix_variables, "prefix-variables", &identifier) /* each names an installation */ \
    KEY(list, unsafe_at_exit, "unsafe-at-exit", &name_glob) /* not after its destructors */ \
    KEY(number, stub_status, "stub-status", NULL) /* what `version` returns in a stub, or 0 */

/* Keys of [linux] and [windows], with {major} filled in. */
#define CUDA_DYN_SYSTEM_KEYS(KEY) \
    KEY(text, file, "file", &file_name) /* may hold a wildcard; NULL if the system has none */ \
    KEY(list, folders, "folders", &folder_name) /* its own under a prefix, besides the usual */

/* What resolve/library_info.c works out: FIELD(type, field). */
#define CUDA_DYN_LIBRARY_FIELDS(FIELD) \
    FIELD(text, name) \
    FIELD(text, api) /* "npp" for each of its files, else the name */ \
    FIELD(text, title) \
    FIELD(text, remedy) \
    FIELD(text, variable) /* names the one file to load */ \
    FIELD(kind, kind) \
    FIELD(number, cuda_major) /* of the toolkit that it belongs to, or 0 */ \
    FIELD(call, version) \
    FIELD(number, no_library) /* the statuses for what is missing, or 0 */ \
    FIELD(number, no_function) \
    FIELD(number, no_driver) \
    FIELD(number, per_toolkit) /* each of two toolkits has its own build, and they must not mix */ \
    FIELD(list, refusals) /* symbols that must not be called, each followed by why */

#define CUDA_DYN_SYSTEM_FIELDS(FIELD) \
    FIELD(list, versions) /* symbols, each followed by its "symbol@VERSION" */ \
    FIELD(family, family) /* patterns of the libraries that share an installation with it */ \
    FIELD(call, build) /* must give `build_major` */ \
    FIELD(number, build_major) \
    FIELD(dependencies, dependencies) \
    FIELD(steps, steps) /* NULL for a driver that is one file, which then costs none of their code */
/* clang-format on */

typedef const char *cuda_dyn_field_text, *cuda_dyn_field_list, *cuda_dyn_field_family;
typedef int cuda_dyn_field_number;
typedef enum cuda_dyn_kind cuda_dyn_field_kind;
typedef struct cuda_dyn_version_call cuda_dyn_field_call;
typedef const struct cuda_dyn_dependency *cuda_dyn_field_dependencies;
typedef const struct cuda_dyn_steps *cuda_dyn_field_steps;

#define CUDA_DYN_INFO_FIELD(type, field) cuda_dyn_field_##type field;
#define CUDA_DYN_INFO_KEY(type, field, key, rule) CUDA_DYN_INFO_FIELD(type, field)
struct cuda_dyn_info {
    CUDA_DYN_LIBRARY_FIELDS(CUDA_DYN_INFO_FIELD)
    CUDA_DYN_LIBRARY_KEYS(CUDA_DYN_INFO_KEY)
    CUDA_DYN_SYSTEM_KEYS(CUDA_DYN_INFO_KEY)
    CUDA_DYN_SYSTEM_FIELDS(CUDA_DYN_INFO_FIELD)
};

#define CUDA_DYN_EACH_FILE(item, info, wanted)                                                     \
    for (const struct cuda_dyn_dependency *item = (info)->dependencies; item && item->file;        \
         item++)                                                                                   \
        if (item->role == (wanted))
