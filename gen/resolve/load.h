/* This folder makes every decision, and writes it into the model, so that emitting only prints.
 *
 * load_model() picks the headers and scans them. Then it holds each library's description against
 * what was found, in the steps of steps.h: the names that users write, what a linker would bind,
 * the statuses, and what a missing function gives. After it, select.h marks the functions that the
 * output holds, unbound.h says what gets no stub, and library_info.h works out what the runtime is
 * told. A mistake in a description is found here, and reported with its file and key. */
#pragma once

#include "model/model.h"
#include "model/toolkit.h"

typedef struct {
    const char *header;  /* the user's, or NULL */
    const char *libs;    /* "a,b", "all" or NULL */
    GPtrArray *preamble; /* in place of both: those of an earlier model's includes that exist */
    GPtrArray *descriptions;
    GPtrArray *include_dirs;
    GPtrArray *defines;
    const char *own_banner; /* how the header that is to be written begins, or NULL */
    bool restating;
    bool lenient; /* a library that is not installed is left out without a word */
} LoadRequest;

/* The toolkit in the folder `chosen`, or with NULL the one that the search finds. */
Toolkit *load_toolkit(const LoadRequest *request, const char *chosen);

/* Marks as chosen the libraries that were asked for and are there. */
Model *load_model(const LoadRequest *request, Toolkit *toolkit);

/* The folders of -I and CPATH, the toolkit's, and those under each description's prefix variables.
 */
GPtrArray *load_include_dirs(const LoadRequest *request, Toolkit *toolkit);
