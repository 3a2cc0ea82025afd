/* The runtime's lowest layer, which knows nothing of CUDA. text.c, walk.c and files.c are plain C.
 * elf.c and pe.c read a library's file without running any of it, since the OS loader trusts a file
 * and loading cannot be undone. Each cuda_dyn_os_ function is written once for Linux, once in
 * windows.c, and once in none.c for systems that load nothing.
 *
 * The OS loader is asked wherever it can answer: for its folders (loader_path.c), for what is
 * loaded (resident.c), and for the definition that a linked program would get (symbols_elf.c).
 * Nothing here takes a lock of its own or starts a process. */
#pragma once

#include "os/platform.h"

#include "loader.h"

/* A shortage of memory or descriptors makes a file that is there look absent. Whatever meets one
 * counts it, so that work during which the count rose can be given up as a whole. */
CUDA_DYN_PRIVATE void cuda_dyn_count_shortage(void);
CUDA_DYN_PRIVATE void *cuda_dyn_shortages(void);
/* Zeroed memory, or NULL. */
CUDA_DYN_PRIVATE void *cuda_dyn_allocate(size_t size);

/* Text. A string that is built here is on the heap, and NULL if memory ran out. */

CUDA_DYN_PRIVATE char *cuda_dyn_copy(const char *text, size_t length);
CUDA_DYN_PRIVATE char *cuda_dyn_duplicate(const char *text);
CUDA_DYN_PRIVATE char *cuda_dyn_join(const char *first, const char *between, const char *last);
CUDA_DYN_PRIVATE void cuda_dyn_vappend(char **text, const char *format, va_list arguments)
    CUDA_DYN_VPRINTF(2);
CUDA_DYN_PRIVATE void cuda_dyn_append(char **text, const char *format, ...) CUDA_DYN_PRINTF(2);
/* Frees the text, and returns whether there was one. */
CUDA_DYN_PRIVATE int cuda_dyn_any(char *text);
CUDA_DYN_PRIVATE int cuda_dyn_matches(const char *pattern, const char *name);

/* A list is strings laid end to end, closed by an empty one. It costs no relocation. */
CUDA_DYN_PRIVATE const char *cuda_dyn_next(const char *item);
#define CUDA_DYN_EACH(item, list) for (const char *item = (list); *item; item = cuda_dyn_next(item))
/* In a list of pairs, what follows `key`, or NULL. */
CUDA_DYN_PRIVATE const char *cuda_dyn_paired_with(const char *list, const char *key);

/* A set of texts, as a chain with the newest first. Threads may read it while others add to it. */
struct cuda_dyn_entry {
    struct cuda_dyn_entry *next;
    char *text;
    void *value;
};
CUDA_DYN_PRIVATE struct cuda_dyn_entry *cuda_dyn_entry_of(void *first, const char *text);
/* The text's entry, which is made if need be. NULL if memory ran out. */
CUDA_DYN_PRIVATE struct cuda_dyn_entry *cuda_dyn_enter_set(void **set, const char *text);

/* Paths, which are UTF-8. A walk ends when a visit returns nonzero, and returns whether one did. */

#ifdef _WIN32
#define CUDA_DYN_SLASH "\\"
#define CUDA_DYN_SLASHES "\\/"
#define CUDA_DYN_LIST_SEPARATOR ";"
#else
#define CUDA_DYN_SLASH "/"
#define CUDA_DYN_SLASHES "/"
#define CUDA_DYN_LIST_SEPARATOR ":"
#endif

typedef int (*cuda_dyn_visit)(void *context, const char *path);
CUDA_DYN_PRIVATE int cuda_dyn_walk(const char *base, const char *pattern, cuda_dyn_visit visit,
                                   void *context);
/* Walks each folder of a list; for the second, one that is written like PATH. */
CUDA_DYN_PRIVATE int cuda_dyn_walk_items(const char *list, const char *separators,
                                         const char *pattern, cuda_dyn_visit visit, void *context);
#define cuda_dyn_walk_list(list, ...)                                                              \
    cuda_dyn_walk_items(list, CUDA_DYN_LIST_SEPARATOR, __VA_ARGS__)
CUDA_DYN_PRIVATE int cuda_dyn_walk_run_path(const char *list, const char *owner, const char *name,
                                            cuda_dyn_visit visit, void *context);
CUDA_DYN_PRIVATE void cuda_dyn_rank(char **best, const char *name, const char *pattern,
                                    const char *below);
#define cuda_dyn_exists(path) cuda_dyn_any(cuda_dyn_os_real_path(path))
/* A visit that ends the walk at a file that exists, and stores its path in a `char *`. */
CUDA_DYN_PRIVATE int cuda_dyn_keep_existing(void *place, const char *path);
CUDA_DYN_PRIVATE int cuda_dyn_is_same_file(const char *a, const char *b);
CUDA_DYN_PRIVATE const char *cuda_dyn_base_name(const char *path);
CUDA_DYN_PRIVATE char *cuda_dyn_folder_of(const char *path);

/* Files that are read where they lie. None of their code runs. */

