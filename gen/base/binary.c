#include "base/binary.h"

#include <glib/gstdio.h>
#include <stdio.h>

G_NORETURN static void fail_damaged(Blob blob) {
    fail("%s is damaged or cut short. Build or install it again.", blob.path);
}

Blob part_of(Blob blob, uint64_t offset, uint64_t size) {
    if (offset > blob.size || size > blob.size - offset)
        fail_damaged(blob);
    return (Blob){blob.path, blob.bytes + offset, size};
}

static Blob rest_of(Blob blob, uint64_t offset) {
    return part_of(blob, offset, blob.size - offset);
}

static uint64_t number_at(Blob blob, uint64_t offset, unsigned size) {
    uint64_t value = 0;
    memcpy(&value, part_of(blob, offset, size).bytes, size);
    return GUINT64_FROM_LE(value);
}

static char *string_at(Blob table, uint64_t offset) {
    Blob rest = rest_of(table, offset);
    if (!memchr(rest.bytes, '\0', rest.size))
        fail_damaged(table);
    return (char *)rest.bytes;
}

bool begins(Blob blob, const char *magic, size_t size) {
    return blob.size >= size && memcmp(blob.bytes, magic, size) == 0;
}

Blob map_file(const char *path) {
    GMappedFile *file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    if (!file)
        return (Blob){path, "", 0};
    pool_own(file, (GDestroyNotify)g_mapped_file_unref);
    return (Blob){path, g_mapped_file_get_contents(file), g_mapped_file_get_length(file)};
}

static void add_symbol(Binary *self, Symbol symbol) {
    Symbol *added = POOL_NEW(Symbol);
    *added = symbol;
    g_ptr_array_add(self->symbols, added);
}

/* ---- ELF: what the OS loader reads is found by segments, and symbols by sections ---- */

enum { SEGMENT_LOAD = 1, SEGMENT_DYNAMIC = 2, SEGMENT_NOTE = 4, SEGMENT_SIZE = 56 };
enum { TAG_NEEDED = 1, TAG_STRINGS = 5, TAG_SONAME = 14, TAG_RPATH = 15, TAG_RUNPATH = 29 };
enum { TAG_SIZE = 16 };
enum { SECTION_SYMBOLS = 2, SECTION_DYNAMIC_SYMBOLS = 11, SECTION_SIZE = 64 };
enum { SECTION_VERSION_NAMES = 0x6ffffffd, SECTION_VERSIONS = 0x6fffffff };

typedef struct {
    Blob contents;
    uint64_t address;
} Segment;

static GPtrArray *segments_of(Blob file, uint32_t type) {
    GPtrArray *segments = pool_array();
    Blob table = part_of(file, number_at(file, 32, 8), number_at(file, 56, 2) * SEGMENT_SIZE);
    for (uint64_t at = 0; at < table.size; at += SEGMENT_SIZE) {
        uint64_t size = number_at(table, at + 32, 8); /* none in a file of debug information */
        if (number_at(table, at, 4) != type || size == 0)
            continue;
        Segment *segment = POOL_NEW(Segment);
        *segment = (Segment){part_of(file, number_at(table, at + 8, 8), size),
                             number_at(table, at + 16, 8)};
        g_ptr_array_add(segments, segment);
    }
    return segments;
}

static Blob at_address(Blob file, GPtrArray *segments, uint64_t address) {
    EACH(Segment, segment, segments)
        if (address - segment->address < segment->contents.size)
            return rest_of(segment->contents, address - segment->address);
    fail_damaged(file);
}

/* The entries of the dynamic segment, up to the one that ends them. */
static Blob tags_of(Blob file, Blob *strings) {
    GPtrArray *found = segments_of(file, SEGMENT_DYNAMIC);
    *strings = part_of(file, 0, 0);
    if (found->len == 0)
        return *strings;
    Blob tags = ((Segment *)found->pdata[0])->contents;
    uint64_t at = 0;
    for (; number_at(tags, at, 8) != 0; at += TAG_SIZE)
        if (number_at(tags, at, 8) == TAG_STRINGS)
            *strings =
                at_address(file, segments_of(file, SEGMENT_LOAD), number_at(tags, at + 8, 8));
    return part_of(tags, 0, at);
}

