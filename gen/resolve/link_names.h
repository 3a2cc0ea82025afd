/* A link name is what follows -l for a library: "cublasLt" for libcublasLt.so.13. */
#pragma once

#include "model/description.h"

/* On Windows a library also answers to its DLL's name without the version, such as "nvml". */
GPtrArray *link_names(const Description *about, System target);
