/* Runs libclang. Only the files of this folder see its types. */
#ifndef SCAN_PARSE_H
#define SCAN_PARSE_H

#include <clang-c/Index.h>

#include "support.h"

typedef struct {
    const char *path;
    GPtrArray *arguments; /* as for a compiler */
    GArray *unsaved;      /* texts that stand in for files */
    unsigned options;     /* CXTranslationUnit_Flags */
    CXIndex index;
    CXTranslationUnit unit; /* NULL if libclang gave up */
    GThread *thread;
    bool done;
} Parse;

/* The pool releases it. Its arguments start with the language and clang's own headers. */
Parse *parse_new(const char *path, const char *language);
void parse_add_arguments(Parse *self, const char *flag, GPtrArray *values);
void parse_replace_file(Parse *self, const char *path, const char *text);

/* A parse runs on a thread of its own. One that crashes or runs away ends in an error message. */
void parse_start(Parse *self);
void parse_wait(Parse *self);
/* Gives the memory back early. */
void parse_dispose(Parse *self);

/* The first few errors, as "file:line: error: ..." lines, or NULL. */
const char *parse_errors(const Parse *self);
void parse_require_success(const Parse *self);

/* Copies a libclang string into the pool, and disposes of it. */
const char *take_string(CXString string);
/* The cursor's direct children, as CXCursor values. The caller frees the array. */
GArray *children_of(CXCursor cursor);
/* Whether a struct, union or enum has a tag of its own. */
bool has_tag(CXCursor cursor);
/* "" for an anonymous member. */
const char *field_name(CXCursor field);
/* A built-in type's name, without const and volatile. */
const char *unqualified_spelling(CXType type);
/* A declaration as source text, with macros expanded and without comments. */
const char *print_cursor(CXCursor cursor, bool with_body);

#endif
