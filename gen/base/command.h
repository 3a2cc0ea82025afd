/* What a command is, and the option parsing that all share. */
#pragma once

#include "base/base.h"

typedef struct {
    const char *name;
    const char *operands; /* for the usage line */
    const char *summary;
    const char *example;
    int (*run)(char **arguments); /* arguments[0] is the command's name */
} Command;

/* Fills `options`, whose strings the pool then owns, and returns the operands. -IDIR and -DNAME
 * are read as a compiler would. Words after "--" go to `passed_on`, or with NULL are operands. */
GPtrArray *command_parse(const Command *command, char **arguments, const GOptionEntry *options,
                         GPtrArray *passed_on);

/* Checks the value of --prefix, or takes the default for NULL, and puts it in force. */
char *loader_prefix(char *option);
