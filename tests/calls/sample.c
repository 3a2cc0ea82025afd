#include "sample.h"

#include <stdlib.h>

#ifndef NUMBER
#define NUMBER 1
#endif

int sample_number(void) {
    return NUMBER;
}

#ifdef WITH_OLD_VERSION
int old_number(void) {
    return -1;
}
__asm__(".symver old_number, sample_number@OLD");
#endif

static int two(void) {
    return 2;
}

__attribute__((used)) static int (*pick(void))(void) {
    return two;
}

int sample_picked(void) __attribute__((ifunc("pick")));

static int destroyed;

#ifdef WITH_GLOBAL /* as a C++ library's globals do */
static void destroy(void) {
    destroyed = 1;
}

__attribute__((constructor)) static void construct(void) {
    atexit(destroy);
}
#endif

int sample_use_global(void) {
    if (destroyed)
        abort();
    return 0;
}