struct cuda_dyn_file {
    const char *bytes;
    size_t size;
};
/* Returns why the file cannot be mapped, or NULL. Either way it can be unmapped. */
CUDA_DYN_PRIVATE const char *cuda_dyn_os_map(const char *path, struct cuda_dyn_file *file);
CUDA_DYN_PRIVATE void cuda_dyn_os_unmap(const struct cuda_dyn_file *file);
CUDA_DYN_PRIVATE size_t cuda_dyn_find_text(const struct cuda_dyn_file *file, size_t from,
                                           const char *text);

/* A library's file, in ELF or PE. Its texts last until `file` is unmapped. */
struct cuda_dyn_image {
    struct cuda_dyn_file file;
    const char *name;     /* the one that it was built with, or "" */
    const char *run_path; /* where it looks for its needs, or "" */
    int looks_loadable;   /* its header is right, so dlopen trusts the rest */
    const void *table;    /* the format's own way to the rest */
};
/* Maps the file. Returns why this process could not load it, or NULL. */
CUDA_DYN_PRIVATE const char *cuda_dyn_image_read(const char *path, struct cuda_dyn_image *image);
/* The name of a library that it is linked to, or NULL after the last. */
CUDA_DYN_PRIVATE const char *cuda_dyn_image_need(const struct cuda_dyn_image *image, int nth);

/* The operating system. */

/* What the program's last failed system call left behind, kept across the loader's work. */
struct cuda_dyn_errno {
    int libc;
    unsigned long system;
};
CUDA_DYN_PRIVATE struct cuda_dyn_errno cuda_dyn_os_save_errno(void);
CUDA_DYN_PRIVATE void cuda_dyn_os_restore_errno(struct cuda_dyn_errno saved);

/* Why this process can load no library at all, or NULL. */
CUDA_DYN_PRIVATE const char *cuda_dyn_os_unavailable(void);
/* NULL if the variable is unset or empty, or the program runs with raised privileges. */
CUDA_DYN_PRIVATE char *cuda_dyn_os_getenv(const char *name);
CUDA_DYN_PRIVATE int cuda_dyn_os_is_absolute(const char *path);
/* The one spelling of an existing file or folder, else NULL. */
CUDA_DYN_PRIVATE char *cuda_dyn_os_real_path(const char *path);
CUDA_DYN_PRIVATE char *cuda_dyn_os_own_path(cuda_dyn_base base);
/* Whether any user can put files into this folder. */
CUDA_DYN_PRIVATE int cuda_dyn_os_is_public(const char *folder);
/* Python's sys.executable, or NULL if no Python is running. */
CUDA_DYN_PRIVATE char *cuda_dyn_os_python(void);
/* The name in `folder` that matches `pattern` and ranks next under `below`, or first. */
CUDA_DYN_PRIVATE char *cuda_dyn_os_next_match(const char *folder, const char *pattern,
                                              const char *below);
/* Sets `*why` on failure. Unless `lazily`, a symbol that nothing defines is a failure now, and not
 * an abort when it is first used. */
CUDA_DYN_PRIVATE void *cuda_dyn_os_open(const char *path, int lazily, char **why);
CUDA_DYN_PRIVATE void cuda_dyn_os_close(void *handle);
CUDA_DYN_PRIVATE void *cuda_dyn_os_symbol(void *handle, const char *symbol);
CUDA_DYN_PRIVATE char *cuda_dyn_os_path_of(void *handle);

/* A scope finds a loaded library's functions as the OS loader would for a linked program. This is
 * its cuda_dyn_lookup. `symbol` may be "name@VERSION". */
CUDA_DYN_PRIVATE void *cuda_dyn_os_scope_symbol(void *scope, const char *symbol);

#ifdef __linux__
/* A scope is made once, at loading. A lookup then only reads memory, so a first call cannot
 * deadlock against dlclose, and is safe in a signal handler. NULL if memory ran out. */
CUDA_DYN_PRIVATE void *cuda_dyn_os_scope(void *handle);
CUDA_DYN_PRIVATE void cuda_dyn_os_free_scope(void *scope);
/* Makes the library global if linking would have. One that is loaded for another's sake waits for
 * this until it is called. */
CUDA_DYN_PRIVATE void cuda_dyn_os_share(void *scope);
/* Whether the library destroys itself at exit while the program may still call it: it was loaded
 * after the program, and registers something to run then, as each C++ global does. */
CUDA_DYN_PRIVATE int cuda_dyn_os_ends_early(void *scope);
/* Whether it is a child that inherited a half-loaded library, and so must load no more. */
CUDA_DYN_PRIVATE int cuda_dyn_os_forked_while_loading(void);
/* Counts a search that begins (1) or ends (-1). `cancel_state` is kept between the two. */
CUDA_DYN_PRIVATE void cuda_dyn_os_count_search(int change, int *cancel_state);
#else /* a scope is the handle, and any DLL may have exit handlers */
#define cuda_dyn_os_scope(handle) (handle)
#define cuda_dyn_os_free_scope(scope) (void)(scope)
#define cuda_dyn_os_share(scope) (void)(scope)
#define cuda_dyn_os_ends_early(scope) 1
#define cuda_dyn_os_forked_while_loading() 0
#define cuda_dyn_os_count_search(change, cancel_state) (void)(cancel_state)
#endif

