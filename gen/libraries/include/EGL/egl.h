/* Stands in for the SDK's header, with only the types that CUDA's interop functions name. */
#ifndef CUDA_DYN_FURTHER
#include_next <EGL/egl.h>
#else
#include <stdint.h>
typedef int32_t EGLint;
#endif
