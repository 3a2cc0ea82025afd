#include "scan/parse.h"

#include <stdio.h>
#include <stdlib.h>

#include "model/toolkit.h"

/* windows.h alone is larger than all of CUDA's headers. */
enum { TIME_LIMIT_SECONDS = ON_WINDOWS ? 60 : 20, MEMORY_LIMIT_MIB = 768, ERRORS_SHOWN = 10 };

static GMutex lock;
static GCond finished;

/* libclang looks for stddef.h beside a clang program, which may not be installed. */
static const char *resource_dir(void) {
    const char *version = take_string(clang_getClangVersion());
    int major = (int)g_ascii_strtoll(version + strcspn(version, "0123456789"), NULL, 10);
    const char *conda = g_getenv("CONDA_PREFIX");
    const char *dll = libclang_file(); /* in bin/, as is this program in its zip */
    const char *bases[] = {dll ? join_path(folder_of(folder_of(dll)), "lib") : LLVM_LIBDIR,
                           pool_printf("/usr/lib/llvm-%d/lib", major), "/usr/lib", "/usr/lib64",
                           conda ? pool_printf("%s/lib", conda) : "/usr/local/lib"};
    for (size_t i = 0; i < G_N_ELEMENTS(bases); i++) {
        GPtrArray *found = glob_under(bases[i], pool_printf("clang/%d*/include/stddef.h", major));
        if (found->len > 0)
            return folder_of(folder_of(found->pdata[0]));
    }
    return NULL;
}

/* libclang's own recovery cannot catch a stack overflow. Ours can, on threads of our own. */
static void prepare_process(void) {
    g_setenv("LIBCLANG_NOTHREADS", "1", TRUE);
    g_setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", TRUE);
    report_crashes("cuda-dyn: error: libclang crashed, most likely on a declaration that is nested "
                   "too deeply. Simplify the header.\n");
    guard_thread();
}

void parse_dispose(Parse *self) {
    if (self->thread)
        g_thread_join(g_steal_pointer(&self->thread));
    clang_disposeTranslationUnit(g_steal_pointer(&self->unit));
}

static void release(void *data) {
    Parse *self = data;
    parse_dispose(self);
    clang_disposeIndex(self->index);
    g_array_unref(self->unsaved);
}

Parse *parse_new(const char *path, const char *language) {
    static const char *resources;
    static bool prepared;
    if (!prepared) {
        prepare_process();
        resources = resource_dir();
        prepared = true;
    }
    Parse *self = POOL_NEW(Parse);
    self->path = *path == '-' ? pool_printf("./%s", path) : path;
    self->arguments = pool_array();
    self->unsaved = g_array_new(FALSE, FALSE, sizeof(struct CXUnsavedFile));
    self->index = clang_createIndex(0, 0);
    const char *common[] = {"-x",     language, "-w", "-fno-spell-checking", "-resource-dir",
                            resources};
    for (size_t i = 0; i < G_N_ELEMENTS(common) - (resources ? 0 : 2); i++)
        g_ptr_array_add(self->arguments, (char *)common[i]);
    return pool_own(self, release);
}

void parse_add_arguments(Parse *self, const char *flag, GPtrArray *values) {
    EACH(char, value, values) {
        g_ptr_array_add(self->arguments, (char *)flag);
        g_ptr_array_add(self->arguments, value);
    }
}

void parse_treat_as_error(Parse *self, const char *warning) {
    guint quiet = 0; /* -w would hide it */
    if (g_ptr_array_find_with_equal_func(self->arguments, "-w", g_str_equal, &quiet))
        self->arguments->pdata[quiet] = "-Wno-everything";
    g_ptr_array_add(self->arguments, pool_printf("-Werror=%s", warning));
}

void parse_replace_file(Parse *self, const char *path, const char *text) {
    struct CXUnsavedFile file = {path, text, strlen(text)};
    g_array_append_val(self->unsaved, file);
    /* Such a file is known by its spelling alone, and libclang may join a folder and a name so. */
    if (!ON_WINDOWS || !g_str_has_prefix(path, IN_MEMORY) || !strchr(path + strlen(IN_MEMORY), '/'))
        return;
    char *joined = pool_copy(path, strlen(path));
    *strchr(joined + strlen(IN_MEMORY), '/') = '\\';
    file.Filename = joined;
    g_array_append_val(self->unsaved, file);
}

