/* Switching a build at the linker.
 *
 * Compilers look for their linker in COMPILER_PATH and in the folders of -B. `run` and `link` set
 * the first and cuda-dyn-replace.cmake the second, to a folder where each linker's name leads to
 * this program. As that *stand-in* it predicts nothing from a command line. It runs the link as it
 * was asked (linker.c) and reads what came out (plan.c). Only if that needs a CUDA library does it
 * link again, with stubs ahead of the project's files (stubs.c), and take the library off the
 * output's list. A definition in an object beats one in a shared library, wherever it stands, so
 * the second link means what the first did.
 *
 * Every link of a build starts this program, so it must not load libclang, which takes longer than
 * a small link. bin/cuda-dyn is therefore only this folder, and main.c hands the commands that read
 * headers to the generator, which is a program of its own. */
#pragma once

#include <glib.h>

/* `arguments` begin with the path that the compiler called. */
G_NORETURN void stand_in_for_linker(char **arguments);
