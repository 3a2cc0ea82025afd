/* The libraries' data symbols. In cuda_dyn.h each is a macro over a function, as errno is. That
 * function is in cuda_dyn.c, and gives the symbol's address, or a stand-in if it is missing. */
#pragma once

#include "model/model.h"

const char *emit_data_macros(const Model *model);
/* A line of cuda_dyn.c's list. */
const char *emit_data_entry(const Decl *variable);
