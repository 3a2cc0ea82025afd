/* What the parts of the runtime share.
 *
 * The runtime takes no lock. Threads that race each do the work, and the first to finish
 * publishes a record that never changes again. So a call from a library's constructor, or in a
 * child after fork, has nothing to wait for. */
#ifndef CUDA_DYN_RUNTIME_H
#define CUDA_DYN_RUNTIME_H

#include "platform.h"

#include "loader.h"

/* For each function that calls into a library. Clang's checks of indirect calls know no target in
 * another module, and would see void * where it has its own pointer types. */
#ifdef __clang__
#define CUDA_DYN_UNCHECKED __attribute__((no_sanitize("function", "cfi-icall")))
#else
#define CUDA_DYN_UNCHECKED
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Text. A string that is built here is on the heap, and NULL if memory ran out. */

CUDA_DYN_PRIVATE char *cuda_dyn_copy(const char *text, size_t length);
CUDA_DYN_PRIVATE char *cuda_dyn_join(const char *first, const char *between, const char *last);
CUDA_DYN_PRIVATE void cuda_dyn_vappend(char **text, const char *format, va_list arguments);
CUDA_DYN_PRIVATE void cuda_dyn_append(char **text, const char *format, ...) CUDA_DYN_PRINTF(2);
CUDA_DYN_PRIVATE int cuda_dyn_matches(const char *pattern, const char *name);

/* A list is strings laid end to end, closed by an empty one. Facts are a list of "key=value".
 * Neither holds a pointer, so they cost no relocation at start-up. */
CUDA_DYN_PRIVATE const char *cuda_dyn_next(const char *item);
CUDA_DYN_PRIVATE const char *cuda_dyn_fact_value(const char *fact, const char *key);
CUDA_DYN_PRIVATE const char *cuda_dyn_fact(const char *facts, const char *key);
CUDA_DYN_PRIVATE int cuda_dyn_number(const char *facts, const char *key);
#define CUDA_DYN_EACH_FACT(value, facts, key)                                                      \
    for (const char *value = cuda_dyn_fact(facts, key); value;                                     \
         value = cuda_dyn_fact(cuda_dyn_next(value), key))

/* The search for one library. */

struct cuda_dyn_search {
    const char *facts;
    const struct cuda_dyn_companions *companions; /* NULL for a library that is one file */
    const char *file;                             /* may hold a wildcard */
    const char *variable;                         /* names the one file to load */
    const char *folders;                          /* the application's own, as a list */
    int helper;        /* `file` is one that the library opens later, not the library */
    char *tried;       /* a line for each file that was passed over */
    char *seen;        /* the real folders that were looked into */
    int named;         /* the user named the one file to load */
    int terse;         /* leave folders that do not exist out of `tried` */
    int loader_unsafe; /* the OS loader would take the file from the working folder */
    void *handle;      /* the result, with its path */
    char *path;
};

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
struct cuda_dyn_companions {
    int (*try_beside_needs)(struct cuda_dyn_search *search);
    int (*load_needs)(struct cuda_dyn_candidate *candidate);
    void *(*load)(struct cuda_dyn_candidate *candidate);
};
#ifndef CUDA_DYN_FOLDED
extern const struct cuda_dyn_companions cuda_dyn_with_companions;
#endif

typedef int (*cuda_dyn_visit)(void *context, const char *path);

CUDA_DYN_PRIVATE void cuda_dyn_begin_search(struct cuda_dyn_search *search, const char *facts,
                                            const struct cuda_dyn_companions *companions,
                                            const char *folders);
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
CUDA_DYN_PRIVATE int cuda_dyn_is_other_version(const char *name, const char *file);
CUDA_DYN_PRIVATE int cuda_dyn_try_roots(struct cuda_dyn_search *search, const char *variable,
                                        const char *roots, const char *layout);
CUDA_DYN_PRIVATE int cuda_dyn_pass_over(struct cuda_dyn_search *search, const char *what,
                                        const char *format, ...) CUDA_DYN_PRINTF(3);
CUDA_DYN_PRIVATE int cuda_dyn_is_usable(struct cuda_dyn_search *search, const char *variable,
                                        const char *path);
CUDA_DYN_PRIVATE int cuda_dyn_exists(void *unused, const char *path);
CUDA_DYN_PRIVATE void cuda_dyn_log(const char *what, const char *outcome);
CUDA_DYN_PRIVATE int cuda_dyn_walk(const char *base, const char *pattern, cuda_dyn_visit visit,
                                   void *context);
CUDA_DYN_PRIVATE void cuda_dyn_rank(char **best, const char *name, const char *pattern,
                                    const char *below);
CUDA_DYN_PRIVATE char *cuda_dyn_folder_of(const char *path);

