/* A record lets a command see that it has nothing to do, without reading a header. It holds a
 * digest of the recipe, which is all that decides the outcome apart from files, and the time at
 * which each file that went in or came out last changed. */
#pragma once

#include "base/base.h"

bool record_is_current(const char *path, const char *recipe);

/* `inputs` and `outputs` are paths. An input that changed after `started`, by g_get_real_time(),
 * may have been read in either version, and is recorded as out of date. */
void record_write(const char *path, const char *recipe, GPtrArray *inputs, GPtrArray *outputs,
                  gint64 started);