/* A library that is in the process already is resident. This gives the path of the nth one, in the
 * order of loading, whose name passes `test`, or NULL. */
typedef int (*cuda_dyn_name_test)(const char *key, const char *name);
CUDA_DYN_PRIVATE char *cuda_dyn_os_nth_resident(cuda_dyn_name_test test, const char *key, int nth);
CUDA_DYN_PRIVATE int cuda_dyn_walk_resident(cuda_dyn_name_test test, const char *key,
                                            cuda_dyn_visit visit, void *context);
#define cuda_dyn_os_resident(pattern) cuda_dyn_os_nth_resident(cuda_dyn_matches, pattern, 0)
#define cuda_dyn_has_resident(pattern) cuda_dyn_any(cuda_dyn_os_resident(pattern))

/* The file that the library `opener` would get if it opened `name` itself, or NULL. */
CUDA_DYN_PRIVATE char *cuda_dyn_os_would_open(void *opener, const char *name);
/* Whether the OS loader supplies this library by means of its own, whatever folders hold. */
CUDA_DYN_PRIVATE int cuda_dyn_os_supplies(const char *name);

#ifdef _WIN32
/* Of a module, or of a DLL's file. */
#define CUDA_DYN_HEADERS_OF(start)                                                                 \
    CUDA_DYN_AS(const IMAGE_NT_HEADERS *,                                                          \
                (const char *)(start) + CUDA_DYN_AS(const IMAGE_DOS_HEADER *, start)->e_lfanew)
/* The loaded modules, ending with NULL, or NULL if memory ran out. */
CUDA_DYN_PRIVATE HMODULE *cuda_dyn_os_modules(void);
CUDA_DYN_PRIVATE char *cuda_dyn_os_system_folder(void);
/* The folders that AddDllDirectory and SetDllDirectory were given, written like PATH, or NULL. */
CUDA_DYN_PRIVATE char *cuda_dyn_os_added_folders(void);
#else
/* The places where the OS loader looks when `module` opens `name`: first those of run paths and
 * LD_LIBRARY_PATH, which a program ships with, and then the system's. */
enum cuda_dyn_stretch { CUDA_DYN_SHIPPED_PLACES, CUDA_DYN_SYSTEM_PLACES };
CUDA_DYN_PRIVATE int cuda_dyn_os_walk_loader_path(void *module, enum cuda_dyn_stretch stretch,
                                                  const char *name, cuda_dyn_visit visit,
                                                  void *context);
/* The absolute path for one that the OS loader would have used as the program started, or NULL. */
CUDA_DYN_PRIVATE char *cuda_dyn_os_path_at_start(const char *path);
/* The first loaded module that has a loader for this file, or NULL. The caller closes it. */
CUDA_DYN_PRIVATE void *cuda_dyn_os_first_user(const char *file);
#endif
/* The handle of the module that holds this code, or of the program. NULL in a static program. */
CUDA_DYN_PRIVATE void *cuda_dyn_os_module(cuda_dyn_base base);

#ifdef __linux__
/* Takes dlopen's error, or "", and counts a shortage if it tells of one. */
CUDA_DYN_PRIVATE const char *cuda_dyn_os_open_failure(const char *path);
/* A new handle of a library that is loaded, once any loading under way has ended, else NULL. */
CUDA_DYN_PRIVATE void *cuda_dyn_os_reopen(const char *path);
/* The link_map, which is also a handle, of the module that holds this address, or NULL. */
CUDA_DYN_PRIVATE void *cuda_dyn_os_module_at(const void *address);
/* What follows the nth occurrence of these bytes in a loaded module's notes, or NULL. */
struct dl_phdr_info;
CUDA_DYN_PRIVATE const void *cuda_dyn_find_in_notes(const struct dl_phdr_info *module,
                                                    const void *bytes, size_t size, int nth);
/* The value of the nth entry with this tag in an ELF dynamic section, or 0. */
CUDA_DYN_PRIVATE uintptr_t cuda_dyn_dynamic_value(const void *section, long tag, int nth);
/* For a module that is loaded at `base`: the table that a tag leads to or NULL, and its soname or
 * "". */
CUDA_DYN_PRIVATE const void *cuda_dyn_loaded_table(const void *section, uintptr_t base, long tag);
CUDA_DYN_PRIVATE const char *cuda_dyn_soname(const void *section, uintptr_t base);
#endif

#ifdef CUDA_DYN_TRACE
CUDA_DYN_PRIVATE uint64_t cuda_dyn_os_now(void);
CUDA_DYN_PRIVATE uint64_t cuda_dyn_os_thread(void);
/* Opens an empty file for writing, which no other program inherits. */
CUDA_DYN_PRIVATE FILE *cuda_dyn_os_create(const char *path);
#ifdef _WIN32
#define cuda_dyn_os_lock _lock_file
#define cuda_dyn_os_unlock _unlock_file
#else
#define cuda_dyn_os_lock flockfile
#define cuda_dyn_os_unlock funlockfile
#endif
#endif
