/* Loading a library with the files that belong to it. dependencies.c leads: installation.c knows
 * which folders belong together, plan.c finds what a file is linked to, parts.c what it opens
 * later, and build.c which CUDA it was built for.
 *
 * All is judged first, into a plan, and loaded only if all of it passes. The driver needs none of
 * this, so it is reached only through a library's `steps`, and the linker can drop it. */
#pragma once

#include "search/search.h"

/* Visits each place where the installation of the file `path` may keep `name`. */
CUDA_DYN_PRIVATE int cuda_dyn_walk_installation(const char *path, const char *name,
                                                cuda_dyn_visit visit, void *context);
/* The same, and then under longer versions: libcudnn_ops.so.9.20.0 for libcudnn_ops.so.9. */
CUDA_DYN_PRIVATE int cuda_dyn_walk_versions(const char *path, const char *name,
                                            cuda_dyn_visit visit, void *context);
/* The first of those that exists, or NULL. */
CUDA_DYN_PRIVATE char *cuda_dyn_beside(const char *path, const char *name);
#define cuda_dyn_has_beside(path, name) cuda_dyn_any(cuda_dyn_beside(path, name))
CUDA_DYN_PRIVATE int cuda_dyn_is_in_family(const char *family, const char *name);
CUDA_DYN_PRIVATE int cuda_dyn_try_related(struct cuda_dyn_search *search);
CUDA_DYN_PRIVATE int cuda_dyn_try_beside_prefix(struct cuda_dyn_search *search,
                                                const char *variable);

/* One file to load. */
struct cuda_dyn_planned {
    struct cuda_dyn_planned *next;
    char *name, *path;
    int in_family; /* it is loaded by its path; any other is left to the OS loader, if that can */
    void *handle;
};

/* The files to load for a candidate, each after those that it needs. */
struct cuda_dyn_plan {
    struct cuda_dyn_search *search;
    const char *candidate;
    struct cuda_dyn_planned *first, *last;
    void *handle;      /* the candidate's, once it is loaded */
    int own_first;     /* the candidate's installation comes ahead of the OS loader's path */
    int from_outside;  /* that path gave a file from outside the installation */
    int avoids_damage; /* the OS loader would meet a damaged file, so all is loaded by path */
};

/* Why the file cannot be loaded, or NULL. */
CUDA_DYN_PRIVATE const char *cuda_dyn_damage_of(const char *path);
CUDA_DYN_PRIVATE const char *cuda_dyn_known_as(const struct cuda_dyn_image *image,
                                               const char *path);
/* Begins a search for another file, on behalf of the plan. */
CUDA_DYN_PRIVATE void cuda_dyn_begin_locating(struct cuda_dyn_search *search,
                                              const struct cuda_dyn_plan *plan, const char *name,
                                              const char *variable);
/* These return 0 if they have passed the candidate over. */
CUDA_DYN_PRIVATE int cuda_dyn_plan_file(struct cuda_dyn_plan *plan, const char *name,
                                        const char *path);
CUDA_DYN_PRIVATE int cuda_dyn_plan_preloads(struct cuda_dyn_plan *plan, const char *name,
                                            const char *path);
CUDA_DYN_PRIVATE int cuda_dyn_stays_unmixed(struct cuda_dyn_plan *plan, const char *user,
                                            const char *name, const char *bound);
CUDA_DYN_PRIVATE int cuda_dyn_run_plan(struct cuda_dyn_plan *plan);
CUDA_DYN_PRIVATE void cuda_dyn_end_plan(struct cuda_dyn_plan *plan, int keep_loaded);

CUDA_DYN_PRIVATE int cuda_dyn_is_complete(struct cuda_dyn_plan *plan);
CUDA_DYN_PRIVATE int cuda_dyn_prepare_opens(struct cuda_dyn_plan *plan);

CUDA_DYN_PRIVATE int cuda_dyn_seems_built_for_us(struct cuda_dyn_plan *plan);
CUDA_DYN_PRIVATE int cuda_dyn_says_built_for_us(struct cuda_dyn_plan *plan);
