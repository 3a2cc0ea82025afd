/* The search for one library: search.c has the order, places_*.c each system's folders, folders.c
 * turns folders into files, candidate.c judges one file, and account.c records what was passed
 * over. A search shares nothing with any other, so threads that race may each run one. */
#pragma once

#include "os/os.h"
#include "search/info.h"

struct cuda_dyn_search {
    const struct cuda_dyn_info *info;
    const char *file;     /* may hold a wildcard */
    const char *variable; /* names the one file to load */
    const char *folders;  /* the application's own, as a list */
    int helper;           /* `file` is one that the library opens later, not the library */
    char *tried;          /* a line for each file that was passed over */
    char *seen;           /* the real folders that were looked into */
    int named;            /* the user named the one file to load */
    int terse;            /* leave folders that do not exist out of `tried` */
    int loader_unsafe;    /* the OS loader would take the file from the working folder */
    void *handle;         /* the result, with its path */
    char *path;
};

enum { CUDA_DYN_LONGEST_VALUE = 32767 }; /* Windows' limit for a variable, applied everywhere */

/* Where a candidate comes from, which decides how far it is trusted. */
enum cuda_dyn_source { CUDA_DYN_IN_FOLDER, CUDA_DYN_BY_LOADER, CUDA_DYN_NAMED, CUDA_DYN_RESIDENT };

enum { CUDA_DYN_MOST_HELD = 64 };

/* One file that may be the library. */
struct cuda_dyn_candidate {
    struct cuda_dyn_search *search;
    const char *path;
    enum cuda_dyn_source source;
    int held_count;
    char *found;                    /* the last file looked up in its installation */
    void *held[CUDA_DYN_MOST_HELD]; /* released if the candidate is turned down */
};

/* The further steps for a library that has other files with it. */
struct cuda_dyn_steps {
    int (*try_beside_needs)(struct cuda_dyn_search *search);
    int (*load_needs)(struct cuda_dyn_candidate *candidate);
    void *(*load)(struct cuda_dyn_candidate *candidate);
};
extern CUDA_DYN_HIDDEN const struct cuda_dyn_steps cuda_dyn_dependency_steps;

CUDA_DYN_PRIVATE void cuda_dyn_begin_search(struct cuda_dyn_search *search,
                                            const struct cuda_dyn_info *info, const char *folders);
CUDA_DYN_PRIVATE int cuda_dyn_find(struct cuda_dyn_search *search);
CUDA_DYN_PRIVATE char *cuda_dyn_explain(const struct cuda_dyn_search *search);
CUDA_DYN_PRIVATE void cuda_dyn_end_search(struct cuda_dyn_search *search);
CUDA_DYN_PRIVATE int cuda_dyn_try(struct cuda_dyn_search *search, const char *path,
                                  enum cuda_dyn_source source);
CUDA_DYN_PRIVATE void *cuda_dyn_hold(struct cuda_dyn_candidate *self, const char *path);
CUDA_DYN_PRIVATE int cuda_dyn_is_genuine(struct cuda_dyn_candidate *self, void *handle);
CUDA_DYN_PRIVATE int cuda_dyn_try_in_folder(void *search, const char *path);
CUDA_DYN_PRIVATE int cuda_dyn_try_list(struct cuda_dyn_search *search, const char *variable,
                                       const char *separators);
CUDA_DYN_PRIVATE int cuda_dyn_try_roots(struct cuda_dyn_search *search, const char *variable,
                                        const char *roots, const char *layout);
CUDA_DYN_PRIVATE int cuda_dyn_pass_over(struct cuda_dyn_search *search, const char *what,
                                        const char *format, ...) CUDA_DYN_PRINTF(3);
CUDA_DYN_PRIVATE int cuda_dyn_is_usable(struct cuda_dyn_search *search, const char *variable,
                                        const char *path);
/* The outcome of a search, or what the application supplied. */
struct cuda_dyn_loaded {
    const struct cuda_dyn_info *info;
    cuda_dyn_lookup lookup; /* NULL if the search failed */
    void *context;
    char *text; /* the path, or why the search failed */
    void *epoch;
    void *previous; /* an earlier failure, whose text a caller may still hold */
};

struct cuda_dyn_version {
    int status, major, minor;
    const char *text; /* the library's own, or NULL */
};

CUDA_DYN_PRIVATE int cuda_dyn_ask_version(const struct cuda_dyn_version_call *call,
                                          cuda_dyn_lookup lookup, void *context,
                                          struct cuda_dyn_version *version);
/* What the library answers, as text, or NULL. */
CUDA_DYN_PRIVATE char *cuda_dyn_version_text(const struct cuda_dyn_loaded *loaded);
CUDA_DYN_PRIVATE void cuda_dyn_describe(FILE *stream, const struct cuda_dyn_loaded *loaded);

/* The steps of the search that differ between systems. */
CUDA_DYN_PRIVATE int cuda_dyn_try_environment(struct cuda_dyn_search *search, const char *variable);
CUDA_DYN_PRIVATE int cuda_dyn_try_loader(struct cuda_dyn_search *search);
CUDA_DYN_PRIVATE int cuda_dyn_try_prefix(struct cuda_dyn_search *search, const char *variable);
CUDA_DYN_PRIVATE int cuda_dyn_try_usual(struct cuda_dyn_search *search);
