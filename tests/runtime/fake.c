/* Stands in for any of NVIDIA's libraries; only its file name tells which.
 *
 *   -DMAJOR=N   the CUDA version that it claims
 *   -DSTUB      it behaves as the toolkit's stub of the driver does
 *   -DLINKED    it is linked to another fake, as cuBLAS is to cuBLASLt
 *
 * These variables change it as it runs:
 *   FAKE_ANNOUNCE  its constructor prints its path
 *   FAKE_DRIVER    the version that it gives as a driver, such as 12040
 *   FAKE_GPU       its GPU's compute capability, such as 61 */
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
static const char fake_module = 0;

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

__attribute__((constructor)) static void announce(void) {
    if (getenv("FAKE_ANNOUNCE")) {
        printf("constructed %s\n", path_of_module_with(&fake_module));
        fflush(stdout);
    }
}

static int setting(const char *variable, int otherwise) {
    const char *value = getenv(variable);
    return value ? (int)strtol(value, NULL, 10) : otherwise;
}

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
    return give(version, setting("FAKE_DRIVER", 11010));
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
    return give(value,
                attribute == 75 ? setting("FAKE_GPU", 86) / 10 : setting("FAKE_GPU", 86) % 10);
}

static int nvml_users;

EXPORTED int nvmlInit_v2(void) {
    puts("NVML was started");
    nvml_users++;
    return STATUS;
}

EXPORTED int nvmlShutdown(void) {
    puts("NVML was stopped");
    nvml_users--;
    return STATUS;
}

/* The first of its two GPUs is a new one. */
EXPORTED int nvmlDeviceGetCount_v2(int *count) {
    return nvml_users ? give(count, 2) : UNKNOWN;
}

EXPORTED int nvmlDeviceGetHandleByIndex_v2(unsigned index, void **device) {
    *device = index ? &nvml_users : NULL;
    return STATUS;
}

EXPORTED int nvmlDeviceGetCudaComputeCapability(void *device, int *major, int *minor) {
    int capability = device ? setting("FAKE_GPU", 86) : 90;
    *minor = capability % 10;
    return give(major, capability / 10);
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

EXPORTED int cuptiGetVersion(int *version) {
    return give(version, MAJOR * 10000);
}

EXPORTED int nvrtcVersion(int *major, int *minor) {
    *minor = 2;
    return give(major, MAJOR);
}
