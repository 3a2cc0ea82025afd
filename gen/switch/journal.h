/* Each link under `run` adds an entry to a file, and `run` sums those up when the build has ended.
 */
#pragma once

#include "switch/plan.h"

/* Starts a journal for the links below this process, and ends it with a summary. */
void journal_open(void);
void journal_close(bool build_succeeded);

/* Where no journal is open, says at once what stays linked. */
void journal_add(const Plan *plan, const LinkSettings *settings);
