/* Writes NAME.h and NAME.c. */
#ifndef KERNELS_LAUNCHERS_H
#define KERNELS_LAUNCHERS_H

#include "kernels/build.h"

void launchers_add(GPtrArray *outputs, const Settings *settings, GPtrArray *steps,
                   GPtrArray *architectures);

/* Fails if NAME.h or NAME.c is there already and is someone's own work. */
void launchers_check_place(const Settings *settings);

#endif
