/* The loader's own interface: probing, adding to the search, errors and tracing.
 * Every function may be called from any thread at any time, and leaves errno alone.
 * Names that end in an underscore are for the macros here, not for programs. */
#ifndef CUDA_DYN_LOADER_H
#define CUDA_DYN_LOADER_H

#ifndef CUDA_DYN_API
#define CUDA_DYN_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* One of the CUDA_DYN_<NAME> constants. */
typedef int cuda_dyn_library;

/* Loads a library now instead of at its first call. Returns 1 if it is loaded, else 0. */
CUDA_DYN_API int cuda_dyn_load(cuda_dyn_library library);

/* Why a library cannot be loaded: each file tried, and what to do. Empty if it can be.
 * The text stays valid for the life of the process. */
CUDA_DYN_API const char *cuda_dyn_load_error(cuda_dyn_library library);

/* The file that a library is loaded from. Empty if it cannot be loaded. */
CUDA_DYN_API const char *cuda_dyn_path(cuda_dyn_library library);

/* The address of one of a library's symbols, data included, or NULL. */
CUDA_DYN_API void *cuda_dyn_symbol(cuda_dyn_library library, const char *symbol);

/* Prints each library's state, path and version to a FILE *. Loads nothing. */
CUDA_DYN_API void cuda_dyn_report(void *stream);

typedef enum cuda_dyn_base {
    CUDA_DYN_ABSOLUTE,        /* the folder is an absolute path */
    CUDA_DYN_FROM_EXECUTABLE, /* it is relative to the running program's folder */
    CUDA_DYN_FROM_MODULE      /* it is relative to the module that holds this loader */
} cuda_dyn_base;

/* Adds a folder (UTF-8) to the search, and lets failed searches run again. Returns 1, or 0 if
 * the folder does not come out as an absolute path. */
CUDA_DYN_API int cuda_dyn_add_folder(const char *folder, cuda_dyn_base base);

/* Lets failed searches run again, for example after an installation. */
CUDA_DYN_API void cuda_dyn_retry(void);

typedef void *(*cuda_dyn_lookup)(void *context, const char *symbol);

/* These supply a library in place of the search: a handle from dlopen or LoadLibrary, or a
 * function that finds symbols. They return 1, or 0 if the library is loaded already. */
CUDA_DYN_API int cuda_dyn_use_handle(cuda_dyn_library library, void *handle);
CUDA_DYN_API int cuda_dyn_use_lookup(cuda_dyn_library library, cuda_dyn_lookup lookup,
                                     void *context);

/* No string is NULL; one that does not apply is empty. All last until the handler returns. */
typedef struct cuda_dyn_error {
    cuda_dyn_library library;
    const char *file; /* empty for a call that went through no checked wrapper */
    int line;
    const char *call;    /* "cuMemAlloc(&p, n)" */
    int status;          /* 0 for a function that has no status */
    const char *name;    /* "CUDA_ERROR_OUT_OF_MEMORY" */
    const char *text;    /* "out of memory" */
    const char *reason;  /* the loader's explanation, when the loader is the cause */
    const char *message; /* all of the above, ready to print */
} cuda_dyn_error;

typedef void (*cuda_dyn_error_handler)(const cuda_dyn_error *error);

/* Returns the previous handler. NULL restores the default, cuda_dyn_print_error. */
CUDA_DYN_API cuda_dyn_error_handler cuda_dyn_set_error_handler(cuda_dyn_error_handler handler);

/* Ready-made handlers: print the message to stderr and return, or print it and exit(1). */
CUDA_DYN_API void cuda_dyn_print_error(const cuda_dyn_error *error);
CUDA_DYN_API void cuda_dyn_exit_on_error(const cuda_dyn_error *error);

/* One finished call. The strings last until the handler returns. */
typedef struct cuda_dyn_call {
    cuda_dyn_library library;
    const char *name;      /* "cuMemAlloc" */
    const char *symbol;    /* "cuMemAlloc_v2" */
    const char *arguments; /* "dptr=0x7ffd1c2a9e10, bytesize=1024" */
    const char *result;    /* "CUDA_SUCCESS"; empty for void */
    unsigned long long start_ns, duration_ns, thread;
} cuda_dyn_call;

typedef void (*cuda_dyn_trace_handler)(const cuda_dyn_call *call);

/* Hands traced calls to a function instead of stderr; NULL restores. Returns 1, or 0 if the
 * loader was compiled without -DCUDA_DYN_TRACE. */
CUDA_DYN_API int cuda_dyn_set_trace_handler(cuda_dyn_trace_handler handler);

/* 1 if a call to the function would reach the library or an override, else 0. */
#define CUDA_DYN_HAS(function) CUDA_DYN_WITH_(function, CUDA_DYN_HAS_)

/* A typed pointer to the library's own function, past any override, or NULL. */
#define CUDA_DYN_REAL(function) CUDA_DYN_WITH_(function, CUDA_DYN_REAL_)