static void read_elf(Binary *self) {
    self->is_elf = true;
    self->is_object = number_at(self->file, 16, 2) == 1;
    self->machine = (unsigned)number_at(self->file, 18, 2);
    Blob strings, tags = tags_of(self->file, &strings);
    for (uint64_t at = 0; at < tags.size; at += TAG_SIZE) {
        uint64_t tag = number_at(tags, at, 8), value = number_at(tags, at + 8, 8);
        if (tag == TAG_NEEDED)
            g_ptr_array_add(self->needed, string_at(strings, value));
        else if (tag == TAG_SONAME)
            self->soname = string_at(strings, value);
        else if (tag == TAG_RPATH)
            self->rpath = string_at(strings, value);
        else if (tag == TAG_RUNPATH)
            self->runpath = string_at(strings, value);
    }
}

typedef struct {
    Blob contents, strings; /* the second is the section that it links to */
} Section;

static Blob contents_of(Blob file, Blob headers, uint64_t at) {
    return part_of(file, number_at(headers, at + 24, 8), number_at(headers, at + 32, 8));
}

/* Empty if there is none of this type. */
static Section section_of(Blob file, uint32_t type) {
    uint64_t table = number_at(file, 40, 8), count = number_at(file, 60, 2);
    if (count == 0 && table != 0)
        count = number_at(rest_of(file, table), 32, 8);
    Blob headers = part_of(file, table, MIN(count, file.size) * SECTION_SIZE);
    for (uint64_t at = 0; at < headers.size; at += SECTION_SIZE)
        if (number_at(headers, at + 4, 4) == type)
            return (Section){
                contents_of(file, headers, at),
                contents_of(file, headers, number_at(headers, at + 40, 4) * SECTION_SIZE)};
    return (Section){part_of(file, 0, 0), part_of(file, 0, 0)};
}

/* By their numbers. The first names the file itself, and stands for no version. */
static GHashTable *version_names(Section section) {
    GHashTable *names = pool_pointers();
    Blob all = section.contents;
    for (uint64_t at = 0, next = all.size; next > 0; at += next) {
        uint64_t number = number_at(all, at + 4, 2), name = at + number_at(all, at + 12, 4);
        if (number > 1)
            g_hash_table_insert(names, GUINT_TO_POINTER(number),
                                string_at(section.strings, number_at(all, name, 4)));
        next = number_at(all, at + 16, 4);
    }
    return names;
}

static void read_elf_symbols(Binary *self) {
    enum { ENTRY = 24, LOCAL = 0, WEAK = 2, OBJECT = 1, OLDER = 0x8000 };
    Blob file = self->file, numbers = section_of(file, SECTION_VERSIONS).contents;
    numbers.size = self->is_object ? 0 : numbers.size;
    Section table = section_of(file, self->is_object ? SECTION_SYMBOLS : SECTION_DYNAMIC_SYMBOLS);
    GHashTable *versions = version_names(section_of(file, SECTION_VERSION_NAMES));
    for (uint64_t i = 1; i < table.contents.size / ENTRY; i++) {
        Blob entry = part_of(table.contents, i * ENTRY, ENTRY);
        uint64_t binding = number_at(entry, 4, 1) >> 4, type = number_at(entry, 4, 1) & 15;
        uint64_t number = numbers.size > 0 ? number_at(numbers, 2 * i, 2) : 0;
        if (binding != LOCAL)
            add_symbol(self, (Symbol){.name = string_at(table.strings, number_at(entry, 0, 4)),
                                      .version = g_hash_table_lookup(
                                          versions, GUINT_TO_POINTER(number % OLDER)),
                                      .is_defined = number_at(entry, 6, 2) != 0,
                                      .is_weak = binding == WEAK,
                                      .is_data = type == OBJECT,
                                      .is_older = number >= OLDER,
                                      .entry = (uint64_t)(entry.bytes - file.bytes)});
    }
}

