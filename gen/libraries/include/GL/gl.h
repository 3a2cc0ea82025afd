/* Stands in for the SDK's header, with only the types that CUDA's interop functions name. */
#ifndef CUDA_DYN_FURTHER
#include_next <GL/gl.h>
#else
typedef unsigned int GLenum, GLuint;
#ifndef GL_VERSION /* On Arm, cuda_gl_interop.h includes no header, and asks for this. */
#define GL_VERSION
#endif
#endif
