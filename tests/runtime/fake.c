/* Stands in for any of NVIDIA's libraries; only its file name tells which.
 *
 *   -DMAJOR=N   the CUDA version that it claims
 *   -DSTUB      it behaves as the toolkit's stub of the driver does
 *   -DLINKED    it is linked to another fake, as cuBLAS is to cuBLASLt */
#include "support.h"

#ifndef MAJOR
#define MAJOR 77
#endif
#ifdef STUB
enum { STATUS = 34 };
#else
enum { STATUS = 0 };
#endif
enum { OUT_OF_MEMORY = 2, UNKNOWN = 1, NOT_READY = 600 };

EXPORTED int fake_init_count;

#ifdef LINKED
int fake_need(void);
EXPORTED int fake_use_need(void) {
    return fake_need();
}
#else
EXPORTED int fake_need(void) {
    return MAJOR;
}
#endif

/* Opens a file by bare name, as cuDNN and NVRTC do. */
EXPORTED void fake_open(const char *name, void **handle) {
    *handle = open_library(name);
}

#ifndef _WIN32
/* A program that exports this function runs it while the library is being loaded. */
__attribute__((weak)) void while_loading(void);

__attribute__((constructor)) static void construct(void) {
    if (while_loading)
        while_loading();
}
#endif

static int give(int *place, int value) {
    if (STATUS == 0)
        *place = value;
    return STATUS;
}

EXPORTED int cuInit(unsigned flags) {
    (void)flags;
    __atomic_add_fetch(&fake_init_count, 1, __ATOMIC_RELAXED);
    return STATUS;
}

EXPORTED int cuDriverGetVersion(int *version) {
    return give(version, 11010);
}

EXPORTED int cuDeviceGetCount(int *count) {
    return give(count, 1);
}

EXPORTED int cuDeviceGet(int *device, int ordinal) {
    return give(device, ordinal);
}

EXPORTED int cuDeviceGetName(char *name, int size, int device) {
    snprintf(name, (size_t)size, "Fake GPU %d", device);
    return STATUS;
}

EXPORTED int cuDeviceTotalMem_v2(size_t *bytes, int device) {
    (void)device;
    *bytes = (size_t)8 << 30;
    return STATUS;
}

EXPORTED int cuDeviceGetAttribute(int *value, int attribute, int device) {
    (void)device;
    return give(value, attribute == 75 ? 8 : 6);
}

/* The first version of the function, which no header means any more. */
EXPORTED int cuMemAlloc(void) {
    abort();
}

EXPORTED int cuMemFree(void) {
    abort();
}

EXPORTED int cuMemAlloc_v2(unsigned long long *pointer, size_t size) {
    *pointer = 0xd000 + size;
    return size > 1024 ? OUT_OF_MEMORY : STATUS;
}

/* The two variants differ in their answers. */
EXPORTED int cuStreamQuery(void *stream) {
    (void)stream;
    return NOT_READY;
}

EXPORTED int cuStreamQuery_ptsz(void *stream) {
    (void)stream;
    return STATUS;
}

EXPORTED int cuGetErrorString(int status, const char **text) {
    if (STATUS != 0)
        return STATUS;
    *text = status == OUT_OF_MEMORY ? "out of memory" : NULL;
    return *text ? 0 : UNKNOWN;
}

EXPORTED int cudaRuntimeGetVersion(int *version) {
    return give(version, MAJOR * 1000);
}

/* Its parameters differ between CUDA 12 and 13. */
EXPORTED int cudaMemAdvise(void) {
    puts("cudaMemAdvise was called");
    return STATUS;
}

EXPORTED int cublasGetProperty(int property, int *value) {
    return give(value, property == 0 ? MAJOR : 1);
}

EXPORTED size_t cublasLtGetVersion(void) {
    return MAJOR;
}

EXPORTED size_t cudnnGetCudartVersion(void) {
    return (size_t)MAJOR * 1000;
}

EXPORTED int nvrtcVersion(int *major, int *minor) {
    *minor = 2;
    return give(major, MAJOR);
}
