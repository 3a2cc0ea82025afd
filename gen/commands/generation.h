/* What `generate` and `archives` share: their options, the way from one toolkit's headers to a
 * model that is ready to emit, and the last step, which writes the outputs or checks them. */
#pragma once

#include "base/command.h"
#include "emit/emit.h"
#include "resolve/load.h"

typedef struct {
    const char *header; /* the operand, or NULL */
    char *folder, *toolkit, *libs, *depfile, *prefix;
    char **toolkits, **other_toolkits, **include_dirs, **defines, **only, **exclude, **used_by,
        **ignored_macros, **descriptions, **required;
    gboolean standalone, check, verbose;
    bool many_toolkits; /* else `toolkit` is the only one */
} Options;

typedef struct {
    Emission emission;
    GPtrArray *inputs; /* the path of each file that was read */
} Generation;

/* `own` are the command's further options, -o among them. */
void options_parse(Options *options, const Command *command, char **arguments,
                   const GOptionEntry *own);
LoadRequest options_request(const Options *options);

/* Scans, selects and resolves. */
Generation generation_run(const Options *options, const LoadRequest *request, Toolkit *toolkit);

/* The same for a repeated --toolkit. Returns an Emission for each major, the newest first. */
GPtrArray *generation_run_majors(const Options *options, const LoadRequest *request,
                                 GPtrArray **inputs);

/* Adds cuda_dyn.h or cuda_dyn.c to `outputs`, under the name that --prefix gives it. */
void generation_add_file(GPtrArray *outputs, const Options *options, char extension,
                         const char *text);

/* Returns the command's exit status. */
int generation_finish(const Options *options, GPtrArray *outputs, GPtrArray *inputs);

/* A pair and a set of archives each have a header of the same name, so a folder holds one of them.
 * The record is the file in which `archives` notes its last run. */
void generation_require_no_pair(const Options *options);
void generation_require_no_archives(const Options *options);
const char *generation_record(const Options *options);
