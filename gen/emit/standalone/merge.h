/* Joins the texts for all targets into one. What they share stands once, and the rest under
 * #if. Each target reads exactly its own passages, in its own order, whatever is shared. */
#pragma once

#include "base/base.h"
#include "model/targets.h"

/* Whole lines that stay together. */
typedef struct {
    const char *opening; /* an #ifdef or #ifndef line that they stand under, or NULL */
    const char *text;
    unsigned targets; /* a bit for each reading */
} Passage;

void passage_add(GPtrArray *passages, const char *opening, const char *text);

/* Readings may share an array. Sets `*differ` if the result tests the targets' macros. */
char *merge_passages(GPtrArray *passages[READING_COUNT], bool *differ);
