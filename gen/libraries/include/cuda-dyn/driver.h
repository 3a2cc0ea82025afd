/* The driver's functions for Windows, whose headers a toolkit for Linux lacks. Only the way of
 * passing each argument matters to a stub, so Direct3D's objects are plain pointers here. */

#include <vdpau/vdpau.h> /* cudaVDPAU.h, which comes next, includes none */

/* The sections of older versions use this, and NVIDIA's headers undefine it as they end. */
#define __CUDA_DEPRECATED

extern "C" {

/* conda and pip keep their header in a package of its own. */
CUresult cuProfilerStart(void);
CUresult cuProfilerStop(void);

#ifndef _WIN32
CUresult cuWGLGetDevice(CUdevice *device, void *gpu);
#endif

#define EACH_DIRECT3D_HAS(D3D)                                                                     \
    CUresult cu##D3D##GetDevice(CUdevice *device, void *adapter);                                  \
    CUresult cu##D3D##GetDevices(unsigned *count, CUdevice *devices, unsigned capacity,            \
                                 void *direct3d, unsigned list);                                   \
    CUresult cu##D3D##GetDirect3DDevice(void **direct3d);                                          \
    CUresult cu##D3D##CtxCreateOnDevice(CUcontext *context, unsigned flags, void *direct3d,        \
                                        CUdevice device);                                          \
    CUresult cuGraphics##D3D##RegisterResource(CUgraphicsResource *registered, void *resource,     \
                                               unsigned flags);                                    \
    BOTH_VERSIONS(cu##D3D##CtxCreate, CUcontext *context, CUdevice *device, unsigned flags,        \
                  void *direct3d)

/* The arguments after D3D say which part of a resource is meant. */
#define OLDER_DIRECT3D_HAS(D3D, ...)                                                               \
    CUresult cu##D3D##RegisterResource(void *resource, unsigned flags);                            \
    CUresult cu##D3D##UnregisterResource(void *resource);                                          \
    CUresult cu##D3D##MapResources(unsigned count, void **resources);                              \
    CUresult cu##D3D##UnmapResources(unsigned count, void **resources);                            \
    CUresult cu##D3D##ResourceSetMapFlags(void *resource, unsigned flags);                         \
    CUresult cu##D3D##ResourceGetMappedArray(CUarray *array, void *resource, __VA_ARGS__);         \
    BOTH_VERSIONS(cu##D3D##ResourceGetMappedPointer, void *pointer, void *resource, __VA_ARGS__)   \
    BOTH_VERSIONS(cu##D3D##ResourceGetMappedSize, void *size, void *resource, __VA_ARGS__)         \
    BOTH_VERSIONS(cu##D3D##ResourceGetMappedPitch, void *pitch, void *slice_pitch, void *resource, \
                  __VA_ARGS__)                                                                     \
    BOTH_VERSIONS(cu##D3D##ResourceGetSurfaceDimensions, void *width, void *height, void *depth,   \
                  void *resource, __VA_ARGS__)

/* The second version differs only in what its pointers lead to. */
#define BOTH_VERSIONS(name, ...) CUresult name(__VA_ARGS__), name##_v2(__VA_ARGS__);

#ifndef CUDAD3D9_H
EACH_DIRECT3D_HAS(D3D9)
OLDER_DIRECT3D_HAS(D3D9, unsigned face, unsigned level)
CUresult cuD3D9Begin(void *direct3d);
CUresult cuD3D9End(void);
CUresult cuD3D9RegisterVertexBuffer(void *buffer);
CUresult cuD3D9UnregisterVertexBuffer(void *buffer);
CUresult cuD3D9UnmapVertexBuffer(void *buffer);
BOTH_VERSIONS(cuD3D9MapVertexBuffer, void *pointer, void *size, void *buffer)
#define cuD3D9CtxCreate cuD3D9CtxCreate_v2
#define cuD3D9MapVertexBuffer cuD3D9MapVertexBuffer_v2
#define cuD3D9ResourceGetMappedPointer cuD3D9ResourceGetMappedPointer_v2
#define cuD3D9ResourceGetMappedSize cuD3D9ResourceGetMappedSize_v2
#define cuD3D9ResourceGetMappedPitch cuD3D9ResourceGetMappedPitch_v2
#define cuD3D9ResourceGetSurfaceDimensions cuD3D9ResourceGetSurfaceDimensions_v2
#endif

#ifndef CUDAD3D10_H
EACH_DIRECT3D_HAS(D3D10)
OLDER_DIRECT3D_HAS(D3D10, unsigned subresource)
#define cuD3D10CtxCreate cuD3D10CtxCreate_v2
#define cuD3D10ResourceGetMappedPointer cuD3D10ResourceGetMappedPointer_v2
#define cuD3D10ResourceGetMappedSize cuD3D10ResourceGetMappedSize_v2
#define cuD3D10ResourceGetMappedPitch cuD3D10ResourceGetMappedPitch_v2
#define cuD3D10ResourceGetSurfaceDimensions cuD3D10ResourceGetSurfaceDimensions_v2
#endif

#ifndef CUDAD3D11_H
EACH_DIRECT3D_HAS(D3D11)
#define cuD3D11CtxCreate cuD3D11CtxCreate_v2
#endif

#undef EACH_DIRECT3D_HAS
#undef OLDER_DIRECT3D_HAS
}
