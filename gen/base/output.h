/* Every file that a command leaves behind is written here, so that one place keeps three promises.
 *
 * No input is replaced, however its path is spelled. Nor is a file that cuda-dyn did not write:
 * we know our C by its banner, a depfile by its layout, and anything else, such as a cubin or an
 * archive, by a receipt, which is its digest in .cuda-dyn/NAME beside it. And the files change
 * together: all are staged first and then renamed, while signals to stop have to wait. */
#pragma once

#include "base/base.h"

typedef struct {
    const char *path;
    const char *contents;
    size_t size;
    /* How every version of this file begins, or NULL to keep a receipt. "" fits any file, which
     * suits only a name that nobody else would use. */
    const char *banner;
} Output;

void output_add(GPtrArray *outputs, const char *path, const char *contents, size_t size,
                const char *banner);

/* Fails now if output_write() would refuse what is at `path`. This saves waiting for a compiler. */
void output_check_place(const char *path, const char *banner);

/* Whether the file exists, and begins with the banner. */
bool output_has_banner(const char *path, const char *banner);

bool output_is_current(const Output *output);

/* Writes those that differ from what is there, through symbolic links. `inputs` are the paths of
 * all that was read. `depfile`, unless it is NULL, gets a rule that lists them. */
void output_write(GPtrArray *outputs, GPtrArray *inputs, const char *depfile);

/* The files in `folder` that match `pattern`, have a receipt, and are not among `outputs`. */
GPtrArray *output_leftovers(GPtrArray *outputs, const char *folder, const char *pattern);
void output_remove(const char *leftover);