/* Sends later calls to `replacement`, which must have the function's type. NULL restores. */
#define CUDA_DYN_OVERRIDE(function, replacement)                                                   \
    cuda_dyn_override_(CUDA_DYN_WITH_(function, CUDA_DYN_SYMBOL_),                                 \
                       CUDA_DYN_TYPED_(CUDA_DYN_WITH_(function, CUDA_DYN_POINTER_), replacement))

typedef void (*cuda_dyn_proc_)(void);
CUDA_DYN_API int cuda_dyn_has_(cuda_dyn_library library, const char *symbol);
CUDA_DYN_API cuda_dyn_proc_ cuda_dyn_real_(cuda_dyn_library library, const char *symbol);
CUDA_DYN_API int cuda_dyn_override_(const char *symbol, cuda_dyn_proc_ replacement);

/* The preprocessor's "if": gives X if `probe` expands to "~, X", and else `otherwise`. */
#define CUDA_DYN_OR_(probe, otherwise) CUDA_DYN_APPLY_(CUDA_DYN_SECOND_, (probe, otherwise, ~))
#define CUDA_DYN_SECOND_(first, second, ...) second
#define CUDA_DYN_APPLY_(macro, arguments) macro arguments /* so that MSVC splits the probe too */
#define CUDA_DYN_JOIN_(a, b) CUDA_DYN_PASTE_(a, b)
#define CUDA_DYN_PASTE_(a, b) a##b

/* Calls F(library, symbol, a pointer of the function's type). The caller expands `function` first,
 * so that the library's own renames pick the symbol.
 *
 * A function may have an entry, CUDA_DYN_FN_<function>(F), which makes that call. Most need none:
 * their symbol is their name, and their checked wrapper begins with their library's check. */
#define CUDA_DYN_WITH_(function, F)                                                                \
    CUDA_DYN_OR_(CUDA_DYN_FN_##function(CUDA_DYN_HAS_ENTRY_), CUDA_DYN_BY_WRAPPER_)(function, F)
#define CUDA_DYN_HAS_ENTRY_(library, symbol, pointer) ~, CUDA_DYN_BY_ENTRY_
#define CUDA_DYN_BY_ENTRY_(function, F) CUDA_DYN_FN_##function(F)
#define CUDA_DYN_BY_WRAPPER_(function, F)                                                          \
    CUDA_DYN_OR_(CUDA_DYN_JOIN_(CUDA_DYN_KNOWS_, function##_checked()), CUDA_DYN_NOT_BOUND_)       \
    (function, F)
#define CUDA_DYN_NOT_BOUND_(function, F) function##_is_not_bound_by_this_pair

#define CUDA_DYN_SYMBOL_(library, symbol, pointer) symbol
#define CUDA_DYN_POINTER_(library, symbol, pointer) pointer
#define CUDA_DYN_HAS_(library, symbol, pointer) cuda_dyn_has_(library, symbol)
#define CUDA_DYN_REAL_(library, symbol, pointer)                                                   \
    CUDA_DYN_LIKE_(pointer, cuda_dyn_real_(library, symbol))

/* The symbol of a function that has a checked wrapper. */
#define CUDA_DYN_SYMBOL_OF_(function)                                                              \
    CUDA_DYN_OR_(CUDA_DYN_FN_##function(CUDA_DYN_ITS_SYMBOL_), #function)
#define CUDA_DYN_ITS_SYMBOL_(library, symbol, pointer) ~, symbol

#ifdef __cplusplus
#define CUDA_DYN_TO_INT_(value) static_cast<int>(value)
#define CUDA_DYN_NULL_(type) static_cast<type>(nullptr)
#define CUDA_DYN_LIKE_(pointer, value) reinterpret_cast<decltype(pointer)>(value)
#define CUDA_DYN_TYPED_(pointer, value)                                                            \
    reinterpret_cast<cuda_dyn_proc_>(static_cast<decltype(pointer)>(value))
#else
#define CUDA_DYN_TO_INT_(value) ((int)(value))
#define CUDA_DYN_NULL_(type) ((type)0)
#define CUDA_DYN_LIKE_(pointer, value) ((__typeof__(pointer))(value))
#ifdef __GNUC__
/* C only warns about a function of another type; the array's size makes that an error. */
#define CUDA_DYN_TYPED_(pointer, value)                                                            \
    ((void)sizeof(                                                                                 \
         char[__builtin_types_compatible_p(__typeof__(1 ? pointer : (value)), __typeof__(pointer)) \
                  ? 1                                                                              \
                  : -1]),                                                                          \
     (cuda_dyn_proc_)(value))
#else
#define CUDA_DYN_TYPED_(pointer, value) ((cuda_dyn_proc_)(0 ? pointer : (value)))
#endif
#endif

/* Reports a failure. `symbol` and `reason` are empty, or NULL, if they are not known. */
#define CUDA_DYN_FAILED_(name)                                                                     \
    CUDA_DYN_API void name(int status, const char *call, const char *symbol, const char *reason,   \
                           const char *file, int line)

#ifdef __cplusplus
}
#endif

#endif
