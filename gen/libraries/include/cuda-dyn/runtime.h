/* The runtime's functions for Windows, whose headers a toolkit for Linux lacks. Only the way of
 * passing each argument matters to a stub, so Direct3D's objects are plain pointers here. */

/* The section of older versions uses these, and NVIDIA's header undefines them as it ends. */
#define __CUDA_DEPRECATED
#define __dv(value)

extern "C" {

/* conda and pip keep their header in a package of its own. */
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);

#ifndef _WIN32
cudaError_t cudaWGLGetDevice(int *device, void *gpu);
#endif

#define EACH_DIRECT3D_HAS(D3D)                                                                     \
    cudaError_t cuda##D3D##GetDevice(int *device, void *adapter);                                  \
    cudaError_t cuda##D3D##GetDevices(unsigned *count, int *devices, unsigned capacity,            \
                                      void *direct3d, unsigned list);                              \
    cudaError_t cuda##D3D##GetDirect3DDevice(void **direct3d);                                     \
    cudaError_t cuda##D3D##SetDirect3DDevice(void *direct3d, int device);                          \
    cudaError_t cudaGraphics##D3D##RegisterResource(cudaGraphicsResource_t *registered,            \
                                                    void *resource, unsigned flags);

/* The arguments after D3D say which part of a resource is meant. */
#define OLDER_DIRECT3D_HAS(D3D, ...)                                                               \
    cudaError_t cuda##D3D##RegisterResource(void *resource, unsigned flags);                       \
    cudaError_t cuda##D3D##UnregisterResource(void *resource);                                     \
    cudaError_t cuda##D3D##MapResources(int count, void **resources);                              \
    cudaError_t cuda##D3D##UnmapResources(int count, void **resources);                            \
    cudaError_t cuda##D3D##ResourceSetMapFlags(void *resource, unsigned flags);                    \
    cudaError_t cuda##D3D##ResourceGetMappedArray(cudaArray_t *array, void *resource,              \
                                                  __VA_ARGS__);                                    \
    cudaError_t cuda##D3D##ResourceGetMappedPointer(void **pointer, void *resource, __VA_ARGS__);  \
    cudaError_t cuda##D3D##ResourceGetMappedSize(size_t *size, void *resource, __VA_ARGS__);       \
    cudaError_t cuda##D3D##ResourceGetMappedPitch(size_t *pitch, size_t *slice_pitch,              \
                                                  void *resource, __VA_ARGS__);                    \
    cudaError_t cuda##D3D##ResourceGetSurfaceDimensions(                                           \
        size_t *width, size_t *height, size_t *depth, void *resource, __VA_ARGS__);

#ifndef __CUDA_D3D9_INTEROP_H__
EACH_DIRECT3D_HAS(D3D9)
OLDER_DIRECT3D_HAS(D3D9, unsigned face, unsigned level)
cudaError_t cudaD3D9Begin(void *direct3d);
cudaError_t cudaD3D9End(void);
cudaError_t cudaD3D9RegisterVertexBuffer(void *buffer);
cudaError_t cudaD3D9UnregisterVertexBuffer(void *buffer);
cudaError_t cudaD3D9MapVertexBuffer(void **pointer, void *buffer);
cudaError_t cudaD3D9UnmapVertexBuffer(void *buffer);
#endif

#ifndef __CUDA_D3D10_INTEROP_H__
EACH_DIRECT3D_HAS(D3D10)
OLDER_DIRECT3D_HAS(D3D10, unsigned subresource)
#endif

#ifndef __CUDA_D3D11_INTEROP_H__
EACH_DIRECT3D_HAS(D3D11)
#endif

#undef EACH_DIRECT3D_HAS
#undef OLDER_DIRECT3D_HAS
}
