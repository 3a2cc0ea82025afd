#include "resolve/exports.h"

#include "resolve/blob.h"

/* Mapped, since a library may be gigabytes of which little is read. Empty if it cannot be. */
static Blob map(const char *path) {
    GMappedFile *file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    if (!file)
        return (Blob){path, "", 0};
    pool_own(file, (GDestroyNotify)g_mapped_file_unref);
    return (Blob){path, g_mapped_file_get_contents(file), g_mapped_file_get_length(file)};
}

static void add_folders(GPtrArray *folders, const char *list) {
    GPtrArray *items = array_split(list ? list : "", ":");
    EACH(char, item, items)
        if (*item)
            g_ptr_array_add(folders, item);
}

const char *find_library(const char *pattern, GPtrArray *folders) {
    GPtrArray *all = pool_array();
    add_folders(all, g_getenv("LIBRARY_PATH"));
    g_ptr_array_extend(all, folders, NULL, NULL);
    add_folders(all, g_getenv("LD_LIBRARY_PATH"));
    add_folders(all, "/usr/local/lib64:/usr/local/lib");
    g_ptr_array_extend(all, glob_under("/usr/lib", "*-linux-gnu"), NULL, NULL);
    g_ptr_array_extend(all, glob_under("/lib", "*-linux-gnu"), NULL, NULL);
    add_folders(all, "/usr/lib64:/lib64:/usr/lib:/lib");
    EACH(const char, folder, all) {
        GPtrArray *paths = glob_under(folder, pattern);
        EACH(const char, path, paths)
            if (begins(map(path), "\177ELF\2\1", 6))
                return path;
    }
    return NULL;
}

/* By their numbers. The first names the file itself, and stands for no version. */
static GHashTable *version_names(const Section *definitions) {
    GHashTable *names = pool_pointers();
    for (uint64_t at = 0, next = 1; definitions && next > 0; at += next) {
        Blob all = definitions->contents;
        uint64_t number = number_at(all, at + 4, 2), name = at + number_at(all, at + 12, 4);
        if (number > 1)
            g_hash_table_insert(names, GUINT_TO_POINTER(number),
                                (char *)string_at(definitions->strings, number_at(all, name, 4)));
        next = number_at(all, at + 16, 4);
    }
    return names;
}

static const Section *section_of(Blob file, uint32_t type) {
    GPtrArray *sections = elf_sections(file, type);
    return sections->len ? sections->pdata[0] : NULL;
}

GHashTable *exports_of(const char *path) {
    enum { SYMBOL = ELF_SYMBOL_SIZE, OLDER = 0x8000 };
    Blob file = map(path);
    const Section *symbols = section_of(file, ELF_DYNSYM), *numbers = section_of(file, ELF_VERSYM);
    if (!symbols)
        return NULL;
    GHashTable *exports = pool_names(), *versions = version_names(section_of(file, ELF_VERDEF));
    for (uint64_t i = 1; i < symbols->contents.size / SYMBOL; i++) {
        if (number_at(symbols->contents, i * SYMBOL + 6, 2) == 0)
            continue;
        const char *name = string_at(symbols->strings, number_at(symbols->contents, i * SYMBOL, 4));
        uint64_t number = numbers ? number_at(numbers->contents, 2 * i, 2) : 0;
        char *version = g_hash_table_lookup(versions, GUINT_TO_POINTER(number & ~(uint64_t)OLDER));
        if (version)
            g_hash_table_insert(exports, pool_printf("%s@%s", name, version), version);
        if (!(number & OLDER))
            g_hash_table_insert(exports, (char *)name, version ? version : "");
    }
    return exports;
}

static void add_needed(GPtrArray *paths, const char *path) {
    enum { ENTRY = 16, NEEDED = 1 };
    const Section *dynamic = section_of(map(path), ELF_DYNAMIC);
    GPtrArray *beside = array_of((char *[]){(char *)folder_of(path), NULL});
    for (uint64_t at = 0; dynamic && at + ENTRY <= dynamic->contents.size; at += ENTRY) {
        if (number_at(dynamic->contents, at, 8) != NEEDED)
            continue;
        const char *name = string_at(dynamic->strings, number_at(dynamic->contents, at + 8, 8));
        const char *found = find_library(base_name(name), beside);
        if (found)
            array_add_once(paths, found);
    }
}

GPtrArray *dependencies_of(const char *path) {
    GPtrArray *paths = pool_array();
    add_needed(paths, path);
    EACH(const char, dependency, paths)
        add_needed(paths, dependency);
    return paths;
}
