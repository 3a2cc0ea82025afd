/* Questions about libclang's cursors and types, with one answer for all its versions. */
#pragma once

#include <clang-c/Index.h>

#include "base/base.h"

/* Copies a libclang string into the pool, and disposes of it. */
const char *take_string(CXString string);
/* The cursor's direct children, as CXCursor values. The caller frees the array. */
GArray *children_of(CXCursor cursor);
/* The first direct child of that kind, or the null cursor. */
CXCursor child_of_kind(CXCursor cursor, enum CXCursorKind kind);
/* Whether a struct, union or enum has a tag of its own. */
bool has_tag(CXCursor cursor);
/* "" for an anonymous member. */
const char *field_name(CXCursor field);
/* A built-in type's name, without const and volatile. */
const char *unqualified_spelling(CXType type);
/* A declaration as source text, with macros expanded and without comments. */
const char *print_cursor(CXCursor cursor, bool with_body);
