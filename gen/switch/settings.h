/* What `run`, `link` or cuda-dyn-replace.cmake asks of each link. The settings travel as options:
 * in the environment, or in the file `options` beside a stand-in that a build names with -B. */
#pragma once

#include "base/command.h"

typedef struct {
    char *toolkit, *libs, *prefix, *cflags, *required;
    char **include_dirs, **description_files;
    char *archives;       /* the folder of ready archives, or NULL */
    gboolean only_these;  /* no others are to be built */
    char *files;          /* of `link --files` */
    GPtrArray *passed_on; /* the options for `cuda-dyn archives`, but --toolkit */
    GPtrArray *descriptions;
} LinkSettings;

/* Reads and checks the options of `run`, and returns them with absolute paths. */
GPtrArray *settings_of_run(char **arguments, GPtrArray *command);

/* Has each link below this process go through the stand-in, with these options. */
void settings_publish(GPtrArray *options);

/* NULL if nobody asked for anything, as when a build has only remembered the stand-in's path. */
LinkSettings *settings_read(const char *stand_in);
