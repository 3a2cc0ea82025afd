/* The part of cuda_dyn.c that is about libraries: each one's info and state. */
#pragma once

#include "model/model.h"

const char *emit_libraries(const Model *model);

/* The same in pieces that compile apart: the table of all libraries, and some of their states. */
const char *emit_library_table(const Model *model);
const char *emit_states(GPtrArray *libraries);
const char *emit_state_declarations(GPtrArray *libraries);
/* What an ELF module with these libraries tells packagers and the linker, or "". */
const char *emit_notes(const Model *model, GPtrArray *libraries);
