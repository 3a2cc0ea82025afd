/* The search for one library. search.c has the order of places, places_*.c each system's folders,
 * folders.c turns folders into files, and account.c records what was passed over.
 *
 * A file that may be the library is a candidate. candidate.c judges it by reading it, and only the
 * one that passes is loaded, since loading cannot be undone: constructors run, other threads see
 * the library, and some never unload. What the OS loader would give a linked program passes unless
 * it is damaged, a stub or built for another CUDA, and the OS loader is left to open it by name.
 * A search shares nothing with any other, so threads that race may each run one. */
#pragma once

#include "os/os.h"
#include "search/info.h"

/* Where a candidate comes from, in rising order of trust. */
enum cuda_dyn_source {
    CUDA_DYN_IN_FOLDER,
    CUDA_DYN_IN_CHOSEN_FOLDER, /* one of CUDA_DYN_PATH, or one that the application added */
    /* The OS loader would give these two to a program that was linked directly. */
    CUDA_DYN_FROM_SYSTEM,
    CUDA_DYN_SHIPPED,
    CUDA_DYN_NAMED,
    CUDA_DYN_RESIDENT
};

struct cuda_dyn_search {
    const struct cuda_dyn_info *info;
    const char *file;     /* may hold a wildcard */
    const char *variable; /* names the one file to load */
    void *folders;        /* the application's own, as a set */
    int locating;         /* give the path of the first whole file, and load nothing */
    int dry_run;          /* judge a file with all that belongs to it, and load nothing */
    const char *close_to; /* a file whose installation counts as loaded, or NULL */

    enum cuda_dyn_source source; /* of the candidates at hand */
    void *shortages;             /* their count at the start */
    char *seen;                  /* the real folders that were looked into */
    int terse;                   /* leave folders that do not exist out of `tried` */
    char *last_resort; /* built for another CUDA, but it is what a linked program would run with */

    void *handle; /* the result, with its path */
    char *path;
    char *tried; /* a line for each place that was passed over */
    char *cause; /* the first of those lines that tells of a file which is there */
};

enum { CUDA_DYN_LONGEST_VALUE = 32767 }; /* Windows' limit for a variable, applied everywhere */

/* The further steps for a library that may have other files with it; see dependencies.h. */
struct cuda_dyn_steps {
    int (*try_related)(struct cuda_dyn_search *search);
    int (*try_beside_prefix)(struct cuda_dyn_search *search, const char *variable);
    void (*note_other_version)(struct cuda_dyn_search *search);
    int (*load)(struct cuda_dyn_search *search, const char *path); /* sets the search's handle */
};
extern CUDA_DYN_HIDDEN const struct cuda_dyn_steps cuda_dyn_dependency_steps;

CUDA_DYN_PRIVATE void cuda_dyn_begin_search(struct cuda_dyn_search *search,
                                            const struct cuda_dyn_info *info, void *folders);
/* The library's name if CUDA_DYN_DISABLE hides it, or that of a hidden one that it uses, or NULL.
 */
CUDA_DYN_PRIVATE const char *cuda_dyn_disabled_with(const struct cuda_dyn_info *info);
CUDA_DYN_PRIVATE int cuda_dyn_find(struct cuda_dyn_search *search);
CUDA_DYN_PRIVATE void cuda_dyn_end_search(struct cuda_dyn_search *search);

/* Prints a step of the loader's work, if CUDA_DYN_LOG asks for that. */
enum { CUDA_DYN_LONGEST_SHOWN = 1024 };
CUDA_DYN_PRIVATE void cuda_dyn_log(const char *what, const char *outcome);
/* After a failure, these add the full account, or one line with the file and the remedy. */
CUDA_DYN_PRIVATE void cuda_dyn_explain(const struct cuda_dyn_search *search, char **text);
CUDA_DYN_PRIVATE void cuda_dyn_summarize(const struct cuda_dyn_search *search, char **text);
#define CUDA_DYN_SHORTAGE "memory or file descriptors ran short while loading; call again later"

/* Each "try" returns whether the search is over: it has a result, or has met a shortage. */
CUDA_DYN_PRIVATE int cuda_dyn_try_everywhere(struct cuda_dyn_search *search);
CUDA_DYN_PRIVATE int cuda_dyn_try(void *search, const char *path);
CUDA_DYN_PRIVATE int cuda_dyn_try_in_folder(void *search, const char *path);
/* The same for a path from LD_LIBRARY_PATH or a run path, which may be relative. */
CUDA_DYN_PRIVATE int cuda_dyn_try_on_path(void *search, const char *path);
CUDA_DYN_PRIVATE int cuda_dyn_try_list(struct cuda_dyn_search *search, const char *variable);
CUDA_DYN_PRIVATE int cuda_dyn_try_under(struct cuda_dyn_search *search, const char *base,
                                        const char *roots, const char *layout);
CUDA_DYN_PRIVATE int cuda_dyn_try_variable(struct cuda_dyn_search *search, const char *variable,
                                           const char *roots, const char *layout);
