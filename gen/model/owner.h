/* Each header belongs to one library, whose file its functions are looked up in. Where several
 * descriptions match a header, the one that names it most exactly has it. A tie is an error. */
#pragma once

#include "model/model.h"

/* The library whose description names the header, or NULL. For the main file no glob counts. */
Library *owner_of(const Model *model, const Header *header);

static inline bool is_glob(const char *name) {
    return strpbrk(name, "*?") != NULL;
}

/* The installed headers that a glob matches, as #include names them. A plain name gives itself. */
GPtrArray *headers_matching(const char *glob, GPtrArray *folders);
/* The first of the library's `headers`, with a glob resolved. */
const char *main_header(const Model *model, const Library *library);
