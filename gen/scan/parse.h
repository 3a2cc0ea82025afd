/* Runs libclang on one file, within limits of time and memory, and reports its errors. */
#pragma once

#include "scan/cursors.h"

/* No such folder is on the disk. It holds the files that exist only in memory, and those folders of
 * them that are searched for headers lie directly in it. */
#define IN_MEMORY ROOT_FOLDER "cuda-dyn-in-memory/"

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
void parse_treat_as_error(Parse *self, const char *warning);
void parse_replace_file(Parse *self, const char *path, const char *text);

/* A parse runs on a thread of its own. One that crashes or runs away ends in an error message. */
void parse_start(Parse *self);
void parse_wait(Parse *self);
/* Parses `text` as the main file, and waits. Fails only if libclang gives up. */
void parse_text(Parse *self, const char *text);
/* Gives the memory back early. */
void parse_dispose(Parse *self);

/* The first few errors, as "file:line: error: ..." lines, or NULL. */
const char *parse_errors(const Parse *self);
void parse_require_success(const Parse *self);

/* After an #error with this text, errors do not count as the parse's, and are listed apart.
 * After a second one they are ignored. */
#define PARSE_OPTIONAL_REST "cuda_dyn_optional_rest"
const char *parse_optional_errors(const Parse *self);
