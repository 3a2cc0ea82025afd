/* With -DDRIVER a driver that, like the real one, cannot be started after its destructors.
 * Otherwise a program that calls it from an early atexit handler. An operand starts it in main. */
#include <stdio.h>
#include <stdlib.h>

int cuInit(unsigned flags);
int cuDeviceGetCount(int *count);
int cudaFree(void *pointer);

#ifdef DRIVER

enum { NOT_INITIALIZED = 3, DEINITIALIZED = 4 };
static int started, destroyed;

static void destroy(void) {
    destroyed = 1;
}

__attribute__((constructor)) static void construct(void) {
    atexit(destroy);
}

int cuInit(unsigned flags) {
    (void)flags;
    if (destroyed && !started)
        abort();
    started = 1;
    return destroyed ? DEINITIALIZED : 0;
}

int cuDeviceGetCount(int *count) {
    *count = 1;
    return started ? 0 : NOT_INITIALIZED;
}

#else

static void use(void) {
    int status = cuInit(0);
    printf("%d %d\n", status, cudaFree(NULL));
}

int main(int count, char **operands) {
    atexit(use);
    if (operands[1])
        cuInit(0);
    cuDeviceGetCount(&count);
    return 0;
}

#endif
