/* Tells from a reading's tokens whether other predefined macros could change it. They cannot if no
 * line that the preprocessor kept names one of them. */
#pragma once

#include "model/model.h"
#include "model/targets.h"

typedef struct {
    GHashTable *tested;     /* reserved names of which only `defined` is asked */
    GHashTable *used;       /* the others */
    bool asks_for_language; /* a header of a described library tells C from C++ */
} Mentions;

Mentions *mentions_in(const Model *model);

/* Whether what was read for one target holds for the other, of the same system. */
bool mentions_agree(const Mentions *mentions, const Target *read, const Target *other);
