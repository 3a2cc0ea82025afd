/* Runs commands side by side, and leaves neither a process nor a temporary file behind. Each job
 * has its own process group and its own folder, so that it can be ended and removed as a whole. */
#ifndef KERNELS_JOBS_H
#define KERNELS_JOBS_H

#include "base/base.h"

typedef struct Job {
    const char *title;
    const char *folder; /* its own, for temporary files */
    GPtrArray *command;
    /* Takes what it needs from the folder, after a success. Returns what is lacking, or NULL. */
    const char *(*collect)(struct Job *job);
    bool succeeded;
    gint64 started; /* by g_get_real_time() */
} Job;

/* Makes a temporary folder. Until scratch_close(), a signal to stop only ends the jobs; it takes
 * effect there, once the folder is gone. So nothing in between may call fail(). */
const char *scratch_open(void);
void scratch_close(void);

/* Runs up to `width` jobs at a time and shows what each printed. The first failure ends the
 * others. Returns what went wrong, or NULL. */
const char *jobs_run(GPtrArray *jobs, int width, bool verbose);

#endif
