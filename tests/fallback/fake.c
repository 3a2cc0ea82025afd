/* A driver, a runtime or cuRAND on a machine with one GPU; only its file name tells which. With
 * -DANNOUNCE it says when it is loaded. */
#include "../runtime/support.h"

#ifdef ANNOUNCE
__attribute__((constructor)) static void announce(void) {
    puts("loaded");
    fflush(stdout);
}
#endif

EXPORTED int cuInit(void) {
    return 0;
}

EXPORTED int cuDriverGetVersion(int *version) {
    *version = 13020;
    return 0;
}

EXPORTED int cudaDriverGetVersion(int *version) {
    return cuDriverGetVersion(version);
}

EXPORTED int cudaGetDeviceCount(int *count) {
    *count = 1;
    return 0;
}

EXPORTED int cudaGetLastError(void) {
    return 0;
}

EXPORTED int cudaFree(void) {
    return 0;
}
