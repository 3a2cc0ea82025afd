/* Model in, text out. Everything has been resolved, so these only choose how to spell it.
 *
 * header.c writes cuda_dyn.h. source.c writes cuda_dyn.c: it folds the runtime's files into one,
 * and adds what libraries.c and stubs.c print. members.c cuts the same text into the archives'
 * small C files. Fixed text lives in templates/, and the emitters fill its markers.
 * Where one text must serve several versions or targets, each gets its own, and weave.c joins them.
 *
 * A function is one entry of a list, and the macros of src/dispatch/stubs.h make its stub. So the
 * text is the same for every target, and the user's compiler chooses between assembly and C. */
#ifndef EMIT_EMIT_H
#define EMIT_EMIT_H

#include "resolve/standalone/restatement.h"

typedef struct {
    const Model *model;
    const char *origin;             /* for the banner: the versions, libraries and options */
    const Restatement *restatement; /* NULL unless the header is standalone */
} Emission;

char *emit_header(const Emission *emission);
char *emit_source(const Emission *emission);

/* One pair for several major versions of CUDA, from an Emission for each, the newest first. */
char *emit_header_for_majors(GPtrArray *emissions);
char *emit_source_for_majors(GPtrArray *emissions);

/* The loader's own declarations, which stand in both files. */
char *emit_interface(const Model *model);

#endif