/* The outcome of a search, or what the application supplied. */
struct cuda_dyn_loaded {
    const char *facts;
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

CUDA_DYN_PRIVATE int cuda_dyn_ask_version(const char *call, cuda_dyn_lookup lookup, void *context,
                                          struct cuda_dyn_version *version);
/* What the library answers, as text, or NULL. */
CUDA_DYN_PRIVATE char *cuda_dyn_version_text(const struct cuda_dyn_loaded *loaded);
CUDA_DYN_PRIVATE void cuda_dyn_describe(FILE *stream, const struct cuda_dyn_loaded *loaded);

/* The operating system. Paths are UTF-8. */

#ifdef _WIN32
#define CUDA_DYN_SLASH "\\"
#define CUDA_DYN_SLASHES "\\/"
#define CUDA_DYN_LIST_SEPARATOR ";"
#define CUDA_DYN_LIB_FOLDER "bin"
#define CUDA_DYN_WHEEL_LAYOUT "*/bin/x86_64\0*/bin/x64\0*/bin\0"
#else
#define CUDA_DYN_SLASH "/"
#define CUDA_DYN_SLASHES "/"
#define CUDA_DYN_LIST_SEPARATOR ":"
#define CUDA_DYN_LIB_FOLDER "lib"
#define CUDA_DYN_WHEEL_LAYOUT "*/lib\0"
#endif

/* What the program's last failed system call left behind, kept across the loader's work. */
struct cuda_dyn_errno {
    int libc;
    unsigned long system;
};
CUDA_DYN_PRIVATE struct cuda_dyn_errno cuda_dyn_os_save_errno(void);
CUDA_DYN_PRIVATE void cuda_dyn_os_restore_errno(struct cuda_dyn_errno saved);

/* Why this program can load no library at all, or NULL. */
CUDA_DYN_PRIVATE const char *cuda_dyn_os_unavailable(void);
/* Counts a search that begins (1) or ends (-1). `cancel_state` is kept between the two. */
CUDA_DYN_PRIVATE void cuda_dyn_os_count_search(int change, int *cancel_state);
CUDA_DYN_PRIVATE int cuda_dyn_os_is_cut_short(const char *path);
/* NULL if the variable is unset or empty, or the program runs with raised privileges. */
CUDA_DYN_PRIVATE char *cuda_dyn_os_getenv(const char *name);
CUDA_DYN_PRIVATE int cuda_dyn_os_is_absolute(const char *path);
/* The one spelling of an existing file or folder, else NULL. */
CUDA_DYN_PRIVATE char *cuda_dyn_os_real_path(const char *path);
CUDA_DYN_PRIVATE char *cuda_dyn_os_own_path(cuda_dyn_base base);
/* The name in `folder` that matches `pattern` and ranks next under `below`, or first. */
CUDA_DYN_PRIVATE char *cuda_dyn_os_next_match(const char *folder, const char *pattern,
                                              const char *below);
/* `path` is absolute, or a bare name for the OS loader. Sets `*why` on failure. */
CUDA_DYN_PRIVATE void *cuda_dyn_os_open(const char *path, char **why);
CUDA_DYN_PRIVATE void cuda_dyn_os_close(void *handle);
CUDA_DYN_PRIVATE void *cuda_dyn_os_symbol(void *handle, const char *symbol);
CUDA_DYN_PRIVATE char *cuda_dyn_os_path_of(void *handle);
/* The name that a loaded library was built with, whatever its file is called now, or "". */
CUDA_DYN_PRIVATE const char *cuda_dyn_os_built_name(void *handle);
/* The path of the library of this name that is in the process already, or NULL. */
CUDA_DYN_PRIVATE char *cuda_dyn_os_resident(const char *name);
/* Whether the library `handle`, opening `name` itself, would get `wanted`, or any if NULL. */
CUDA_DYN_PRIVATE int cuda_dyn_os_would_find(void *handle, const char *name, const char *wanted);
#ifdef CUDA_DYN_TRACE
CUDA_DYN_PRIVATE uint64_t cuda_dyn_os_now(void);
CUDA_DYN_PRIVATE uint64_t cuda_dyn_os_thread(void);
CUDA_DYN_PRIVATE uint64_t cuda_dyn_os_process(void);
/* Opens for writing without emptying: of several racing threads, only one may do that. */
CUDA_DYN_PRIVATE FILE *cuda_dyn_os_create(const char *path);
CUDA_DYN_PRIVATE void cuda_dyn_os_empty(FILE *stream);
CUDA_DYN_PRIVATE void cuda_dyn_os_lock(FILE *stream, int locked);
#endif
/* The steps of the search that differ between systems. */
CUDA_DYN_PRIVATE int cuda_dyn_os_try_environment(struct cuda_dyn_search *search,
                                                 const char *variable);
CUDA_DYN_PRIVATE int cuda_dyn_os_try_loader(struct cuda_dyn_search *search);
CUDA_DYN_PRIVATE int cuda_dyn_os_try_prefix(struct cuda_dyn_search *search, const char *variable);
CUDA_DYN_PRIVATE int cuda_dyn_os_try_usual(struct cuda_dyn_search *search);

#ifdef __cplusplus
}
#endif

#endif
