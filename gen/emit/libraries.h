/* The part of cuda_dyn.c that is about libraries: each one's info and state. */
#ifndef EMIT_LIBRARIES_H
#define EMIT_LIBRARIES_H

#include "model/model.h"

const char *emit_libraries(const Model *model);

#endif
