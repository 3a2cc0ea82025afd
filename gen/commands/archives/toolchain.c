#include "commands/archives/toolchain.h"

#include "base/jobs.h"
#include "base/template.h"
#include "base/tokens.h"

typedef struct {
    Job job;
    const char *path; /* of what it makes */
    Object *made;
} ToolJob;

static GPtrArray *words_of(const char *variable) {
    char *text = pool_take(g_strdup(g_getenv(variable)));
    if (!text || !*g_strstrip(text))
        return pool_array();
    GError *error = NULL;
    char **words = split_command_line(text, &error);
    if (error)
        fail("%s cannot be split into words: %s. Mend its quotes.", variable, error->message);
    /* People do not quote C:\Program Files\... in a variable. */
    bool is_one_path = ON_WINDOWS && g_path_is_absolute(text) && find_program(text);
    return is_one_path ? array_of_one(text) : array_of(words);
}

/* Without the variable, the first of `usual` that is installed. */
static GPtrArray *program_of(const char *variable, GPtrArray *usual, const char *what) {
    GPtrArray *words = words_of(variable);
    GPtrArray *names = words->len ? array_of_one(words->pdata[0]) : usual;
    EACH(const char, name, names) {
        char *path = find_program(name);
        if (!path)
            continue;
        g_ptr_array_set_size(words, (int)MAX(words->len, 1));
        words->pdata[0] = path;
        return words;
    }
    fail("cannot find the %s '%s'. Install it, %sor set %s to another.", what,
         (char *)names->pdata[0], ON_WINDOWS ? "use a developer prompt of Visual Studio, " : "",
         variable);
}

/* On Windows, cl is on PATH only in a prompt that was opened for it. */
static GPtrArray *usual_compilers(void) {
    return array_split(ON_WINDOWS ? "cl cc gcc clang clang-cl" : "cc", " ");
}

static GPtrArray *usual_archivers(GPtrArray *compiler) {
    GPtrArray *names = array_split(driver_of(compiler) != DRIVER_GNU ? "lib llvm-lib"
                                   : ON_WINDOWS                      ? "ar llvm-ar lib"
                                                                     : "ar",
                                   " ");
    for (guint i = 0, count = names->len; i < count; i++) /* or beside the compiler */
        g_ptr_array_add(names, pool_printf("%s/%s" EXE, folder_of(compiler->pdata[0]),
                                           (char *)names->pdata[i]));
    return names;
}

static void add_words(GPtrArray *words, GPtrArray *more) {
    g_ptr_array_extend(words, more, NULL, NULL);
}

/* All code for Windows is position-independent, and Clang for MSVC's target refuses the flag. */
static bool needs_pic_flag(const Toolchain *self) {
    return !ON_WINDOWS && !g_regex_match_simple("-(windows-msvc|pc-win32)",
                                                pool_printf("%s %s", shell_line(self->compiler),
                                                            shell_line(self->flags)),
                                                G_REGEX_RAW, 0);
}

/* The archives may go into shared libraries. Under LTO an index would lack the stubs. And a warning
 * would be about nothing that the user can change, such as a -L in CC. */
static void add_own_flags(Toolchain *self) {
    if (self->driver == DRIVER_GNU)
        add_words(self->flags,
                  array_split(needs_pic_flag(self) ? "-fPIC -fno-lto -w" : "-fno-lto -w", " "));
    else
        self->flags = cl_flags(self->driver, self->flags);
    const char *define =
        pool_printf(prefixed("-DCUDA_DYN_TOOLKITS=%d"), self->has_other_toolkit ? 2 : 1);
    g_ptr_array_add(self->flags, (char *)define);
}

Toolchain toolchain_find(const char *prefix, bool has_other_toolkit, bool verbose) {
    GPtrArray *compiler = program_of("CC", usual_compilers(), "C compiler");
    Toolchain self = {.compiler = compiler,
                      .flags = words_of("CPPFLAGS"),
                      .archiver = program_of("AR", usual_archivers(compiler), "archiver"),
                      .driver = driver_of(compiler),
                      .has_other_toolkit = has_other_toolkit,
                      .verbose = verbose,
                      .jobs = pool_array()};
    add_words(self.flags, words_of("CFLAGS"));
    self.is_plain = self.flags->len == 0 && same(prefix, "cuda") && !has_other_toolkit;
    add_own_flags(&self);
    return self;
}

