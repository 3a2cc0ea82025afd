/* A linker drops whole sections, and a compiler puts all of a file's functions into one unless it
 * is told otherwise. cuda_dyn.c is compiled with the user's flags, so it names a section for each
 * definition itself, as -ffunction-sections and -fdata-sections would. --gc-sections then leaves a
 * program only the libraries that it calls, and the parts of the loader that those lead to. */
#pragma once

/* Puts CUDA_DYN_SECTION before each of the loader's functions and tables in `text`, which is laid
 * out as clang-format would. */
const char *with_own_sections(const char *text);
