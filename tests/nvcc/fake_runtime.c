/* A CUDA runtime that prints what is registered, and stops at anything that the real one would
 * punish later: a second registration, a foreign handle, a call after its own exit handler.
 * Like the real one it takes a lock, and its time. A kernel adds its grid's width to its argument.
 *
 * -DTOO_OLD leaves out the launch functions of nvcc 13, and FAKE_NO_GPU fails managed memory. */
#define API EXPORTED
#include "entry_points.h"

#include <stdint.h>
#include <unistd.h>

enum { MOST = 4096 };

static struct binary {
    const char *code;
    int is_ended, is_live, managed_value;
    void **managed;
} binaries[MOST];
static struct {
    const void *host;
    const struct binary *binary;
} kernels[MOST];
static int binary_count, kernel_count, has_exited;
static char is_locked;
static __thread int last_error;
static __thread size3 pushed_grid;

#ifndef _WIN32
__attribute__((weak)) void during_registration(void);
#endif

static void lock(void) {
    while (__atomic_test_and_set(&is_locked, __ATOMIC_ACQUIRE))
        usleep(100);
    EXPECT(!has_exited);
}

static void unlock(void) {
    fflush(stdout);
    __atomic_clear(&is_locked, __ATOMIC_RELEASE);
}

static void on_exit_of_runtime(void) {
    has_exited = 1;
    printf("runtime ends\n");
}

__attribute__((constructor)) static void on_load(void) {
    atexit(on_exit_of_runtime);
}

static struct binary *lock_binary(void **handle) {
    struct binary *binary = (struct binary *)handle;
    lock();
    EXPECT(binary >= binaries && binary < binaries + binary_count && binary->is_live);
    return binary;
}

static const struct binary *binary_of(const void *host) {
    for (int i = 0; i < kernel_count; i++)
        if (kernels[i].host == host && kernels[i].binary->is_live)
            return kernels[i].binary;
    return NULL;
}

void **__cudaRegisterFatBinary(void *code) {
    lock();
    struct binary *binary = &binaries[binary_count++];
    *binary = (struct binary){.code = code, .is_live = 1};
    printf("register %s\n", binary->code);
    unlock();
    return (void **)binary;
}

void __cudaRegisterFatBinaryEnd(void **handle) {
    usleep(5000);
#ifndef _WIN32
    if (during_registration)
        during_registration();
#endif
    struct binary *binary = lock_binary(handle);
    binary->is_ended = 1;
    printf("end %s\n", binary->code);
    unlock();
}

void __cudaUnregisterFatBinary(void **handle) {
    if (has_exited) { /* the real one lets this pass */
        printf("late\n");
        return;
    }
    struct binary *binary = lock_binary(handle);
    binary->is_live = 0;
    printf("unregister %s\n", binary->code);
    unlock();
}

void __cudaRegisterFunction(void **handle, const void *host, const char *device, const char *name,
                            int limit, void *thread, void *block, void *block_size, void *grid_size,
                            int *warp_size) {
    const struct binary *binary = lock_binary(handle);
    EXPECT(!binary_of(host) && !thread && !block && !block_size && !grid_size);
    kernels[kernel_count].host = host;
    kernels[kernel_count++].binary = binary;
    printf("kernel %s %s %d %d\n", device, name, limit, warp_size ? *warp_size : 0);
    unlock();
}

void __cudaRegisterVar(void **handle, void *host, const char *device, const char *name,
                       int is_extern, size_t size, int is_constant, int is_global) {
    lock_binary(handle);
    EXPECT(host != NULL);
    printf("variable %s %s %d %.0f %d %d\n", device, name, is_extern, (double)size, is_constant,
           is_global);
    unlock();
}

void __cudaRegisterManagedVar(void **handle, void **host, const char *device, const char *name,
                              int is_extern, size_t size, int is_constant, int is_global) {
    lock_binary(handle)->managed = host;
    printf("managed %s %s %d %d %d %d\n", device, name, is_extern, (int)size, is_constant,
           is_global);
    unlock();
}

char __cudaInitModule(void **handle) {
    struct binary *binary = lock_binary(handle);
    int has_gpu = !getenv("FAKE_NO_GPU");
    if (has_gpu && !*binary->managed) {
        binary->managed_value = FIRST_VALUE;
        *binary->managed = &binary->managed_value;
    }
    unlock();
    return (char)has_gpu;
}

unsigned __cudaPushCallConfiguration(size3 grid, size3 block, size_t shared, void *stream) {
    (void)block, (void)shared, (void)stream;
    pushed_grid = grid;
    return 0;
}

int __cudaPopCallConfiguration(size3 *grid, size3 *block, size_t *shared, void **stream) {
    *grid = *block = pushed_grid;
    *shared = 0;
    *stream = NULL;
    return 0;
}

static int launch(const void *host, size3 grid, void **arguments) {
    lock();
    const struct binary *binary = binary_of(host);
    int is_ready = binary && binary->is_ended;
    unlock();
    if (!is_ready)
        return last_error = NOT_REGISTERED;
    **(int **)arguments[0] += (int)grid.x;
    return 0;
}

EXPORTED int cudaLaunchKernel(const void *host, size3 grid, size3 block, void **arguments,
                              size_t shared, void *stream) {
    (void)block, (void)shared, (void)stream;
    return launch(host, grid, arguments);
}

#ifndef TOO_OLD
/* A kernel's handle is not its host function. */
int __cudaGetKernel(const void **kernel, const void *host) {
    *kernel = (const void *)~(uintptr_t)host;
    return 0;
}

int __cudaLaunchKernel(const void *kernel, size3 grid, size3 block, void **arguments, size_t shared,
                       void *stream) {
    (void)block, (void)shared, (void)stream;
    return launch((const void *)~(uintptr_t)kernel, grid, arguments);
}
#endif

EXPORTED int cudaPeekAtLastError(void) {
    return last_error;
}

EXPORTED int cudaGetLastError(void) {
    int error = last_error;
    last_error = 0;
    return error;
}
