/* The runtime's lowest layer: text, paths and the operating system. It knows nothing of CUDA. */
#pragma once

#include "os/platform.h"

#include "loader.h"

/* Text. A string that is built here is on the heap, and NULL if memory ran out. */

CUDA_DYN_PRIVATE char *cuda_dyn_copy(const char *text, size_t length);
CUDA_DYN_PRIVATE char *cuda_dyn_join(const char *first, const char *between, const char *last);
CUDA_DYN_PRIVATE void cuda_dyn_vappend(char **text, const char *format, va_list arguments);
CUDA_DYN_PRIVATE void cuda_dyn_append(char **text, const char *format, ...) CUDA_DYN_PRINTF(2);
CUDA_DYN_PRIVATE int cuda_dyn_matches(const char *pattern, const char *name);

/* A list is strings laid end to end, closed by an empty one. It costs no relocation. */
CUDA_DYN_PRIVATE const char *cuda_dyn_next(const char *item);
#define CUDA_DYN_EACH(item, list) for (const char *item = (list); *item; item = cuda_dyn_next(item))

/* Prints a step of the loader's work, if CUDA_DYN_LOG asks for that. */
enum { CUDA_DYN_LONGEST_SHOWN = 1024 };
CUDA_DYN_PRIVATE void cuda_dyn_log(const char *what, const char *outcome);

/* Paths. */

typedef int (*cuda_dyn_visit)(void *context, const char *path);
CUDA_DYN_PRIVATE int cuda_dyn_walk(const char *base, const char *pattern, cuda_dyn_visit visit,
                                   void *context);
CUDA_DYN_PRIVATE void cuda_dyn_rank(char **best, const char *name, const char *pattern,
                                    const char *below);
CUDA_DYN_PRIVATE int cuda_dyn_exists(void *unused, const char *path);
CUDA_DYN_PRIVATE char *cuda_dyn_folder_of(const char *path);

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
#ifdef _WIN32
CUDA_DYN_PRIVATE char *cuda_dyn_os_system_folder(void);
#else
/* Visits each place, but for the cache, where the OS loader looks when this module opens `name`. */
CUDA_DYN_PRIVATE int cuda_dyn_os_walk_loader_path(const char *name, cuda_dyn_visit visit,
                                                  void *context);
#endif
#ifdef CUDA_DYN_TRACE
CUDA_DYN_PRIVATE uint64_t cuda_dyn_os_now(void);
CUDA_DYN_PRIVATE uint64_t cuda_dyn_os_thread(void);
CUDA_DYN_PRIVATE uint64_t cuda_dyn_os_process(void);
/* Opens for writing without emptying: of several racing threads, only one may do that. */
CUDA_DYN_PRIVATE FILE *cuda_dyn_os_create(const char *path);
CUDA_DYN_PRIVATE int cuda_dyn_os_empty(FILE *stream);
CUDA_DYN_PRIVATE void cuda_dyn_os_lock(FILE *stream, int locked);
#endif
