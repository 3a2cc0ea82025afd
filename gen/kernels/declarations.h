/* Prints the part of NAME.h that gives the launchers their types. The shared headers come first,
 * each with its checks. Then every type is restated under a guard, which a shared header that was
 * found has already set; so the output also builds where those headers are missing. */
#pragma once

#include "kernels/names.h"

/* The output folder must exist, since headers are included by their path from there. */
const char *declarations_text(const KernelSet *set, const Settings *settings);

/* Gives the program back the macros that the declarations have put aside. */
const char *declarations_end_text(const KernelSet *set);
