/* Runs a program in our place: with our terminal and our open files, make's jobserver among them,
 * and with each signal to stop passed on to it. */
#pragma once

#include <stdio.h>

#include "base/base.h"

G_NORETURN void process_become(GPtrArray *words);

/* From now on a signal to stop only sets `stop_signal`, and goes on to the running program. */
void process_relay_signals(void);

/* Returns the status of waitpid(). `output` and `errors` take those streams, unless they are NULL.
 */
int process_run(GPtrArray *words, FILE *output, FILE *errors);

/* Ends as a program with this status did. */
G_NORETURN void process_end_like(int status);

/* A file with no name, so that nothing is left to remove. A child can open it by path_for_child().
 */
FILE *nameless_file(const char *contents, size_t size);
const char *path_for_child(FILE *file);
/* What a child wrote to it. */
const char *text_of(FILE *file);

/* The folder with the generator and the stand-ins for the linker. */
const char *own_tools(void);
