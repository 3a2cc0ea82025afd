/* The part of cuda_dyn.c that is about libraries: each one's info and state. */
#pragma once

#include "model/model.h"

const char *emit_libraries(const Model *model);