void binary_export(char *copy, const Symbol *symbol) {
    enum { VISIBILITY_AT = 5, PROTECTED = 3 };
    copy[symbol->entry + VISIBILITY_AT] |= PROTECTED;
}

/* The note is JSON, in which each library has "soname": [...]. */
static void add_sonames(GPtrArray *names, const char *json) {
    g_autoptr(GRegex) lists = g_regex_new("\"soname\"\\s*:\\s*\\[([^]]*)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(lists, json, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        GPtrArray *parts = array_split(pool_take(g_match_info_fetch(match, 1)), "\"");
        for (guint i = 1; i < parts->len; i += 2)
            array_add_once(names, parts->pdata[i]);
    }
}

GPtrArray *binary_lazy_libraries(const Binary *self) {
    enum { HEADER = 12, DLOPEN = 0x407c0c0a };
    GPtrArray *names = pool_array();
    GPtrArray *segments = self->is_elf ? segments_of(self->file, SEGMENT_NOTE) : pool_array();
    EACH(Segment, segment, segments) {
        Blob notes = segment->contents;
        for (uint64_t at = 0; at + HEADER <= notes.size;) {
            uint64_t text = at + HEADER + (number_at(notes, at, 4) + 3) / 4 * 4;
            if (number_at(notes, at + 8, 4) == DLOPEN)
                add_sonames(names, string_at(notes, text));
            at = text + (number_at(notes, at + 4, 4) + 3) / 4 * 4;
        }
    }
    return names;
}

/* The later entries move up, and the room that they leave ends the list. */
bool binary_drop_needed(const Binary *self, GPtrArray *names) {
    Blob strings, tags = tags_of(self->file, &strings);
    char *kept = pool_alloc(tags.size), *end = kept;
    for (uint64_t at = 0; at < tags.size; at += TAG_SIZE)
        if (number_at(tags, at, 8) != TAG_NEEDED ||
            !array_has(names, string_at(strings, number_at(tags, at + 8, 8))))
            end = (char *)memcpy(end, tags.bytes + at, TAG_SIZE) + TAG_SIZE;
    FILE *file = g_fopen(self->file.path, "r+b");
    if (!file)
        return false;
    bool written = fseek(file, (long)(tags.bytes - self->file.bytes), SEEK_SET) == 0 &&
                   fwrite(kept, 1, tags.size, file) == tags.size;
    return fclose(file) == 0 && written;
}

/* ---- PE, and the COFF objects that it is linked from ---- */

/* What follows the signature of a 64-bit PE file, or nothing. */
static Blob pe_header(Blob file) {
    enum { PE32_PLUS = 0x20b };
    Blob header = rest_of(file, number_at(file, 60, 4));
    bool fits = begins(header, "PE\0\0", 4) && number_at(header, 24, 2) == PE32_PLUS;
    return fits ? rest_of(header, 4) : part_of(file, 0, 0);
}

static GPtrArray *pe_sections(Blob file, Blob header) {
    enum { ENTRY = 40 };
    GPtrArray *sections = pool_array();
    Blob table = part_of(header, 20 + number_at(header, 16, 2), number_at(header, 2, 2) * ENTRY);
    for (uint64_t at = 0; at < table.size; at += ENTRY) {
        Segment *section = POOL_NEW(Segment);
        *section =
            (Segment){part_of(file, number_at(table, at + 20, 4), number_at(table, at + 16, 4)),
                      number_at(table, at + 12, 4)};
        g_ptr_array_add(sections, section);
    }
    return sections;
}

/* A function that is imported by its number has "" for a name. */
static void read_imports_from(Binary *self, GPtrArray *sections, const char *dll, Blob entries) {
    for (uint64_t at = 0, entry; (entry = number_at(entries, at, 8)) != 0; at += 8) {
        const char *name = entry >> 63 ? "" : string_at(at_address(self->file, sections, entry), 2);
        add_symbol(self, (Symbol){.name = name, .library = dll});
    }
}

