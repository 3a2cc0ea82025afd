/* The files that nvcc read are not all that its result depends on. A header that it sought in vain
 * counts too: one that __has_include tests, or one that would hide another by lying earlier on the
 * path. Running the preprocessor to find out would cost a good part of a compile.
 *
 * So we keep every name that a directive mentions and every folder that may have been searched, and
 * watch which of those pairs exist. That is more than the preprocessor tried, so it errs only
 * towards compiling again. Each folder is listed once, which keeps the many pairs cheap. */
#pragma once

#include "kernels/serialize.h"

/* Gives the artifact its header names and folders, from its inputs. */
void header_search_record(Artifact *artifact, const Settings *settings);

/* The files that those names lead to now. */
GPtrArray *header_search_repeat(const Artifact *artifact);

/* Whether the file gives __has_include a macro, from which no name can be read. */
bool header_search_is_obscure(const char *path);
