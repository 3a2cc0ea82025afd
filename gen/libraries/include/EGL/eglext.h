/* Stands in for the SDK's header, with only the types that CUDA's interop functions name. */
#ifndef CUDA_DYN_FURTHER
#include_next <EGL/eglext.h>
#else
typedef void *EGLImageKHR, *EGLStreamKHR, *EGLSyncKHR;
#endif
