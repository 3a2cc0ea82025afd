/* Reads the preprocessor's output. Its line markers say which file each part came from. */
#ifndef KERNELS_PREPROCESSED_H
#define KERNELS_PREPROCESSED_H

#include "base/base.h"

typedef struct {
    GPtrArray *files;
    GHashTable *users_files; /* neither the system's nor the toolkit's */
    const char *toolkit_include_dir;
    GString *users_text; /* their parts, and those that define size_t, int32_t and float4 */
} Preprocessed;

Preprocessed *preprocessed_read(const char *text);

#endif
