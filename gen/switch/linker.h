/* The link that a compiler asked for: the real linker, its arguments, and who asked. */
#pragma once

#include "switch/process.h"

typedef struct {
    const char *program;
    GPtrArray *words; /* its arguments, with response files opened */
    bool had_response_file;
    const char *output;
    bool is_for_windows;
    GPtrArray *compiler; /* a command that compiles C for the same target */
} Linker;

/* `arguments` are the stand-in's own, after its path. */
Linker linker_find(const char *stand_in, char **arguments);

/* Runs it with its messages shown, and fills `inputs` with the path of each file that it read.
 * Both return the status of waitpid(). */
int linker_run_first(const Linker *self, GPtrArray *inputs);
/* Runs it with `stubs` ahead of the project's files. Its messages show only if it fails. */
int linker_run_again(const Linker *self, GPtrArray *stubs);

/* Whether it succeeds with one more option. It prints nothing. */
bool linker_try_with(const Linker *self, const char *option);

/* Whether the link has the start files and the C library, which the loader needs. */
bool linker_has_c_library(const Linker *self);

/* Adds words after the project's libraries, where the C library can still serve them. */
void linker_add_last(Linker *self, GPtrArray *words);

/* The path of one of the compiler's tools, such as "ar". */
const char *linker_tool(const Linker *self, const char *name);
