/* From a command line to a finished model: picks the headers, scans them, and reads each
 * library's description against what was found. */
#ifndef SURVEY_H
#define SURVEY_H

#include "model.h"
#include "toolkit.h"

typedef struct {
    const char *header;  /* the user's, or NULL */
    const char *libs;    /* "a,b", "all" or NULL */
    GPtrArray *preamble; /* in place of both: those of an earlier model's includes that exist */
    GPtrArray *descriptions;
    GPtrArray *include_dirs;
    GPtrArray *defines;
    bool restating;
    bool lenient; /* a library that is not installed is left out without a word */
} SurveyRequest;

/* Marks as chosen the libraries that were asked for and are there. */
Model *survey(const SurveyRequest *request, Toolkit *toolkit);

/* The user's folders, the toolkit's, and those under each description's prefix variables. */
GPtrArray *survey_include_dirs(const SurveyRequest *request, Toolkit *toolkit);

#endif
