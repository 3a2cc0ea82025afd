/* A record lets a command see that some work is done already. It holds a digest of the recipe,
 * which is all that decides the outcome apart from files, and a stamp for each of those files. It
 * is current while the recipe and every stamp are the same.
 *
 * Quick work stamps a file with the time of its last change, so that a check reads none of them.
 * Slow work, such as a run of nvcc, stamps it with a digest, so that a touch or a fresh checkout
 * costs nothing, and keeps its result in the record.
 *
 * `inputs` and `outputs` are paths. `started` is when the work began, by g_get_real_time(): an
 * input that changed since may have been read in either version, and is recorded as out of date. */
#pragma once

#include "base/base.h"

/* For quick work. */
bool record_is_current(const char *path, const char *recipe);
void record_write(const char *path, const char *recipe, GPtrArray *inputs, GPtrArray *outputs,
                  gint64 started);

/* For slow work. The result belongs to the pool, and is NULL unless the record is current and its
 * result has this type. `inputs` then gets the files that it was made from. */
GVariant *record_read_result(const char *path, const char *recipe, const char *type,
                             GPtrArray *inputs);
void record_write_result(const char *path, const char *recipe, GPtrArray *inputs, GVariant *result,
                         gint64 started);

bool changed_since(const char *path, gint64 started);
