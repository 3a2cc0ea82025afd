/* Errors and notes for the user. An error ends the command, so no caller has to pass one on. */
#pragma once

#include "base/pool.h"

/* Prints "cuda-dyn: error: ..." and exits with 1. Outputs are written last, so none is touched. */
G_NORETURN void fail(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* The same, as "WHERE: error: ...". */
G_NORETURN void fail_at(const char *where, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Has those two take this step before they exit, or none for NULL. */
void before_failing(void (*step)(void));
void notice(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Begins each later message with "for TOPIC: ", until it is called with NULL. */
void messages_concern(const char *topic);

/* " Did you mean 'x'?" for the nearest of `names`, or "" if there are none. */
const char *suggestion(const char *wrong, GPtrArray *names);