static void *run(void *data) {
    Parse *self = data;
    guard_thread();
    clang_parseTranslationUnit2(self->index, self->path,
                                (const char *const *)self->arguments->pdata,
                                (int)self->arguments->len, (void *)self->unsaved->data,
                                self->unsaved->len, self->options, &self->unit);
    g_mutex_lock(&lock);
    self->done = true;
    g_cond_broadcast(&finished);
    g_mutex_unlock(&lock);
    return NULL;
}

void parse_start(Parse *self) {
    self->thread = g_thread_new("parse", run, self);
}

void parse_wait(Parse *self) {
    gint64 deadline = g_get_monotonic_time() + TIME_LIMIT_SECONDS * G_TIME_SPAN_SECOND;
    long ceiling = peak_memory_mib() + MEMORY_LIMIT_MIB;
    g_mutex_lock(&lock);
    while (!self->done) {
        g_cond_wait_until(&finished, &lock, g_get_monotonic_time() + G_TIME_SPAN_SECOND / 20);
        if (!self->done && (g_get_monotonic_time() > deadline || peak_memory_mib() > ceiling))
            fail_at(self->path,
                    "parsing it takes over %d seconds or %d MiB, the limit. Look for a macro or an "
                    "#include that expands without end.",
                    TIME_LIMIT_SECONDS, MEMORY_LIMIT_MIB);
    }
    g_mutex_unlock(&lock);
}

static const char *remedy_for(const char *message) {
    if (!g_str_has_suffix(message, "file not found"))
        return "";
    if (g_regex_match_simple("^'(stddef|stdarg|stdbool|float)\\.h'", message, 0, 0))
        return ON_WINDOWS
                   ? ". It is one of clang's own headers, which belong in lib/clang, beside "
                     "the bin folder of libclang.dll. Unpack all of cuda-dyn's zip"
                   : ". It is one of clang's own headers: install libclang-common-N-dev (Debian, "
                     "Ubuntu) or clang of libclang's version";
    if (ON_WINDOWS && !header_in(system_include_folders(), "stdlib.h"))
        return ". No C library's headers were found. Run cuda-dyn in a developer prompt of Visual "
               "Studio, which sets INCLUDE, or with MinGW's gcc on PATH. If it is another "
               "library's, pass its folder with -I";
    if (g_regex_match_simple("^'[a-z_]+' ", message, 0, 0))
        return ". If it is of the C++ library, install g++; else pass its folder with -I";
    return ". Install it, or pass its folder with -I";
}

static void append_error(GString *text, const Parse *self, const CompileError *error) {
    CXString file;
    unsigned line = 0;
    clang_getPresumedLocation(error->location, &file, &line, NULL);
    const char *path = with_slashes(take_string(file));
    g_string_append_printf(text, "%s:%u: error: %.500s%s\n", *path ? path : self->path, line,
                           error->message, remedy_for(error->message));
}

/* `part` counts the PARSE_OPTIONAL_REST marks that come before. */
static const char *errors_of(const Parse *self, unsigned part) {
    GString *text = pool_string();
    GPtrArray *errors = errors_in(self->unit);
    unsigned shown = 0, marks = 0;
    EACH(const CompileError, error, errors) {
        if (same(error->message, PARSE_OPTIONAL_REST))
            marks++;
        else if (marks == part && shown++ < ERRORS_SHOWN)
            append_error(text, self, error);
    }
    return shown ? text->str : NULL;
}

const char *parse_errors(const Parse *self) {
    if (!self->unit)
        return pool_printf("%s:1: error: libclang cannot parse this file. Check -I and -D.\n",
                           self->path);
    return errors_of(self, 0);
}

const char *parse_optional_errors(const Parse *self) {
    return errors_of(self, 1);
}

void parse_require_success(const Parse *self) {
    const char *errors = parse_errors(self);
    if (!errors)
        return;
    fputs(errors, stderr);
    fail("the errors above stop the scan, so nothing was written.");
}

void parse_text(Parse *self, const char *text) {
    parse_replace_file(self, self->path, text);
    parse_start(self);
    parse_wait(self);
    if (!self->unit)
        parse_require_success(self);
}
