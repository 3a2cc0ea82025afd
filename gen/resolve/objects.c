#include "resolve/objects.h"

#include <glib/gstdio.h>
#include <stdio.h>

#include "resolve/blob.h"

enum { LIMIT_MIB = 2047 };

void uses_add(Uses *uses, const char *name) {
    if (!g_hash_table_contains(uses->set, name)) {
        char *copy = pool_copy(name, strlen(name));
        g_hash_table_add(uses->set, copy);
        g_ptr_array_add(uses->names, copy);
    }
}

/* Finds each known name that occurs anywhere, which may be more than the object calls. */
static void search_text(Uses *uses, Blob blob, GPtrArray *known) {
    enum { KEY = 4 };
    GHashTable *by_start = pool_pointers();
    EACH(char, name, known) {
        guint32 key = 0;
        memcpy(&key, name, MIN(strlen(name), KEY));
        GPtrArray *bucket = g_hash_table_lookup(by_start, GUINT_TO_POINTER(key));
        if (!bucket)
            g_hash_table_insert(by_start, GUINT_TO_POINTER(key), bucket = pool_array());
        g_ptr_array_add(bucket, name);
        if (strlen(name) < KEY)
            uses_add(uses, name);
    }
    for (uint64_t at = 0; at + KEY <= blob.size; at++) {
        guint32 key;
        memcpy(&key, blob.bytes + at, KEY);
        GPtrArray *bucket = g_hash_table_lookup(by_start, GUINT_TO_POINTER(key));
        if (bucket)
            EACH(const char, name, bucket)
                if (strncmp(blob.bytes + at, name, strlen(name)) == 0)
                    uses_add(uses, name);
    }
    uses->partial = true;
}

static void read_elf(Uses *uses, Blob blob, GPtrArray *known) {
    GPtrArray *tables = elf_sections(blob, ELF_SYMTAB);
    g_ptr_array_extend(tables, elf_sections(blob, ELF_DYNSYM), NULL, NULL);
    EACH(Section, table, tables)
        for (uint64_t at = ELF_SYMBOL_SIZE; at < table->contents.size; at += ELF_SYMBOL_SIZE) {
            const char *name = string_at(table->strings, number_at(table->contents, at, 4));
            if (number_at(table->contents, at + 6, 2) == 0)
                uses_add(uses, strchr(name, '@') ? pool_copy(name, strcspn(name, "@")) : name);
            else if (same(name, "__gnu_lto_slim"))
                search_text(uses, blob, known);
            else
                g_hash_table_add(uses->defined, (char *)name);
        }
}

static void read_coff(Uses *uses, Blob blob, GPtrArray *known) {
    enum { SYMBOL = 18 };
    uint64_t table = number_at(blob, 8, 4);
    Blob symbols = part_of(blob, table, number_at(blob, 12, 4) * SYMBOL);
    Blob strings = part_of(blob, table + symbols.size, blob.size - table - symbols.size);
    for (uint64_t at = 0; at < symbols.size; at += SYMBOL * (1 + number_at(symbols, at + 17, 1))) {
        const char *name = number_at(symbols, at, 4)
                               ? pool_copy(symbols.bytes + at, 8)
                               : string_at(strings, number_at(symbols, at + 4, 4));
        if (number_at(symbols, at + 12, 2) == 0)
            uses_add(uses, g_str_has_prefix(name, "__imp_") ? name + strlen("__imp_") : name);
        else if (same(name, "__gnu_lto_slim"))
            search_text(uses, blob, known);
        else
            g_hash_table_add(uses->defined, (char *)name);
    }
}

typedef void Reader(Uses *uses, Blob blob, GPtrArray *known);

/* NULL if it is no object. */
static Reader *reader_for(Blob blob) {
    if (begins(blob, "\177ELF\2\1", 6))
        return read_elf;
    if (begins(blob, "\x64\x86", 2) || begins(blob, "\x64\xaa", 2))
        return read_coff;
    if (begins(blob, "\177ELF", 4) || begins(blob, "BC\xc0\xde", 4) ||
        begins(blob, "\0\0\xff\xff", 4) || begins(blob, "\xcf\xfa\xed\xfe", 4))
        return search_text; /* other ELF, LLVM bitcode, big COFF, Mach-O */
    return NULL;
}

static void read_object(Uses *uses, Blob blob, GPtrArray *known) {
    (reader_for(blob) ? reader_for(blob) : search_text)(uses, blob, known);
}

static Blob read_blob(const char *path) {
    size_t size = 0;
    const char *bytes = read_input(path, "--used-by file", LIMIT_MIB, &size);
    return (Blob){path, bytes, size};
}

/* A thin archive holds only the paths of its members. */
static void read_archive(Uses *uses, Blob blob, GPtrArray *known) {
    enum { MAGIC = 8, MEMBER_HEADER = 60 };
    bool thin = begins(blob, "!<thin>", 7);
    Blob long_names = {blob.path, "", 0};
    for (uint64_t at = MAGIC; at < blob.size; at += at % 2) {
        const char *header = part_of(blob, at, MEMBER_HEADER).bytes;
        uint64_t size = g_ascii_strtoull(pool_copy(header + 48, 10), NULL, 10);
        bool is_index = header[0] == '/' && !g_ascii_isdigit(header[1]);
        at += MEMBER_HEADER;
        if (thin && !is_index) {
            const char *name = part_of(long_names, g_ascii_strtoull(header + 1, NULL, 10), 1).bytes;
            const char *folder = pool_take(g_canonicalize_filename(folder_of(blob.path), NULL));
            name = pool_copy(name, MAX(strcspn(name, "\n"), 1) - 1);
            read_object(uses, read_blob(pool_take(g_canonicalize_filename(name, folder))), known);
            continue;
        }
        Blob member = part_of(blob, at, size);
        if (is_index && header[1] == '/')
            long_names = member;
        else if (!is_index)
            read_object(uses, member, known);
        at += size;
    }
}

bool objects_read(Uses *uses, const char *path, GPtrArray *known) {
    char start[8];
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_fopen(path, "rb") : NULL;
    Blob head = {path, start, file ? fread(start, 1, sizeof start, file) : 0};
    if (file)
        fclose(file);
    bool is_archive = begins(head, "!<arch>\n", 8) || begins(head, "!<thin>\n", 8);
    Reader *reader = is_archive ? read_archive : reader_for(head);
    if (reader)
        reader(uses, read_blob(path), known);
    return reader != NULL;
}
