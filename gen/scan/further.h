/* A library exports more than its main headers declare: interop and profiling calls in headers of
 * their own, older versions in sections that a macro switches on, and functions for Windows.
 *
 * The second parse reads all of these after HEADER, for each library whose guard HEADER has set.
 * They come last so that they change nothing before them, and an error in them stops no scan. A
 * glob also sweeps up headers that are only for devices or other systems, so an error in those is
 * worth a note only where it spoils a function's declaration. */
#pragma once

#include "model/model.h"
#include "scan/parse.h"
#include "scan/request.h"

/* A parse of the request's file as C++, followed by the further headers. */
Parse *further_parse_new(const ScanRequest *request);

/* Marks the headers that only that ending brought in, and says if they had errors. */
void further_settle(Model *model, const Parse *parse);
