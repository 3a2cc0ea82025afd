/* Binds a described library's names as a linker on this machine would: a name of the C library
 * stays the C library's, a neighbour's stays the neighbour's, and each of the others gets the
 * version that the library's file has as its default. Without that file, only the header's own
 * .symver gives a version.
 *
 * CUDA's libraries are left out. They have one version for each file, and the pair that is made
 * from their headers is the same on every machine. */
#pragma once

#include "model/model.h"

void resolve_linkage(Model *model, Library *library);

/* The library's file on this machine, or NULL. */
const char *library_file(const Model *model, const Library *library);

/* One from the library's file is written "symbol@@VERSION", as a default version is. */
static inline bool has_version_from_header(const Decl *decl) {
    return decl->symbol_version && !strstr(decl->symbol_version, "@@");
}
