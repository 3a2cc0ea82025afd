#include "resolve/objects.h"

#include "base/binary.h"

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

static void read_object(Uses *uses, Blob blob, GPtrArray *known) {
    Binary *binary = binary_of(blob);
    if (!binary) {
        search_text(uses, blob, known);
        return;
    }
    GPtrArray *symbols = binary_symbols(binary);
    EACH(Symbol, symbol, symbols) {
        const char *name = symbol->name + (g_str_has_prefix(symbol->name, "__imp_") ? 6 : 0);
        if (same(name, "__gnu_lto_slim"))
            search_text(uses, blob, known);
        else if (symbol->is_defined)
            g_hash_table_add(uses->defined, (char *)name);
        else
            uses_add(uses, pool_copy(name, strcspn(name, "@")));
    }
}

/* ELF, PE, COFF, big COFF, LLVM bitcode or Mach-O. */
static bool is_object(Blob start) {
    return begins(start, "\177ELF", 4) || binary_of(start) || begins(start, "\0\0\xff\xff", 4) ||
           begins(start, "BC\xc0\xde", 4) || begins(start, "\xcf\xfa\xed\xfe", 4);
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
    Blob start = map_file(path);
    bool is_archive = begins(start, "!<arch>\n", 8) || begins(start, "!<thin>\n", 8);
    if (!is_archive && !is_object(start))
        return false;
    (is_archive ? read_archive : read_object)(uses, read_blob(path), known);
    return true;
}
