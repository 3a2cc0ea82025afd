/* Does in C what nvcc's object does, so that it builds for every platform and sanitizer.
 *
 * -DOBJECT names it. -DNO_KERNELS leaves only the launch by address, -DEAGER launches from its
 * constructor, -DTIDY from an exit handler, and -DLATE registers its kernel after the end, as Flang
 * does. */
#include "object.h"
#include "entry_points.h"

#define QUOTE(name) #name
#define TEXT_OF(name) QUOTE(name)

int cudaGetLastError(void);
int cudaLaunchKernel(const void *kernel, size3 grid, size3 block, void **arguments, size_t shared,
                     void *stream);

static const size3 three = {3, 1, 1};

static int launch_at(const void *kernel, int *sum) {
    void *arguments[] = {&sum};
    return cudaLaunchKernel(kernel, three, three, arguments, 0, NULL);
}

#ifdef NO_KERNELS
EXPORTED const struct object OBJECT = {NULL, NULL, launch_at, NULL};
#else

static void **handle;
static int *managed_pointer;
static char kernel, odd_kernel, variable, is_managed_ready;

static int launch(int *sum) {
    size3 grid, block;
    size_t shared;
    void *stream, *arguments[] = {&sum};
    static __thread const void *found;
    static __thread int has_asked;
    if (!has_asked++)
        __cudaGetKernel(&found, &kernel);
    /* Unless this succeeds, a launch does not evaluate its arguments. */
    EXPECT(__cudaPushCallConfiguration(three, three, 0, NULL) == 0);
    if (__cudaPopCallConfiguration(&grid, &block, &shared, &stream) == 0)
        __cudaLaunchKernel(found, grid, block, arguments, shared, stream);
    return cudaGetLastError();
}

static int *managed(void) {
    if (!is_managed_ready)
        is_managed_ready = __cudaInitModule(handle);
    return managed_pointer;
}

static void unregister(void) {
    __cudaUnregisterFatBinary(handle);
}

#ifdef TIDY
static void launch_once_more(void) {
    int sum = 0, status = launch(&sum);
    printf("last status %d, sum %d\n", status, sum);
}
#endif

__attribute__((constructor)) static void register_all(void) {
    static char code[] = TEXT_OF(OBJECT), name[] = "add";
    static int warp_size = 32;
    handle = __cudaRegisterFatBinary(code);
#ifdef LATE
    __cudaRegisterFatBinaryEnd(handle);
#endif
    __cudaRegisterFunction(handle, &kernel, name, name, -1, NULL, NULL, NULL, NULL, NULL);
    __cudaRegisterVar(handle, &variable, "on_device", "table", 1, (size_t)5 << 30, 0, 1);
    __cudaRegisterFunction(handle, &odd_kernel, "one", "two", 64, NULL, NULL, NULL, NULL,
                           &warp_size);
    __cudaRegisterManagedVar(handle, (void **)&managed_pointer, "total", "total", 0, 512, 1, 0);
#ifndef LATE
    __cudaRegisterFatBinaryEnd(handle);
#endif
    atexit(unregister);
#ifdef TIDY
    atexit(launch_once_more);
#endif
#ifdef EAGER
    int sum = 0;
    EXPECT(launch(&sum) == 0 && sum == 3);
#endif
}

EXPORTED const struct object OBJECT = {&kernel, launch, launch_at, managed};
#endif
