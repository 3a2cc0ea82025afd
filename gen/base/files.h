/* Reading the user's files, and paths. base/output.h writes files.
 *
 * Paths have forward slashes on Windows too, so the stages can join, compare and print them as
 * text. One that comes from outside, as from a variable, GLib or libclang, goes through
 * with_slashes() first. The functions here see to that themselves. */
#pragma once

#include "base/pool.h"

/* Reads a regular file of at most `limit_mib`, or fails, calling the file `what`. */
char *read_input(const char *path, const char *what, unsigned limit_mib, size_t *size);
/* The same for text: drops a UTF-8 byte order mark and refuses anything binary. */
char *read_text_input(const char *path, const char *what, unsigned limit_mib);

char *with_slashes(const char *path);
/* A path as a compiler gave it. On Windows that may be in any case, and cl's is not in UTF-8. */
char *compilers_path(const char *path);
char *join_path(const char *folder, const char *name);
const char *folder_of(const char *path);
const char *base_name(const char *path);
const char *absolute_path(const char *path);
/* The absolute path without "." and "..", and without following links. */
char *normal_path(const char *path);
/* The absolute path with every link followed, or NULL if nothing is there. */
const char *resolve_path(const char *path);

/* The existing paths that match base/pattern, newest version first. */
GPtrArray *glob_under(const char *base, const char *pattern);

/* The folders of a variable that is written like PATH. An empty item is "". */
GPtrArray *folders_of_variable(const char *variable);
/* The path of a program, by PATH unless `name` has a folder, or NULL. */
char *find_program(const char *name);
