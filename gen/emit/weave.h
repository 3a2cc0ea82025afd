/* Weaves several variants of a text into one: a pair for each major version of CUDA, or a
 * standalone header for each target. What they share stands once, and the rest under #if. The
 * compiler then reads exactly one variant's fragments, in that variant's order. */
#pragma once

#include "base/base.h"

/* Whole lines that stay together. */
typedef struct {
    const char *opening; /* an #ifdef or #ifndef line that they stand under, or NULL */
    const char *text;
    unsigned variants; /* a bit for each that has it, once it is woven */
} Fragment;

void fragment_add(GPtrArray *fragments, const char *opening, const char *text);

/* Each of `variants` is an array of Fragments. Variants that are the same may share one. */
GPtrArray *weave(GPtrArray *variants);

typedef struct {
    unsigned count; /* of variants */
    /* An expression for #if that holds for just this set of them. */
    const char *(*condition)(unsigned variants, void *data);
    void *data;
    const char *separator; /* between fragments */
} WeaveStyle;

char *weave_text(GPtrArray *woven, WeaveStyle style);
