#include "switch/linker.h"

#include <unistd.h>

#include "base/tokens.h"

enum { DEEPEST_RESPONSE_FILE = 16 };

/* A linker's response file has words in quotes of either kind, and a backslash escapes anywhere. */
static GPtrArray *words_in(const char *text) {
    GPtrArray *words = pool_array();
    while (*(text += strspn(text, " \t\r\n\f\v"))) {
        g_autoptr(GString) word = g_string_new("");
        for (char quote = 0; *text && (quote || !g_ascii_isspace(*text)); text++)
            if (*text == '\\' && text[1])
                g_string_append_c(word, *++text);
            else if (quote ? *text == quote : *text == '"' || *text == '\'')
                quote = quote ? (char)0 : *text;
            else
                g_string_append_c(word, *text);
        g_ptr_array_add(words, pool_copy(word->str, word->len));
    }
    return words;
}

/* Returns whether there was any. */
static bool open_response_files(GPtrArray **words) {
    for (int depth = 0; depth < DEEPEST_RESPONSE_FILE; depth++) {
        GPtrArray *opened = pool_array();
        bool any = false;
        EACH(char, word, *words) {
            g_autofree char *text = NULL;
            if (*word == '@' && g_file_get_contents(word + 1, &text, NULL, NULL))
                g_ptr_array_extend(opened, words_in(text), NULL, NULL);
            else
                g_ptr_array_add(opened, word);
            any |= text != NULL;
        }
        *words = opened;
        if (!any)
            return depth > 0;
    }
    return true;
}

/* The last value of an option that is given as NAME VALUE or NAME=VALUE, or NULL. */
static const char *value_of(GPtrArray *words, const char *names) {
    const char *value = NULL;
    EACH(const char, word, words) {
        size_t length = strcspn(word, "=");
        if (*word != '-' || !is_one_of(pool_copy(word, length), names))
            continue;
        if (word[length])
            value = word + length + 1;
        else if (word_index + 1 < words->len)
            value = words->pdata[word_index + 1];
    }
    return value;
}

/* GCC says how it was called. Clang is our parent. */
static GPtrArray *command_of_caller(bool is_gcc) {
    if (is_gcc) {
        const char *options = g_getenv("COLLECT_GCC_OPTIONS");
        GPtrArray *command = array_of(split_command_line(options ? options : "", NULL));
        g_ptr_array_insert(command, 0,
                           g_strdup(g_getenv("COLLECT_GCC") ? g_getenv("COLLECT_GCC") : "cc"));
        return command;
    }
    const char *parent = resolve_path(pool_printf("/proc/%d/exe", getppid()));
    char *line = NULL;
    size_t size = 0;
    if (!parent || !strstr(base_name(parent), "clang") ||
        !g_file_get_contents(pool_printf("/proc/%d/cmdline", getppid()), &line, &size, NULL))
        return array_of_one("cc");
    GPtrArray *command = pool_array();
    for (char *word = pool_take(line); word < line + size; word += strlen(word) + 1)
        g_ptr_array_add(command, word);
    open_response_files(&command);
    return command;
}

/* The C driver beside a C++ one, so that a project in both languages has one loader. */
static const char *c_driver_of(const char *driver) {
    const char *name = base_name(driver);
    const char *in_c =
        replace_all(replace_all(replace_all(name, "clang++", "clang"), "g++", "gcc"), "c++", "cc");
    const char *path = find_program(driver);
    const char *sibling = path ? find_program(join_path(folder_of(path), in_c)) : NULL;
    return sibling ? sibling : path ? path : driver;
}

/* Keeps the flags that choose the target, and its hardening, which one plain object switches off.
 */
static GPtrArray *compiler_of(GPtrArray *caller) {
    GPtrArray *compiler = array_of_one(c_driver_of(caller->pdata[0]));
    const char *target = value_of(caller, "-target --target"),
               *root = value_of(caller, "--sysroot");
    if (target)
        g_ptr_array_add(compiler, pool_printf("--target=%s", target));
    if (root)
        g_ptr_array_add(compiler, pool_printf("--sysroot=%s", normal_path(root)));
    EACH(char, word, caller)
        if (is_one_of(pool_copy(word, strcspn(word, "=")),
                      "--gcc-toolchain --gcc-install-dir -fcf-protection -mbranch-protection") ||
            (g_str_has_prefix(word, "-specs=") && strstr(word, "musl")))
            array_add_once(compiler, word);
    return compiler;
}

