/* `run` and `link` as the generator knows them, for its help. gen/switch/ carries them out before
 * the generator is started. That program is for Unix, so only Windows gets here. */
#include <stdio.h>

#include "commands/commands.h"

static int refuse(char **arguments) {
    if (same(arguments[1], "--help"))
        printf("'cuda-dyn %s' is for Linux. On Windows, see 'cuda-dyn archives --help'.\n",
               arguments[0]);
    else
        fail("'%s' stands in for the linker, which it can do only on Linux. Here, write the "
             "libraries with 'cuda-dyn archives -o DIR', put DIR first on the link line with -L or "
             "/LIBPATH:, and prove the result with 'cuda-dyn check'.",
             arguments[0]);
    return 0;
}

const Command run_command = {"run", "-- COMMAND...",
                             "Run a build, and make the CUDA libraries that it links lazy",
                             "cuda-dyn run -- make -j8", refuse};

const Command link_command = {"link", "DIR -- COMPILER [ARGUMENT...]",
                              "Run a compiler, and switch its link to the archives in DIR",
                              "make CC=\"cuda-dyn link $PWD/lazy -- gcc\"", refuse};
