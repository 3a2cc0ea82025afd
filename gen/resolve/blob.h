/* A piece of a binary file. Each offset in the file is checked before it is followed, since the
 * file may be damaged; that is an error which names it. */
#pragma once

#include "base/base.h"

typedef struct {
    const char *path;
    const char *bytes;
    uint64_t size;
} Blob;

Blob part_of(Blob blob, uint64_t offset, uint64_t size);
/* A little-endian number. */
uint64_t number_at(Blob blob, uint64_t offset, unsigned size);
const char *string_at(Blob table, uint64_t offset);
bool begins(Blob blob, const char *magic, size_t size);

/* A section of a 64-bit little-endian ELF file. */
typedef struct {
    Blob contents, strings; /* the second is the section that it links to */
} Section;

enum { ELF_SYMTAB = 2, ELF_DYNAMIC = 6, ELF_DYNSYM = 11 };
enum { ELF_VERDEF = 0x6ffffffd, ELF_VERSYM = 0x6fffffff };
enum { ELF_SYMBOL_SIZE = 24 };

GPtrArray *elf_sections(Blob file, uint32_t type);