/* Another installation's is one too, as under two nested runs. */
static bool is_stand_in(const char *path) {
    const char *real = resolve_path(path);
    return real && same(base_name(real), "cuda-dyn");
}

/* From here on, the real tools must not find a stand-in again. */
static void leave_compiler_path(void) {
    GPtrArray *folders = folders_of_variable("COMPILER_PATH"), *others = pool_array();
    EACH(char, folder, folders)
        if (!is_stand_in(join_path(folder, "real-ld")))
            g_ptr_array_add(others, folder);
    if (others->len > 0)
        g_setenv("COMPILER_PATH", array_join(others, ":"), true);
    else
        g_unsetenv("COMPILER_PATH");
}

static const char *program_in(GPtrArray *folders, const char *name) {
    EACH(const char, folder, folders) {
        const char *path = absolute_path(join_path(folder, name));
        if (*folder && g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
            return path;
    }
    return NULL;
}

const char *linker_tool(const Linker *self, const char *name) {
    GPtrArray *question = pool_array();
    g_ptr_array_extend(question, self->compiler, NULL, NULL);
    g_ptr_array_add(question, pool_printf("-print-prog-name=%s", name));
    FILE *answer = nameless_file("", 0);
    const char *path = process_run(question, answer, NULL) == 0
                           ? find_program(g_strchomp(pool_printf("%s", text_of(answer))))
                           : NULL;
    return path ? path : name;
}

/* GCC lists its folders in COMPILER_PATH. Clang does not, and starting it again takes as long as a
 * small link, so it is asked only where it may build for another target. */
static const char *real_linker(const Linker *self, const char *name, bool is_gcc) {
    const char *driver = self->compiler->pdata[0];
    const char *found = program_in(folders_of_variable("COMPILER_PATH"), name);
    if (!found && !is_gcc &&
        (strstr(base_name(driver), "-clang") ||
         value_of(self->compiler, "--target --gcc-toolchain")))
        found = find_program(linker_tool(self, name));
    if (!found && !is_gcc && resolve_path(driver))
        found = program_in(array_of_one(folder_of(resolve_path(driver))), name);
    found = found ? found : find_program(name);
    if (!found || is_stand_in(found))
        fail("cannot find the linker %s. Install it, or choose another with -fuse-ld.", name);
    return found;
}

/* The linker that Clang's command line names by its path, or NULL. */
static const char *linker_by_path(GPtrArray *caller) {
    GPtrArray *words = pool_array();
    EACH(char, word, caller)
        if (!g_str_has_prefix(word, "--ld-path=") || !is_stand_in(strchr(word, '=') + 1))
            g_ptr_array_add(words, word);
    const char *path = value_of(words, "--ld-path"), *kind = value_of(words, "-fuse-ld");
    return path ? path : kind && strchr(kind, '/') ? kind : NULL;
}

/* GCC links through collect2, which knows the linker even where its path is built in. Conda's GCC
 * always takes its own collect2, but that prefers a real-ld to any linker. Clang calls an ld. */
Linker linker_find(const char *stand_in, char **arguments) {
    const char *name = base_name(stand_in);
    bool is_gcc = is_one_of(name, "collect2 real-ld");
    GPtrArray *caller = command_of_caller(is_gcc);
    if (same(name, "real-ld")) {
        const char *chosen = value_of(caller, "-fuse-ld");
        name = chosen ? pool_printf("ld.%s", chosen) : "ld";
    }
    leave_compiler_path();
    Linker self = {.words = array_of(arguments), .compiler = compiler_of(caller)};
    const char *named = is_gcc ? NULL : linker_by_path(caller);
    self.program =
        named && strchr(named, '/') ? named : real_linker(&self, named ? named : name, is_gcc);
    self.had_response_file = open_response_files(&self.words);
    const char *emulation = value_of(self.words, "-m"),
               *output = value_of(self.words, "-o --output");
    self.is_for_windows = emulation && is_one_of(emulation, "i386pe i386pep arm64pe");
    self.output = output ? output : self.is_for_windows ? "a.exe" : "a.out";
    return self;
}

static int run_with(const Linker *self, GPtrArray *words, FILE *output, FILE *errors) {
    GPtrArray *command = array_of_one(self->program);
    if (self->had_response_file) {
        GString *text = pool_string();
        EACH(const char, word, words)
            append(text, "\"", replace_all(replace_all(word, "\\", "\\\\"), "\"", "\\\""), "\"\n",
                   NULL);
        words =
            array_of_one(pool_printf("@%s", path_for_child(nameless_file(text->str, text->len))));
    }
    g_ptr_array_extend(command, words, NULL, NULL);
    return process_run(command, output, errors);
}

static GPtrArray *with_inserted(GPtrArray *words, guint place, GPtrArray *more) {
    GPtrArray *all = pool_array();
    g_ptr_array_extend(all, words, NULL, NULL);
    EACH(char, word, more)
        g_ptr_array_insert(all, (int)(place + word_index), word);
    return all;
}

/* The file in a line of --trace, or NULL. The linkers write PATH, "trace: PATH", PATH(MEMBER),
 * (PATH)MEMBER or "-lNAME (PATH)". LTO's objects are gone by now. */
static const char *traced_file(const char *line) {
    line += g_str_has_prefix(line, "trace: ") ? strlen("trace: ") : 0;
    const char *open = strrchr(line, '(');
    if (g_file_test(line, G_FILE_TEST_IS_REGULAR) || g_str_has_suffix(line, ".o") ||
        g_str_has_suffix(line, "lto.tmp"))
        return line;
    if (!open)
        return NULL;
    const char *path = *line == '-' || open == line ? pool_copy(open + 1, strcspn(open + 1, ")"))
                                                    : pool_copy(line, (size_t)(open - line));
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? path : NULL;
}

static bool asks_for_listing(GPtrArray *words) {
    EACH(const char, word, words)
        if (*word == '-' && is_one_of(word, "-t --trace -M --print-map --verbose"))
            return true;
    return false;
}

/* lld has no --trace for Windows, where an output names its DLLs' functions anyway. */
int linker_run_first(const Linker *self, GPtrArray *inputs) {
    if (self->is_for_windows)
        return run_with(self, self->words, NULL, NULL);
    FILE *output = nameless_file("", 0);
    int status =
        run_with(self, with_inserted(self->words, 0, array_of_one("--trace")), output, NULL);
    bool shows_all = asks_for_listing(self->words);
    GPtrArray *lines = array_split(text_of(output), "\n");
    EACH(const char, line, lines) {
        const char *path = traced_file(line);
        if (path)
            g_ptr_array_add(inputs, (char *)path);
        if ((shows_all || !path) && (*line || line_index + 1 < lines->len))
            puts(line);
    }
    fflush(stdout);
    return status;
}

bool linker_try_with(const Linker *self, const char *option) {
    FILE *log = nameless_file("", 0);
    return run_with(self, with_inserted(self->words, self->words->len, array_of_one(option)), log,
                    log) == 0;
}

/* 0 if there is none. */
static guint place_after_crtbegin(GPtrArray *words) {
    EACH(const char, word, words)
        if (*word != '-' && strstr(word, "crtbegin"))
            return word_index + 1;
    return 0;
}

bool linker_has_c_library(const Linker *self) {
    return self->is_for_windows ||
           (place_after_crtbegin(self->words) > 0 && array_has(self->words, "-lc"));
}

/* The first link's list of dependencies stands, since it names no temporary file. */
int linker_run_again(const Linker *self, GPtrArray *stubs) {
    GPtrArray *words = with_inserted(self->words, place_after_crtbegin(self->words), stubs);
    FILE *log = nameless_file("", 0);
    if (value_of(words, "--dependency-file"))
        g_ptr_array_add(words,
                        pool_printf("--dependency-file=%s", path_for_child(nameless_file("", 0))));
    int status = run_with(self, words, log, log);
    if (status != 0)
        fputs(text_of(log), stderr);
    return status;
}

/* A compiler ends the line with the C library, which MinGW's names twice. */
void linker_add_last(Linker *self, GPtrArray *words) {
    guint place = self->words->len, to_pass = self->is_for_windows ? 2 : 1;
    for (guint i = place; i-- > 0 && to_pass > 0;)
        if (same(self->words->pdata[i], self->is_for_windows ? "-lmingw32" : "-lc")) {
            place = i;
            to_pass--;
        }
    self->words = with_inserted(self->words, place, words);
}