/* Any word may be a program, as in "ccache gcc". */
static void append_identity(GString *out, GPtrArray *command) {
    EACH(const char, word, command) {
        const char *program = find_program(word);
        append(out, c_literal(word), program ? decimal(change_time(program)) : "", NULL);
    }
}

const char *toolchain_identity(const Toolchain *self) {
    GString *out = g_string_append(pool_string(), shell_line(self->flags));
    append_identity(out, self->compiler);
    append_identity(out, self->archiver);
    return out->str;
}

/* The Makefile defines these. The compiler is its resolved path, or "" if CC had several words. */
extern const char prebuilt_compiler[];
extern const unsigned char prebuilt_archive[];
extern const size_t prebuilt_size;

/* Clang and ccache take their target from the name that they are called by. A -L changes nothing.
 */
static bool is_same_compiler(GPtrArray *words) {
    EACH(const char, word, words)
        if (word_index > 0 && !g_str_has_prefix(word, "-L"))
            return false;
    return is_one_of(base_name(words->pdata[0]), "cc gcc clang") &&
           same(resolve_path(words->pdata[0]), prebuilt_compiler);
}

GPtrArray *toolchain_prebuilt_loader(const Toolchain *self) {
    if (!self->is_plain || !is_same_compiler(self->compiler))
        return NULL;
    return archive_read((const char *)prebuilt_archive, prebuilt_size);
}

static const char *put(const Toolchain *self, const char *name, const char *text) {
    const char *path = pool_printf("%s/%s", self->scratch, name);
    GError *error = NULL;
    g_mkdir_with_parents(folder_of(path), 0700);
    if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, &error))
        fail("%s. Set " TEMPORARY_FOLDER " to another folder.", error->message);
    return path;
}

void toolchain_open(Toolchain *self) {
    self->scratch = scratch_open();
    for (const Embedded *file = embedded_files; file->path; file++)
        if (g_str_has_prefix(file->path, "src/") || g_str_has_prefix(file->path, "include/"))
            put(self, strchr(file->path, '/') + 1, prefixed(file->text));
}

static const char *collect(Job *job) {
    ToolJob *tool = (ToolJob *)job;
    char *bytes = NULL;
    if (!g_file_get_contents(tool->path, &bytes, &tool->made->size, NULL))
        return pool_printf("%s made nothing of %s", (char *)job->command->pdata[0], job->title);
    tool->made->bytes = pool_take(bytes);
    return NULL;
}

static ToolJob *tool_job_new(const Toolchain *self, const char *title, const char *name) {
    ToolJob *tool = POOL_NEW(ToolJob);
    tool->path = pool_printf("%s/%s", self->scratch, name);
    tool->job = (Job){.title = title,
                      .folder = pool_printf("%s.work", tool->path),
                      .command = pool_array(),
                      .collect = collect,
                      .is_chatty = self->driver != DRIVER_GNU};
    tool->made = POOL_NEW(Object);
    *tool->made = (Object){.name = name, .symbols = pool_array()};
    return tool;
}

static ToolJob *add_compilation(Toolchain *self, MemberSource source) {
    const char *name = source.name;
    ToolJob *tool = tool_job_new(self, pool_printf("%s.c", name), pool_printf("%s.o", name));
    const char *path = put(self, tool->job.title, source.text);
    const char *gnu_words[] = {
        "-iquote", self->scratch, pool_printf("-fdebug-prefix-map=%s=cuda-dyn", self->scratch),
        "-xc",     "-c",          path,
        "-o",      tool->path,    NULL};
    const char *cl_words[] = {pool_printf("-I%s", self->scratch), "-c", pool_printf("-Tc%s", path),
                              pool_printf("-Fo%s", tool->path), NULL};
    const char **words = self->driver == DRIVER_GNU ? gnu_words : cl_words;
    add_words(tool->job.command, self->compiler);
    add_words(tool->job.command, self->flags);
    add_words(tool->job.command, array_of((char **)words));
    g_ptr_array_add(self->jobs, tool);
    return tool;
}

