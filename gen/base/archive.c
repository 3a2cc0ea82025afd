#include "base/archive.h"

#define MAGIC "!<arch>\n"

enum { HEADER_SIZE = 60, SIZE_AT = 48, SIZE_DIGITS = 10, NUMBER_SIZE = 4 };

/* Members start at even offsets. */
static size_t room_for(size_t size) {
    return HEADER_SIZE + size + size % 2;
}

static void append_member(GString *out, const char *name, const char *bytes, size_t size) {
    char header[2 * HEADER_SIZE];
    g_snprintf(header, sizeof header, "%-16s0           0     0     644     %-10zu`\n", name, size);
    g_string_append(out, header);
    g_string_append_len(out, bytes, (gssize)size);
    g_string_append(out, size % 2 ? "\n" : "");
}

static void append_number(GString *out, size_t number) {
    guint32 stored = GUINT32_TO_BE(number);
    g_string_append_len(out, (const char *)&stored, NUMBER_SIZE);
}

static size_t number_at(const char *bytes) {
    guint32 stored;
    memcpy(&stored, bytes, NUMBER_SIZE);
    return GUINT32_FROM_BE(stored);
}

/* The number of symbols, the offset of each one's member, and their names. */
static GString *index_of(GPtrArray *objects, size_t size_of_names) {
    GString *index = pool_string(), *symbols = pool_string();
    size_t count = 0;
    EACH(Object, object, objects)
        EACH(const char, symbol, object->symbols) {
            g_string_append_len(symbols, symbol, (gssize)strlen(symbol) + 1);
            count++;
        }
    size_t offset = strlen(MAGIC) + room_for(NUMBER_SIZE * (1 + count) + symbols->len) +
                    room_for(size_of_names);
    append_number(index, count);
    EACH(Object, object, objects) {
        for (guint i = 0; i < object->symbols->len; i++)
            append_number(index, offset);
        offset += room_for(object->size);
    }
    return g_string_append_len(index, symbols->str, (gssize)symbols->len);
}

GString *archive_of(GPtrArray *objects) {
    GString *names = pool_string(), *out = g_string_append(pool_string(), MAGIC);
    GPtrArray *references = pool_array();
    EACH(Object, object, objects) {
        g_ptr_array_add(references, pool_printf("/%zu", names->len));
        append(names, object->name, "/\n", NULL);
    }
    GString *index = index_of(objects, names->len);
    append_member(out, "/", index->str, index->len);
    append_member(out, "//", names->str, names->len);
    EACH(Object, object, objects)
        append_member(out, references->pdata[object_index], object->bytes, object->size);
    return out;
}

static size_t size_of_member(const char *header) {
    return g_ascii_strtoull(pool_copy(header + SIZE_AT, SIZE_DIGITS), NULL, 10);
}

/* A long name is a slash and its offset in the table of names. Each name ends with a slash. */
static const char *name_of_member(const char *header, const char *names, size_t size_of_names) {
    size_t offset = g_ascii_strtoull(header + 1, NULL, 10);
    const char *name = *header == '/' && offset < size_of_names ? names + offset : header;
    return pool_copy(name, strcspn(name, "/"));
}

static bool read_index(const char *index, size_t size, GHashTable *by_offset) {
    size_t count = size < NUMBER_SIZE ? 0 : number_at(index), name = NUMBER_SIZE * (1 + count);
    for (size_t i = 1; i <= count; i++, name += strlen(index + name) + 1) {
        if (name >= size)
            return false;
        Object *object =
            g_hash_table_lookup(by_offset, GSIZE_TO_POINTER(number_at(index + NUMBER_SIZE * i)));
        if (!object)
            return false;
        g_ptr_array_add(object->symbols, (char *)index + name);
    }
    return count > 0;
}

GPtrArray *archive_read(const char *bytes, size_t size) {
    if (size < strlen(MAGIC) + HEADER_SIZE || !g_str_has_prefix(bytes, MAGIC "/ "))
        return NULL;
    GPtrArray *objects = pool_array();
    GHashTable *by_offset = pool_pointers();
    Object names = {0};
    for (size_t at = strlen(MAGIC); at + HEADER_SIZE <= size;) {
        const char *header = bytes + at;
        Object *member = POOL_NEW(Object);
        *member = (Object){name_of_member(header, names.bytes, names.size), header + HEADER_SIZE,
                           size_of_member(header), pool_array()};
        if (member->size > size - at - HEADER_SIZE)
            return NULL;
        if (g_str_has_prefix(header, "//")) {
            names = *member;
        } else if (*header != '/' || g_ascii_isdigit(header[1])) {
            g_ptr_array_add(objects, member);
            g_hash_table_insert(by_offset, GSIZE_TO_POINTER(at), member);
        }
        at += room_for(member->size);
    }
    const char *first = bytes + strlen(MAGIC);
    return read_index(first + HEADER_SIZE, size_of_member(first), by_offset) ? objects : NULL;
}
