/* Reading the user's files, and paths. base/output.h writes files. */
#pragma once

#include "base/pool.h"

/* Reads a regular file of at most `limit_mib`, or fails, calling the file `what`. */
char *read_input(const char *path, const char *what, unsigned limit_mib, size_t *size);
/* The same for text: drops a UTF-8 byte order mark and refuses anything binary. */
char *read_text_input(const char *path, const char *what, unsigned limit_mib);

const char *folder_of(const char *path);
const char *base_name(const char *path);
const char *absolute_path(const char *path);
/* The absolute path with every link followed, or NULL if nothing is there. */
const char *resolve_path(const char *path);

/* The existing paths that match base/pattern, newest version first. */
GPtrArray *glob_under(const char *base, const char *pattern);

/* When the file last changed, in microseconds, or G_MAXINT64 if it is not there. This is its ctime,
 * which unlike mtime cannot be set. */
gint64 change_time(const char *path);
