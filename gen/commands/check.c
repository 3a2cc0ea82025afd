/* cuda-dyn check: whether files start where CUDA is absent. It reads them, and runs none. */
#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>

#include "base/jobs.h"
#include "commands/commands.h"
#include "resolve/exports.h"
#include "resolve/link_names.h"

typedef struct {
    GPtrArray *descriptions;
    GPtrArray *files;    /* the Binary of each program and library */
    GHashTable *seen;    /* their identities, and those of folders */
    const char *scratch; /* once a wheel has been unpacked */
    GPtrArray *wheels;   /* each one's path. The nth is unpacked into SCRATCH/n. */
    unsigned failures;
} Audit;

/* A repaired wheel adds a digest to the name of each library that it bundles. */
static bool is_cuda_file(const Audit *self, const char *path) {
    const char *name = base_name(path);
    if (strchr(name, '-'))
        name = replace_matches(name, "-[0-9a-f]{8,32}\\.", ".");
    return library_in_file(self->descriptions, name) || is_other_cuda_file(name);
}

/* Names each unpacked file by its place in the wheel. */
static const char *shown(const Audit *self, const char *text) {
    EACH(const char, wheel, self->wheels)
        text = replace_all(text, pool_printf("%s/%u/", self->scratch, wheel_index),
                           pool_printf("%s/", wheel));
    return text;
}

static void add_path(Audit *self, const char *path, bool is_named);

/* -I keeps Python from importing anything from the working folder. */
static void add_wheel(Audit *self, const char *path) {
    /* On Windows, python3 is often only a link to Microsoft's store. */
    GPtrArray *names = array_split(ON_WINDOWS ? "py python python3" : "python3 python", " ");
    char *python = NULL;
    EACH(const char, name, names)
        python = python ? python : find_program(name);
    if (!python)
        fail("%s is a wheel, and unpacking it takes Python. Install that, or unpack the wheel and "
             "name its folder.",
             path);
    self->scratch = self->scratch ? self->scratch : scratch_open();
    char *folder = pool_printf("%s/%u", self->scratch, self->wheels->len);
    g_ptr_array_add(self->wheels, (char *)path);
    char *words[] = {python, "-I", "-m", "zipfile", "-e", (char *)absolute_path(path),
                     folder, NULL};
    g_autofree char *log = NULL;
    int status = 1;
    if (!g_spawn_sync(NULL, words, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &log,
                      &status, NULL) ||
        status != 0) {
        const char *cause = log && *g_strchomp(log) ? log : "Python failed";
        fail("cannot unpack %s: %s. If it is damaged or cut short, build it again.", path,
             strrchr(cause, '\n') ? strrchr(cause, '\n') + 1 : cause);
    }
    add_path(self, folder, false);
}

static void add_folder(Audit *self, const char *path) {
    GError *error = NULL;
    g_autoptr(GDir) folder = g_dir_open(path, 0, &error);
    if (!folder)
        fail("%s. Check its permissions.", error->message);
    GPtrArray *entries = pool_array();
    for (const char *name; (name = g_dir_read_name(folder));)
        g_ptr_array_add(entries, join_path(path, name));
    array_sort(entries);
    EACH(const char, entry, entries)
        if (!g_file_test(entry, G_FILE_TEST_IS_SYMLINK) || !g_file_test(entry, G_FILE_TEST_IS_DIR))
            add_path(self, entry, false);
}

/* A large tree has more files than a process may map, so the others are told by their start. */
static bool may_be_linked(const char *path) {
    char start[4];
    FILE *file = g_fopen(path, "rb");
    if (!file)
        fail("cannot read %s: %s. Check its permissions.", path, g_strerror(errno));
    Blob head = {path, start, fread(start, 1, sizeof start, file)};
    fclose(file);
    return begins(head, "\177ELF", 4) || begins(head, "MZ", 2);
}

static void add_file(Audit *self, const char *path, bool is_named) {
    bool is_regular = g_file_test(path, G_FILE_TEST_IS_REGULAR);
    Binary *file = is_regular && may_be_linked(path) ? binary_open(path) : NULL;
    if (is_regular &&
        (g_str_has_suffix(path, ".whl") || (is_named && g_str_has_suffix(path, ".zip"))))
        add_wheel(self, path);
    else if (file && !file->is_object)
        g_ptr_array_add(self->files, file);
    else if (is_named)
        fail("%s is no 64-bit program, shared library or wheel. Name one of those, or a folder.",
             path);
}

static void add_path(Audit *self, const char *path, bool is_named) {
    const char *identity = file_identity(path);
    if (!identity && is_named)
        fail("%s does not exist. Check its path.", path);
    if (!identity || !g_hash_table_add(self->seen, (char *)identity))
        return;
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        add_folder(self, path);
    else
        add_file(self, path, is_named);
}

/* What a CUDA library needs in turn is its own affair. */
static bool is_behind_cuda(const Audit *self, const Need *need) {
    for (need = need->by; need && need->by; need = need->by)
        if (is_cuda_file(self, need->name))
            return true;
    return false;
}

static void complain(Audit *self, const char *text) {
    puts(shown(self, text));
    self->failures++;
}