static void check(const char *problem, const char *variables) {
    if (stop_signal) /* which is nobody's fault, and ends the program here */
        scratch_close();
    if (problem)
        fail("%s. Check %s.", problem, variables);
}

Object *toolchain_start(Toolchain *self, MemberSource source) {
    ToolJob *tool = add_compilation(self, source);
    check(jobs_start(&tool->job, self->verbose), "CC");
    return tool->made;
}

Object *toolchain_queue(Toolchain *self, MemberSource source) {
    guint busy = 0;
    EACH(Job, job, self->jobs)
        busy += !job->succeeded;
    return busy < g_get_num_processors() ? toolchain_start(self, source)
                                         : add_compilation(self, source)->made;
}

static const char *run_one(const Toolchain *self, ToolJob *tool) {
    GPtrArray *jobs = pool_array();
    g_ptr_array_add(jobs, tool);
    return jobs_run(jobs, 1, self->verbose);
}

void toolchain_wait(Toolchain *self, const Object *object) {
    EACH(ToolJob, tool, self->jobs)
        if (tool->made == object)
            check(run_one(self, tool), "CC and CFLAGS");
}

/* Microsoft's librarian keeps neither the order of the members nor their names. */
static const Object *member_like(const Object *object, GPtrArray *members) {
    EACH(Object, member, members)
        if (member->size == object->size && memcmp(member->bytes, object->bytes, object->size) == 0)
            return member;
    return NULL;
}

/* The archiver knows the target's object format, and so which symbols each object defines. */
static void list_symbols(const Toolchain *self) {
    ToolJob *tool = tool_job_new(self, "the loader's objects", "objects.lib");
    bool is_lib = is_lib_program(self->archiver->pdata[0]);
    add_words(tool->job.command, self->archiver);
    g_ptr_array_add(tool->job.command, is_lib ? "/NOLOGO" : "rcs");
    g_ptr_array_add(tool->job.command, pool_printf(is_lib ? "/OUT:%s" : "%s", tool->path));
    EACH(ToolJob, compiled, self->jobs)
        g_ptr_array_add(tool->job.command, (char *)compiled->path);
    check(run_one(self, tool), "AR");
    GPtrArray *members = archive_read(tool->made->bytes, tool->made->size);
    EACH(ToolJob, compiled, self->jobs) {
        const Object *member = members ? member_like(compiled->made, members) : NULL;
        if (!member)
            fail("%s cannot read the objects that %s makes. Set AR to that compiler's archiver.",
                 (char *)self->archiver->pdata[0], (char *)self->compiler->pdata[0]);
        compiled->made->symbols = member->symbols;
    }
}

/* glibc before 2.34 keeps dlopen in libdl, as one of the objects says. But zig links that unasked,
 * and finds no file for a -ldl in a linker script. */
static bool needs_libdl(const Toolchain *self) {
    bool is_old_glibc = false;
    EACH(ToolJob, compiled, self->jobs)
        is_old_glibc |= array_has(compiled->made->symbols, prefixed("cuda_dyn_needs_libdl"));
    if (!is_old_glibc)
        return false;
    const char *source = put(
        self, "trial.c", "#include <dlfcn.h>\nint main(void) { return !dlopen(0, RTLD_NOW); }\n");
    const char *words[] = {"-xc", source, "-o", join_path(self->scratch, "trial"), NULL};
    GPtrArray *command = pool_array();
    add_words(command, self->compiler);
    add_words(command, self->flags);
    add_words(command, array_of((char **)words));
    g_ptr_array_add(command, NULL);
    int status = 1;
    g_spawn_sync(NULL, (char **)command->pdata, NULL,
                 G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, NULL, NULL,
                 &status, NULL);
    return status != 0;
}

void toolchain_finish(Toolchain *self) {
    check(jobs_run(self->jobs, (int)g_get_num_processors(), self->verbose), "CC and CFLAGS");
    list_symbols(self);
    self->needs_libdl = needs_libdl(self);
    scratch_close();
}
