/* The runtime's entry points that the fake defines and the stand-in for nvcc's object calls. */
#pragma once

#include "../runtime/support.h"

typedef struct {
    unsigned x, y, z;
} size3;

enum { NOT_REGISTERED = 98, NO_FUNCTION = 302, NO_LIBRARY = 303, FIRST_VALUE = 7 };

#ifndef API
#define API
#endif

/* NOLINTBEGIN(bugprone-reserved-identifier) */
API void **__cudaRegisterFatBinary(void *code);
API void __cudaRegisterFatBinaryEnd(void **handle);
API void __cudaUnregisterFatBinary(void **handle);
API void __cudaRegisterFunction(void **handle, const void *host, const char *device,
                                const char *name, int limit, void *thread, void *block,
                                void *block_size, void *grid_size, int *warp_size);
API void __cudaRegisterVar(void **handle, void *host, const char *device, const char *name,
                           int is_extern, size_t size, int is_constant, int is_global);
API void __cudaRegisterManagedVar(void **handle, void **host, const char *device, const char *name,
                                  int is_extern, size_t size, int is_constant, int is_global);
API char __cudaInitModule(void **handle);
API unsigned __cudaPushCallConfiguration(size3 grid, size3 block, size_t shared, void *stream);
API int __cudaPopCallConfiguration(size3 *grid, size3 *block, size_t *shared, void **stream);
API int __cudaGetKernel(const void **kernel, const void *host);
API int __cudaLaunchKernel(const void *kernel, size3 grid, size3 block, void **arguments,
                           size_t shared, void *stream);
/* NOLINTEND(bugprone-reserved-identifier) */
