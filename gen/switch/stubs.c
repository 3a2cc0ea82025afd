#include "switch/stubs.h"

#include "base/archive.h"
#include "resolve/link_names.h"
#include "switch/cache.h"

enum { ARCHIVE_LIMIT_MIB = 1024 };

/* By symbol, the member that defines it. Empty if there is no such archive. */
static GHashTable *index_of(const char *folder, const Linked *library) {
    const char *path = pool_printf("%s/lib%s.a", folder, library->link_name);
    GHashTable *index = pool_names();
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return index;
    size_t size = 0;
    const char *bytes = read_input(path, "archive", ARCHIVE_LIMIT_MIB, &size);
    GPtrArray *members = archive_read(bytes, size);
    if (!members)
        fail("%s is damaged. Remove it, and write the archives again.", path);
    EACH(Object, member, members)
        EACH(char, symbol, member->symbols)
            g_hash_table_insert(index, symbol, member);
    return index;
}

/* One of the loader's own symbols that has `middle` in its name, whatever its --prefix, or NULL. */
static const char *own_symbol(GHashTable *index, const char *middle) {
    GHashTableIter each;
    void *symbol = NULL;
    for (g_hash_table_iter_init(&each, index); g_hash_table_iter_next(&each, &symbol, NULL);)
        if (strstr(symbol, middle))
            return symbol;
    return NULL;
}

/* A loader names each library's major version in a symbol; see emit/identity.c. */
static bool is_same_version(GHashTable *index, const Linked *library) {
    const char *middle = library->about ? pool_printf("_dyn_for_%s_", library->about->name) : NULL;
    const char *symbol = middle ? own_symbol(index, middle) : NULL;
    const char *major = symbol ? strstr(symbol, middle) + strlen(middle) : NULL;
    return !major || !g_ascii_isdigit(*major) ||
           is_file_of(library->about, (int)g_ascii_strtoll(major, NULL, 10),
                      base_name(library->name));
}

static GPtrArray *indexes_in(const char *folder, GPtrArray *libraries) {
    GPtrArray *indexes = pool_array();
    EACH(Linked, library, libraries)
        g_ptr_array_add(indexes, index_of(folder, library));
    return indexes;
}

static GPtrArray *without_stubs(const Linked *library, GHashTable *index) {
    GPtrArray *lacking = pool_array();
    EACH(char, symbol, library->symbols)
        if (!g_hash_table_contains(index, symbol))
            g_ptr_array_add(lacking, symbol);
    return lacking;
}

static bool serves_all(GPtrArray *indexes, GPtrArray *libraries) {
    EACH(Linked, library, libraries) {
        GHashTable *index = indexes->pdata[library_index];
        if (without_stubs(library, index)->len > 0 || !is_same_version(index, library))
            return false;
    }
    return true;
}

/* One for each of `libraries`, all from one folder, so that they share a loader. */
static GPtrArray *find_indexes(const Plan *plan, GPtrArray *libraries, const Linker *linker,
                               const LinkSettings *settings, const char **folder) {
    *folder = settings->archives;
    GPtrArray *indexes = *folder ? indexes_in(*folder, libraries) : NULL;
    if (indexes && (settings->only_these || serves_all(indexes, libraries)))
        return indexes;
    GPtrArray *described = pool_array();
    EACH(Linked, library, libraries)
        if (library->about)
            g_ptr_array_add(described, library);
    Headers headers = headers_for(plan, described, settings);
    *folder = cache_acquire(&headers, described, linker, settings);
    indexes = indexes_in(*folder, libraries);
    cache_release();
    return indexes;
}

static void check_stubs(const Plan *plan, Linked *library, GHashTable *index, const char *folder) {
    if (!is_same_version(index, library))
        fail("%s links %s, but the archives in %s are for another major version. Write them from "
             "the headers of the version that is linked, or use 'cuda-dyn run'.",
             plan->output->file.path, library->name, folder);
    GPtrArray *lacking = without_stubs(library, index);
    if (lacking->len > 0)
        plan_keep(
            plan, library,
            pool_printf(
                "there is no stub for %s, as the headers that were found declare no such function",
                name_list(lacking)));
}

/* The members for one link. Each archive has the loader, so a name tells whether one is there. */
typedef struct {
    GPtrArray *members;
    GHashTable *by_name;
} ChosenMembers;

static Object *select_member(ChosenMembers *self, GHashTable *index, const char *symbol) {
    Object *member = g_hash_table_lookup(index, symbol);
    if (!member)
        return NULL;
    if (!g_hash_table_contains(self->by_name, member->name)) {
        g_hash_table_insert(self->by_name, (char *)member->name, member);
        g_ptr_array_add(self->members, member);
    }
    return g_hash_table_lookup(self->by_name, member->name);
}

static GPtrArray *symbols_of(const Object *member) {
    Binary *object = binary_of((Blob){member->name, member->bytes, member->size});
    return object ? binary_symbols(object) : pool_array();
}