enum cuda_dyn_sight { CUDA_DYN_ABSENT, CUDA_DYN_FRESH, CUDA_DYN_SEEN };
CUDA_DYN_PRIVATE enum cuda_dyn_sight cuda_dyn_see(char **seen, const char *folder,
                                                  const char *file);
CUDA_DYN_PRIVATE int cuda_dyn_ran_short(const struct cuda_dyn_search *search);
CUDA_DYN_PRIVATE int cuda_dyn_is_other_version(const char *name, const char *file);
/* Loads `path` for the candidate, which is passed over if that fails. */
CUDA_DYN_PRIVATE void *cuda_dyn_open(struct cuda_dyn_search *search, const char *candidate,
                                     const char *path);
CUDA_DYN_PRIVATE int cuda_dyn_pass_over(struct cuda_dyn_search *search, const char *what,
                                        const char *format, ...) CUDA_DYN_PRINTF(3);
CUDA_DYN_PRIVATE int cuda_dyn_is_usable(struct cuda_dyn_search *search, const char *variable,
                                        const char *path);

/* The outcome of a search, or what the application supplied. */
struct cuda_dyn_loaded {
    const struct cuda_dyn_info *info;
    cuda_dyn_lookup lookup; /* NULL if the search failed */
    void *context;
    char *text;    /* the path, or why the search failed */
    char *summary; /* why it failed, in one line */
    int passing;   /* the failure is not remembered, and the next call searches again */
    void *epoch;
    void *previous; /* an earlier failure, whose text a caller may still hold */
};

struct cuda_dyn_version {
    int status, major, minor;
    int number;       /* from which those two were taken */
    const char *text; /* the library's own, or NULL */
};

CUDA_DYN_PRIVATE int cuda_dyn_ask_version(const struct cuda_dyn_version_call *call,
                                          cuda_dyn_lookup lookup, void *context,
                                          struct cuda_dyn_version *version);
/* Returns whether the library is loaded, and has told its version. */
CUDA_DYN_PRIVATE int cuda_dyn_tells_version(const struct cuda_dyn_loaded *loaded,
                                            struct cuda_dyn_version *version);
/* The same as a number, such as 12090 for 12.9, or 0. */
CUDA_DYN_PRIVATE int cuda_dyn_version_number(const struct cuda_dyn_loaded *loaded);
/* What the library answers, as text, or NULL. */
CUDA_DYN_PRIVATE char *cuda_dyn_version_text(const struct cuda_dyn_loaded *loaded);
/* The lowest compute capability that a version of CUDA runs on, such as 75 for 7.5. */
CUDA_DYN_PRIVATE int cuda_dyn_oldest_gpu_of(int cuda_major);
#ifndef CUDA_DYN_STUBS_ONLY
CUDA_DYN_PRIVATE void cuda_dyn_describe(FILE *stream, const struct cuda_dyn_loaded *loaded);
#endif

/* The steps of the search that differ between systems. */
CUDA_DYN_PRIVATE int cuda_dyn_try_shipped(struct cuda_dyn_search *search);
CUDA_DYN_PRIVATE int cuda_dyn_try_environment(struct cuda_dyn_search *search, const char *variable);
CUDA_DYN_PRIVATE int cuda_dyn_try_system(struct cuda_dyn_search *search);
CUDA_DYN_PRIVATE int cuda_dyn_try_prefix(struct cuda_dyn_search *search, const char *variable);
CUDA_DYN_PRIVATE int cuda_dyn_try_usual(struct cuda_dyn_search *search);

/* A layout lists the folders that hold libraries: of a toolkit under its prefix, and of wheels
 * under site-packages. Neither "stubs" nor "compat" is here: both hold a driver that is not this
 * machine's. */
#ifndef _WIN32
#define CUDA_DYN_PREFIX_LAYOUT "lib64\0lib\0targets/*/lib\0extras/CUPTI/lib64\0"
#define CUDA_DYN_WHEEL_LAYOUT "nvidia/*/lib\0"
#elif defined(_M_ARM64) || defined(__aarch64__)
#define CUDA_DYN_PREFIX_LAYOUT "bin/arm64\0bin\0extras/CUPTI/lib/arm64\0"
#define CUDA_DYN_WHEEL_LAYOUT "nvidia/*/bin/arm64\0nvidia/*/bin\0"
#else
#define CUDA_DYN_PREFIX_LAYOUT                                                                     \
    "bin/x64\0bin/x86_64\0bin\0extras/CUPTI/lib/x64\0extras/CUPTI/lib64\0"
#define CUDA_DYN_WHEEL_LAYOUT "nvidia/*/bin/x86_64\0nvidia/*/bin/x64\0nvidia/*/bin\0"
#endif

/* Where a Python environment has its packages. */
#ifdef _WIN32
#define CUDA_DYN_SITE_PACKAGES "Lib/site-packages\0"
#else
#define CUDA_DYN_SITE_PACKAGES                                                                     \
    "lib/python*/site-packages\0lib64/python*/site-packages\0local/lib/python*/*-packages\0"
#endif
