/* Reads programs, shared libraries and objects, in 64-bit little-endian ELF and in PE or COFF, for
 * any processor. Nothing is loaded or run. Each offset in a file is checked before it is followed,
 * and a damaged file is an error that names it. */
#pragma once

#include "base/base.h"

typedef struct {
    const char *path; /* of the file that it is a part of, for messages */
    const char *bytes;
    uint64_t size;
} Blob;

Blob part_of(Blob blob, uint64_t offset, uint64_t size);
bool begins(Blob blob, const char *magic, size_t size);
/* Mapped, since a library may be gigabytes of which little is read. Empty if it cannot be. */
Blob map_file(const char *path);

typedef struct {
    const char *name;
    const char *version; /* of a definition in ELF, or NULL */
    const char *library; /* the DLL that it is imported from, or NULL */
    bool is_defined, is_weak, is_data;
    bool is_older;  /* only a reference to this version reaches it */
    uint64_t entry; /* where its entry lies in an ELF file */
} Symbol;

typedef struct {
    Blob file;
    bool is_elf;
    bool is_object; /* it is yet to be linked */
    unsigned machine;
    const char *soname; /* or else the file's name */
    GPtrArray *needed;  /* the names of the libraries that must be there when it starts */
    const char *rpath, *runpath;
    GPtrArray *symbols; /* see binary_symbols() */
} Binary;

/* NULL for any other kind of file. */
Binary *binary_of(Blob file);
/* The same for a path, which is read once however often it is asked for. */
Binary *binary_open(const char *path);

/* An array of Symbol: an object's global symbols, or what a linked file imports and exports. A
 * DLL's exports are not read, since its users name it in their imports. */
GPtrArray *binary_symbols(Binary *self);

/* Of a linked ELF file, also those that it does not export. Empty if it is stripped. */
GPtrArray *binary_all_symbols(const Binary *self);

/* The files that it may load later, as its ELF notes of type "dlopen" name them. */
GPtrArray *binary_lazy_libraries(const Binary *self);

bool binary_has_text(const Binary *self, const char *text);

/* Takes libraries off the list of an ELF file, in place. False, with errno, if it cannot. */
bool binary_drop_needed(const Binary *self, GPtrArray *names);

/* In a copy of an ELF object, lets other modules see a hidden symbol but not replace it. */
void binary_export(char *copy, const Symbol *symbol);