/* `ld -r` would do this too, but lld has none for Windows, and starts as slowly as it links. */
static void select_for(ChosenMembers *self, const Linked *library, GHashTable *index) {
    guint first = self->members->len;
    EACH(const char, name, library->symbols)
        select_member(self, index, name);
    /* That member has the note, by which a library's loader finds the output's run path. */
    const char *any = library->is_called_below ? own_symbol(index, "_dyn_uses_") : NULL;
    if (any && library->about)
        select_member(self, index,
                      pool_printf("%.*s_dyn_uses_%s", (int)(strstr(any, "_dyn_uses_") - any), any,
                                  library->about->name));
    for (guint i = first; i < self->members->len; i++) {
        GPtrArray *symbols = symbols_of(self->members->pdata[i]);
        EACH(Symbol, symbol, symbols)
            if (!symbol->is_defined && !symbol->is_weak)
                select_member(self, index, symbol->name);
    }
}

/* The mark tells other loaders not to take these stubs for the library's own functions. */
static void export_stubs(ChosenMembers *self, const Linked *library, GHashTable *index,
                         GPtrArray *words) {
    EACH(const char, name, library->exported) {
        Object *member = select_member(self, index, name);
        GPtrArray *symbols = symbols_of(member);
        EACH(Symbol, symbol, symbols)
            if (same(symbol->name, name))
                binary_export((char *)member->bytes, symbol);
        if (words->len == 0) {
            g_ptr_array_add(words, pool_printf("--defsym=cudadyn_exports_stubs=%s", name));
            g_ptr_array_add(words, "--export-dynamic-symbol=cudadyn_exports_stubs");
        }
        g_ptr_array_add(words, pool_printf("--export-dynamic-symbol=%s", name));
    }
}

static void add_words(GPtrArray *words, const char *text) {
    g_ptr_array_extend(words, array_split(text, " "), NULL, NULL);
}

/* Where glibc keeps dlopen apart, `archives` writes a linker script beside each archive. */
static void add_libdl(GPtrArray *words, const char *folder) {
    if (glob_under(folder, "lib*.so")->len > 0)
        add_words(words, "--push-state --as-needed -Bdynamic -ldl --pop-state");
}

GPtrArray *stubs_for(const Plan *plan, const Linker *linker, const LinkSettings *settings) {
    const char *folder = NULL;
    GPtrArray *libraries = plan_stubbed(plan), *words = pool_array();
    if (libraries->len == 0)
        return words;
    GPtrArray *indexes = find_indexes(plan, libraries, linker, settings, &folder);
    EACH(Linked, library, libraries)
        check_stubs(plan, library, indexes->pdata[library_index], folder);
    ChosenMembers selection = {pool_array(), pool_names()};
    EACH(Linked, library, libraries)
        if (!library->stays) {
            select_for(&selection, library, indexes->pdata[library_index]);
            export_stubs(&selection, library, indexes->pdata[library_index], words);
        }
    if (selection.members->len == 0)
        return words;
    GString *archive = archive_of(selection.members);
    add_words(words, pool_printf("--whole-archive %s --no-whole-archive",
                                 path_for_child(nameless_file(archive->str, archive->len))));
    add_libdl(words, folder);
    return words;
}

/* For each -l flag that names one of the archives, an empty one under that name. So the flag finds
 * a file, wherever it stands and even under --whole-archive. */
static const char *folder_of_blanks(const Linker *linker, const char *archives) {
    const char *folder = join_path(archives, ".cuda-dyn/blanks");
    EACH(const char, word, linker->words) {
        bool is_file = g_str_has_prefix(word, "-l:");
        const char *name = is_file                        ? link_name_of(word + 3)
                           : g_str_has_prefix(word, "-l") ? word + 2
                                                          : NULL;
        const char *file = name ? pool_printf("lib%s.a", name) : NULL;
        if (!file || !resolve_path(join_path(archives, file)))
            continue;
        const char *blank = join_path(folder, is_file ? word + 3 : file);
        if (!resolve_path(blank) && (g_mkdir_with_parents(folder, 0777) != 0 ||
                                     !g_file_set_contents(blank, "!<arch>\n", -1, NULL)))
            return archives; /* they are read-only, and will do */
    }
    return folder;
}

/* One that has another library's function names, as cuFFTW has FFTW's, must be asked for. */
static bool must_be_named(const LinkSettings *settings, const char *archive) {
    EACH(Description, about, settings->descriptions)
        if (about->gives_way_to &&
            same(archive,
                 pool_printf("lib%s.a", (char *)link_names(about, SYSTEM_LINUX)->pdata[0])))
            return true;
    return false;
}

GPtrArray *stubs_as_last_resort(const Linker *linker, const LinkSettings *settings) {
    GPtrArray *words = pool_array(), *archives = glob_under(settings->archives, "lib*.a");
    EACH(char, archive, archives) {
        const char *name = base_name(archive);
        if (!must_be_named(settings, name) ||
            array_has(linker->words, pool_printf("-l%.*s", (int)strlen(name) - 5, name + 3)))
            g_ptr_array_add(words, archive);
    }
    add_libdl(words, settings->archives);
    g_ptr_array_add(words, pool_printf("-L%s", folder_of_blanks(linker, settings->archives)));
    return words;
}
