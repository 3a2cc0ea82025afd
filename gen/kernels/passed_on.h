/* Options reach nvcc without being ours: after --, in NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS, and
 * in options files. They are passed on as they are, but a few matter here too. The cache must know
 * where headers are sought, and libclang must read them with the same macros. */
#pragma once

#include "kernels/kernels.h"

/* Fills the fields of the settings that follow from all of nvcc's options. */
void passed_on_read(Settings *settings);
