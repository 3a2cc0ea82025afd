/* Prints a kernel set as NAME.h, with a launcher for each kernel, and NAME.c, with the compiled
 * code and the runtime of src/kernels/. A launcher knows its kernel by number. */
#pragma once

#include "kernels/names.h"

void launchers_add(GPtrArray *outputs, const Settings *settings, const KernelSet *set);

/* Fails if NAME.h or NAME.c is there already and is someone's own work. */
void launchers_check_place(const Settings *settings);
