/* What the runtime knows of one library. The generator works it out from the description, and then
 * either prints it into cuda_dyn.c or, for `doctor`, searches with it directly. */
#pragma once

/* In the order of the generator's LibraryKind. */
enum cuda_dyn_kind { CUDA_DYN_SYSTEM_LIBRARY, CUDA_DYN_TOOLKIT_LIBRARY, CUDA_DYN_DRIVER_LIBRARY };

/* How a function gives a version, in the order of the generator's Gives. */
enum cuda_dyn_gives {
    CUDA_DYN_GIVES_NUMBER,
    CUDA_DYN_GIVES_STRING,
    CUDA_DYN_GIVES_OUTPUT,
    CUDA_DYN_GIVES_TWO_OUTPUTS,
    CUDA_DYN_GIVES_PROPERTY
};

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

struct cuda_dyn_info {
    const char *name, *title, *remedy;
    const char *variable;         /* names the one file to load */
    const char *prefix_variables; /* a list; each names an installation */
    enum cuda_dyn_kind kind;
    int cuda_major; /* of the toolkit that it belongs to, or 0 */
    struct cuda_dyn_version_call version;
    int stub_status;             /* what `version` returns in a stub, or 0 */
    int no_library, no_function; /* the statuses for what is missing */
    int tied;             /* each of two toolkits has its own build, and the two must not mix */
    const char *refusals; /* a list of symbols that must not be called, each followed by why */

    /* These differ between systems. */
    const char *versions; /* a list of symbols, each followed by its "symbol@VERSION" */
    const char *file;     /* may hold a wildcard; NULL if the system has no such library */
    const char *folders;  /* a list of its own folders under a prefix, besides the usual ones */
    const char *family;   /* a list of patterns: the libraries that share an installation with it */
    struct cuda_dyn_version_call build; /* must give `build_major` */
    int build_major;
    /* Both NULL for a driver that is one file, which then costs none of those steps' code. */
    const struct cuda_dyn_dependency *dependencies;
    const struct cuda_dyn_steps *steps;
};

#define CUDA_DYN_EACH_FILE(item, info, wanted)                                                     \
    for (const struct cuda_dyn_dependency *item = (info)->dependencies; item && item->file;        \
         item++)                                                                                   \
        if (item->role == (wanted))
