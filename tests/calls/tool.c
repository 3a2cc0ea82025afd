/* A tool for LD_PRELOAD. It is not linked to the library, and hides from child processes. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>

#ifndef ADD
#define ADD 0
#endif

__attribute__((constructor)) static void hide(void) {
    unsetenv("LD_PRELOAD");
}

int sample_number(void) {
    return ADD + ((int (*)(void))dlsym(RTLD_NEXT, "sample_number"))();
}
