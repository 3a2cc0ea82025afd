#include "resolve/blob.h"

G_NORETURN static void fail_damaged(Blob blob) {
    fail("%s is damaged or cut short. Build or install it again.", blob.path);
}

Blob part_of(Blob blob, uint64_t offset, uint64_t size) {
    if (offset > blob.size || size > blob.size - offset)
        fail_damaged(blob);
    return (Blob){blob.path, blob.bytes + offset, size};
}

uint64_t number_at(Blob blob, uint64_t offset, unsigned size) {
    Blob field = part_of(blob, offset, size);
    uint64_t value = 0;
    while (size-- > 0)
        value = value << 8 | (unsigned char)field.bytes[size];
    return value;
}

const char *string_at(Blob table, uint64_t offset) {
    const char *string = part_of(table, offset, 1).bytes;
    if (!memchr(string, '\0', table.size - offset))
        fail_damaged(table);
    return string;
}

bool begins(Blob blob, const char *magic, size_t size) {
    return blob.size >= size && memcmp(blob.bytes, magic, size) == 0;
}

static Blob contents_of(Blob file, Blob headers, uint64_t at) {
    return part_of(file, number_at(headers, at + 24, 8), number_at(headers, at + 32, 8));
}

GPtrArray *elf_sections(Blob file, uint32_t type) {
    enum { HEADER = 64 };
    GPtrArray *sections = pool_array();
    uint64_t table = number_at(file, 40, 8), count = number_at(file, 60, 2);
    if (count == 0 && table != 0)
        count = number_at(part_of(file, table, HEADER), 32, 8);
    Blob headers = part_of(file, table, MIN(count, file.size) * HEADER);
    for (uint64_t at = 0; at < headers.size; at += HEADER) {
        if (number_at(headers, at + 4, 4) != type)
            continue;
        Section *section = POOL_NEW(Section);
        section->contents = contents_of(file, headers, at);
        section->strings = contents_of(file, headers, number_at(headers, at + 40, 4) * HEADER);
        g_ptr_array_add(sections, section);
    }
    return sections;
}
