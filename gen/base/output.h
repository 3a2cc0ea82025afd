/* Writes a command's files together: all are staged first, then each is renamed into place. */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include "base/base.h"

typedef struct {
    const char *path;
    const char *contents;
    size_t size;
} Output;

void output_add(GPtrArray *outputs, const char *path, const char *contents, size_t size);

/* Adds a depfile, in make's syntax, that makes the outputs so far depend on `inputs`. */
void output_add_depfile(GPtrArray *outputs, const char *path, GPtrArray *inputs);

bool output_is_current(const Output *output);

/* Writes those that differ from what is there, through symbolic links. Returns how many. */
unsigned output_write(GPtrArray *outputs);

#endif
