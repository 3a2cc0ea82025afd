/* Reads a source's interface from the files that nvcc leaves behind. Those show the source as the
 * device compiler saw it, so nothing here has to know CUDA's syntax or guess its macros. */
#ifndef KERNELS_SCAN_KERNEL_SCAN_H
#define KERNELS_SCAN_KERNEL_SCAN_H

#include "kernels/interface.h"

typedef struct {
    GPtrArray *files;
    GHashTable *users_files; /* neither the system's nor the toolkit's */
    const char *toolkit_include_dir;
    GString *users_text; /* their parts, and those that define size_t, int32_t and float4 */
} Preprocessed;

typedef struct {
    Interface *interface;
    const char *source;
    const char *text; /* the source as nvcc preprocessed it for the device */
    const Preprocessed *parts;
    const Settings *settings;
} KernelScan;

Preprocessed *preprocessed_read(const char *text);

/* Lists the kernels and variables in one architecture's PTX. `stub` may be "". */
void entries_read(const KernelScan *scan, const char *ptx, const char *stub);

/* Gives the kernels their parameters, parsing up to `width` sources at a time. */
void scan_kernels(GPtrArray *scans, int width);

#endif
