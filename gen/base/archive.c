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

/* Tables, such as the index, have names that start with a slash and are no number. */
static GHashTable *objects_by_offset(const char *bytes, size_t size, GPtrArray *objects) {
    GHashTable *found = pool_pointers();
    for (size_t at = strlen(MAGIC);
         at + HEADER_SIZE <= size && g_hash_table_size(found) < objects->len;
         at += room_for(size_of_member(bytes + at)))
        if (bytes[at] != '/' || g_ascii_isdigit(bytes[at + 1]))
            g_hash_table_insert(found, GSIZE_TO_POINTER(at),
                                objects->pdata[g_hash_table_size(found)]);
    return found;
}

bool archive_read_symbols(const char *bytes, size_t size, GPtrArray *objects) {
    size_t start = strlen(MAGIC) + HEADER_SIZE;
    if (size < start + NUMBER_SIZE || !g_str_has_prefix(bytes, MAGIC "/ "))
        return false;
    GHashTable *by_offset = objects_by_offset(bytes, size, objects);
    size_t count = number_at(bytes + start), name = start + NUMBER_SIZE * (1 + count);
    for (size_t i = 1; i <= count; i++, name += strlen(bytes + name) + 1) {
        Object *object =
            name < size
                ? g_hash_table_lookup(by_offset,
                                      GSIZE_TO_POINTER(number_at(bytes + start + NUMBER_SIZE * i)))
                : NULL;
        if (!object)
            return false;
        g_ptr_array_add(object->symbols, (char *)bytes + name);
    }
    return count > 0;
}