/* Any Windows has these, though the machine that checks may not. */
static bool is_part_of_windows(const char *dll) {
    return g_regex_match_simple(
        "^((api|ext)-ms-|msvc|vcruntime|ucrt|ntdll|kernel|[a-z0-9_]+32\\.dll)", dll,
        G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool check_needs(Audit *self, GPtrArray *needs) {
    unsigned before = self->failures;
    EACH(Need, need, needs) {
        if (!need->by || is_behind_cuda(self, need))
            continue;
        if (is_cuda_file(self, need->name))
            complain(self, pool_printf("%s: needs CUDA to start", chain_to(need)));
        else if (!need->file && (need->by->file->is_elf || !is_part_of_windows(need->name)))
            notice("%s was not found, and so is not checked. %s can name its folder.", need->name,
                   need->by->file->is_elf ? "LD_LIBRARY_PATH" : "PATH");
    }
    return self->failures == before;
}

static bool is_defined_among(GPtrArray *needs, const char *name) {
    static GHashTable *known;
    known = known ? known : pool_pointers();
    EACH(Need, need, needs) {
        if (need->file && !g_hash_table_contains(known, need->file))
            g_hash_table_insert(known, need->file, exports_of(need->file->file.path));
        GHashTable *exports = g_hash_table_lookup(known, need->file);
        if (exports && g_hash_table_contains(exports, name))
            return true;
    }
    return false;
}

/* The CUDA functions that a file calls without saying from which library. */
static GPtrArray *open_calls(const Audit *self, Binary *file) {
    static GHashTable *known;
    known = known ? known : pool_pointers();
    if (!g_hash_table_contains(known, file)) {
        GPtrArray *names = pool_array(), *symbols = binary_symbols(file);
        EACH(Symbol, symbol, symbols)
            if (!symbol->is_defined && !symbol->is_weak && !symbol->library &&
                library_of_symbol(self->descriptions, symbol->name))
                g_ptr_array_add(names, (char *)symbol->name);
        g_hash_table_insert(known, file, names);
    }
    return g_hash_table_lookup(known, file);
}

static bool check_symbols(Audit *self, GPtrArray *needs) {
    unsigned before = self->failures;
    EACH(Need, need, needs) {
        GPtrArray *calls = need->file ? open_calls(self, need->file) : pool_array(),
                  *lacking = pool_array();
        EACH(char, name, calls)
            if (!is_defined_among(needs, name))
                g_ptr_array_add(lacking, name);
        if (lacking->len > 0)
            complain(self,
                     pool_printf("%s: nothing supplies %s", chain_to(need), name_list(lacking)));
    }
    return self->failures == before;
}

static void describe(const Audit *self, const Binary *file) {
    GPtrArray *facts = pool_array(), *lazy = binary_lazy_libraries(file);
    if (lazy->len > 0)
        g_ptr_array_add(facts, pool_printf("lazy: %s", array_join(lazy, ", ")));
    if (has_static_runtime(file))
        g_ptr_array_add(facts, "has the static runtime");
    if (facts->len > 0)
        printf("%s: %s\n", shown(self, file->file.path), array_join(facts, "; "));
}

/* A library that another of the files needs has its symbols judged there, since it may rely on it.
 */
static void check_files(Audit *self) {
    GPtrArray *trees = pool_array();
    GHashTable *needed = pool_names();
    EACH(Binary, file, self->files) {
        if (is_cuda_file(self, file->soname)) {
            printf("%s: is one of CUDA's own\n", shown(self, file->file.path));
            continue;
        }
        GPtrArray *needs = needs_of(file, self->files);
        g_ptr_array_add(trees, needs);
        EACH(Need, need, needs)
            if (need->by && need->file && !same(need->name, file->soname))
                g_hash_table_add(needed, (char *)file_identity(need->file->file.path));
    }
    EACH(GPtrArray, needs, trees) {
        const Binary *file = ((Need *)needs->pdata[0])->file;
        if (check_needs(self, needs) &&
            (g_hash_table_contains(needed, file_identity(file->file.path)) ||
             check_symbols(self, needs)))
            describe(self, file);
    }
}

/* The shells of Windows leave wildcards to the program. */
static void add_operand(Audit *self, const char *path) {
    GPtrArray *matches =
        file_identity(path) ? pool_array() : glob_under(folder_of(path), base_name(path));
    array_sort(matches);
    EACH(const char, match, matches)
        add_path(self, match, true);
    if (matches->len == 0)
        add_path(self, path, true);
}

static int run(char **arguments) {
    char **description_files = NULL;
    gboolean verbose = false;
    const GOptionEntry options[] = {
        {"describe", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &description_files,
         "Also refuse the library that FILE describes", "FILE"},
        {"verbose", 'v', 0, G_OPTION_ARG_NONE, &verbose, "Name every symbol", NULL},
        {0}};
    GPtrArray *paths = command_parse(&check_command, arguments, options, NULL);
    if (paths->len == 0)
        fail("check needs a program, a library, a folder or a wheel, as in: %s",
             check_command.example);
    Audit self = {descriptions_load(array_of(description_files)),
                  pool_array(),
                  pool_names(),
                  NULL,
                  pool_array(),
                  0};
    EACH(const char, path, paths)
        add_operand(&self, with_slashes(path));
    check_files(&self);
    if (self.scratch)
        scratch_close();
    if (self.failures > 0)
        puts(
            ON_WINDOWS
                ? "Not all of it starts without CUDA. Link those files with the libraries of 'cuda-dyn archives'."
                : "Not all of it starts without CUDA. Clean those files, and build them under 'cuda-dyn run'.");
    else if (self.files->len == 0)
        puts("There is no program or library to check.");
    else
        printf("%u %s without CUDA.\n", self.files->len,
               self.files->len == 1 ? "file starts" : "files start");
    return self.failures > 0;
}

const Command check_command = {"check", "PATH...",
                               "Say whether programs, libraries or wheels start without CUDA",
                               "cuda-dyn check dist/*.whl", run};
