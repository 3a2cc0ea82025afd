/* C++ gives a template's instance its fields only when something needs them. A pointer does not,
 * and libclang skips the kernels' bodies, which might. So we look for the instances that the
 * parameters reach and that are still without fields, and the next parse asks for their sizes. */
#pragma once

#include "kernels/scan/questions.h"

/* Their names. `functions` has the declaration of each of the scan's kernels. */
GPtrArray *instances_lacking(const KernelScan *scan, const CXCursor *functions);
