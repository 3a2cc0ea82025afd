/* Errors and notes for the user. An error ends the command, so no caller has to pass one on. */
#pragma once

#include "base/pool.h"

/* Prints "cuda-dyn: error: ..." and exits with 1. Outputs are written last, so none is touched. */
G_NORETURN void fail(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* The same, as "WHERE: error: ...". */
G_NORETURN void fail_at(const char *where, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Has those two take this step before they exit, or none for NULL. */
void before_failing(void (*step)(void));
/* Prints "cuda-dyn: note: ...". Of a flood of notes with one format, only the first few show. */
void notice(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Ends each flood with a count of what did not show. */
void messages_finish(void);
/* A list for a message: "a, b, c", or the first few of a long one and how many more there are. */
const char *name_list(GPtrArray *names);
/* Under --verbose, every note shows and every list is whole. */
void messages_set_verbose(bool on);
bool messages_are_verbose(void);
/* Begins each later message with "for TOPIC: ", until it is called with NULL. */
void messages_concern(const char *topic);

/* " Did you mean 'x'?" for the nearest of `names`, or "" if there are none. */
const char *suggestion(const char *wrong, GPtrArray *names);
