/* Runs commands side by side, and leaves neither a process nor a temporary file behind. Each job
 * has its own process group and its own folder, so that it can be ended and removed as a whole. */
#pragma once

#include "base/base.h"

typedef struct Job {
    const char *title;
    const char *folder; /* its own, for temporary files */
    GPtrArray *command;
    /* Takes what it needs from the folder, after a success. Returns what is lacking, or NULL. */
    const char *(*collect)(struct Job *job);
    bool is_chatty; /* prints when all is well, as cl does, so only a failure's words are shown */
    bool succeeded;
    gint64 started;  /* by g_get_real_time(), or 0 */
    const char *log; /* what it printed, once it has ended */
} Job;

/* Makes a temporary folder. scratch_close() ends the jobs that are still running and removes it,
 * and so does fail(). A signal to stop takes effect only there, once the folder is gone. */
const char *scratch_open(void);
void scratch_close(void);

/* Starts a job now, for a later jobs_run() to wait for. Returns what went wrong, or NULL. */
const char *jobs_start(Job *job, bool verbose);

/* Runs up to `width` jobs at a time and shows what each printed, until all have succeeded or one
 * has failed. Returns what went wrong, or NULL. */
const char *jobs_run(GPtrArray *jobs, int width, bool verbose);

/* A command as one would type it. */
const char *shell_line(GPtrArray *words);
