/* Builds emitted files from the embedded templates and runtime sources. */
#pragma once

#include "base/base.h"

/* --prefix NAME turns cuda_dyn into NAME_dyn, in either case. Only our own text is renamed, before
 * any text of the user's or a library's joins it: a template as it is read, and a literal by a call
 * of prefixed(). */
void set_loader_prefix(const char *prefix);
const char *prefixed(const char *text) G_GNUC_FORMAT(1);

/* A file of this repository that is built into the program, by its path from the root. */
typedef struct {
    const char *path;
    const char *text;
} Embedded;
extern const Embedded embedded_files[]; /* ends with a NULL path */
/* Short templates share a file. "PATH#NAME" is its part after an empty line and "==== NAME". */
const char *embedded_text(const char *path);

/* Replaces each @marker@ of a template. Markers and their texts alternate, and end with NULL.
 * A marker that stands alone on its line takes the line with it, if its text is empty. */
char *template_fill(const char *path, ...) G_GNUC_NULL_TERMINATED;

/* The embedded files at `paths`, separated by spaces, joined into one text, each under its
 * path and without its #include "..." lines. */
char *template_fold(const char *paths);
