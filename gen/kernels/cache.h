/* Keeps each artifact, which is what one run of nvcc made. An entry is one file, named after a
 * digest of the recipe: the command and all else that is known before the run. It lists the files
 * that nvcc then read, and serves only while their contents are the same, and while no new header
 * has appeared that nvcc would find (header_search.h). */
#pragma once

#include "kernels/serialize.h"

/* An empty one, for the outcome of this recipe. */
Artifact *artifact_new(const char *recipe);

/* Fills the artifact, if the cache has it and none of its inputs has changed. */
bool cache_load(const char *folder, Artifact *artifact);

/* Stores nothing if an input changed after `started`, since nvcc may have read either version. */
void cache_store(const Settings *settings, Artifact *artifact, gint64 started);

/* Version 0.1.0 kept no receipts, so its cache is the only record of the products that it wrote.
 * Call this before a build changes the cache. */
void cache_vouch_for_products(const char *folder);

/* Removes the entries of all but these artifacts. */
void cache_prune(const char *folder, GPtrArray *artifacts);
