/* Questions about libclang's cursors and types, with one answer for all its versions. */
#pragma once

#include <clang-c/Index.h>

#include "base/base.h"

/* Copies a libclang string into the pool, and disposes of it. */
const char *take_string(CXString string);
/* The cursor's direct children, as CXCursor values. The caller frees the array. */
GArray *children_of(CXCursor cursor);
GArray *children_of_kind(CXCursor cursor, enum CXCursorKind kind);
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

/* As #line and the preprocessor's line markers name it. */
const char *file_at(CXSourceLocation location);
const char *file_of(CXCursor cursor);
/* A key that all declarations of one thing share. */
void *identity_of(CXCursor cursor);
/* A namespace or an extern "C" block. */
bool is_plain_scope(CXCursor cursor);
/* With its scopes and template arguments, or the typedef that names it. NULL if nothing does. */
const char *qualified_name(CXCursor cursor);
/* The same, as code after the declaration would write it. There must be such a name. */
const char *name_in_code(CXCursor cursor);

/* The type's definition, or its declaration if it has none. */
CXCursor definition_of(CXType type);
/* A record's fields, as CXCursor values. The caller frees the array. */
GArray *fields_of(CXType record);
/* For a canonical integer type, bool included. */
bool is_unsigned(CXType type);
CXType integer_type_of(CXCursor enumeration);
int64_t enumerator_value(CXCursor enumerator);

typedef struct {
    CXSourceLocation location;
    const char *message;
} CompileError;

/* In the order in which libclang found them. */
GPtrArray *errors_in(CXTranslationUnit unit);