static void read_pe(Binary *self, Blob header) {
    enum { IMPORTS_AT = 140, ENTRY = 20 };
    Blob file = self->file;
    GPtrArray *sections = pe_sections(file, header);
    uint64_t imports = number_at(header, IMPORTS_AT, 4);
    self->machine = (unsigned)number_at(header, 0, 2);
    self->symbols = pool_array();
    if (imports == 0)
        return;
    for (Blob entry = at_address(file, sections, imports); number_at(entry, 12, 4) != 0;
         entry = rest_of(entry, ENTRY)) {
        char *dll = string_at(at_address(file, sections, number_at(entry, 12, 4)), 0);
        uint64_t names = number_at(entry, number_at(entry, 0, 4) ? 0 : 16, 4);
        g_ptr_array_add(self->needed, dll);
        read_imports_from(self, sections, dll, at_address(file, sections, names));
    }
}

static void read_coff_symbols(Binary *self) {
    enum { ENTRY = 18, EXTERNAL = 2, WEAK = 105 };
    uint64_t table = number_at(self->file, 8, 4);
    Blob all = part_of(self->file, table, number_at(self->file, 12, 4) * ENTRY);
    Blob strings = rest_of(self->file, table + all.size);
    for (uint64_t at = 0; at < all.size; at += ENTRY * (1 + number_at(all, at + 17, 1))) {
        uint64_t kind = number_at(all, at + 16, 1);
        if (kind != EXTERNAL && kind != WEAK)
            continue;
        const char *name = number_at(all, at, 4) ? pool_copy(all.bytes + at, 8)
                                                 : string_at(strings, number_at(all, at + 4, 4));
        bool is_common = number_at(all, at + 8, 4) != 0;
        add_symbol(self, (Symbol){.name = name,
                                  .is_defined = number_at(all, at + 12, 2) != 0 || is_common,
                                  .is_weak = kind == WEAK});
    }
}

/* ---- Either ---- */

Binary *binary_of(Blob file) {
    bool is_elf = begins(file, "\177ELF\2\1", 6);
    bool is_coff = begins(file, "\x64\x86", 2) || begins(file, "\x64\xaa", 2);
    Blob header = begins(file, "MZ", 2) && memchr(file.bytes, '\0', MIN(file.size, 64))
                      ? pe_header(file)
                      : part_of(file, 0, 0);
    if (!is_elf && !is_coff && header.size == 0)
        return NULL;
    Binary *self = POOL_NEW(Binary);
    *self = (Binary){
        .file = file, .is_object = is_coff, .soname = base_name(file.path), .needed = pool_array()};
    if (is_elf)
        read_elf(self);
    else if (!is_coff)
        read_pe(self, header);
    return self;
}

Binary *binary_open(const char *path) {
    static GHashTable *opened;
    opened = opened ? opened : pool_names();
    void *known = NULL;
    if (!g_hash_table_lookup_extended(opened, path, NULL, &known))
        g_hash_table_insert(opened, (char *)path, known = binary_of(map_file(path)));
    return known;
}

GPtrArray *binary_symbols(Binary *self) {
    if (!self->symbols) {
        self->symbols = pool_array();
        (self->is_elf ? read_elf_symbols : read_coff_symbols)(self);
    }
    return self->symbols;
}

GPtrArray *binary_all_symbols(const Binary *self) {
    return binary_symbols(&(Binary){.file = self->file, .is_elf = true, .is_object = true});
}

bool binary_has_text(const Binary *self, const char *text) {
    const char *at = self->file.bytes, *end = at + self->file.size;
    for (; (at = memchr(at, *text, (size_t)(end - at))); at++)
        if (begins((Blob){"", at, (uint64_t)(end - at)}, text, strlen(text)))
            return true;
    return false;
}
