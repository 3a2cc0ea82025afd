/* An artifact is what one run of nvcc makes: compiled code and, for launchers, the source's
 * interface. The runs that the cache cannot answer go side by side with --keep, and what nvcc
 * leaves behind tells which headers it read and what the interface is. */
#pragma once

#include "kernels/interface.h"
#include "kernels/nvcc.h"

typedef struct {
    const KernelSource *source; /* NULL for one that joins objects */
    const char *file;           /* its name as a product */
    GPtrArray *command;
    GPtrArray *objects; /* the artifacts that it joins */
    const char *recipe; /* the command, and all else that decides the outcome apart from files */

    /* The outcome. */
    const char *bytes;
    size_t size;
    GPtrArray *inputs; /* the files that were read */
    Interface *interface;
} Artifact;

/* build.c: returns the products, which are the archive, the linked module, or else one or more for
 * each source. Adds every file that they were made from to `inputs`. */
GPtrArray *artifacts_build(const Nvcc *nvcc, const Settings *settings, GPtrArray *sources,
                           GPtrArray *architectures, GPtrArray *inputs);

/* cache.c */

/* Fills in the outcome, if the cache has it and it is current. */
bool cache_load(const Settings *settings, Artifact *artifact);
/* `started` is when nvcc did. */
void cache_store(const Settings *settings, Artifact *artifact, gint64 started);
/* Removes the entries of all but these artifacts. */
void cache_prune(const Settings *settings, GPtrArray *artifacts);

/* header_search.c */

/* What the preprocessor may have sought, and where. */
typedef struct {
    GPtrArray *names, *folders;
} HeaderSearch;

/* Infers it from the files that were read, and adds to those any that left no trace. */
HeaderSearch header_search_infer(GPtrArray *inputs, const Settings *settings);
/* The files that it leads to now. */
GPtrArray *header_search_repeat(const HeaderSearch *search);
/* Whether a file gives __has_include a macro, from which no name can be read. */
bool header_search_is_obscure(GPtrArray *files);
