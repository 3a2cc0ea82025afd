/* Opens each operand, all but the last globally, and calls the last one's print(). */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

#include "sample.h"

int main(int count, char **operands) {
    void *handle = NULL;
#ifdef CALLS_FIRST
    sample_number();
#endif
    for (int i = 1; i < count; i++)
        if (!(handle = dlopen(operands[i], RTLD_NOW | (i + 1 < count ? RTLD_GLOBAL : 0))))
            return puts(dlerror());
    int status = ((int (*)(void))dlsym(handle, "print"))();
#ifdef TELLS_GLOBAL
    puts(dlsym(RTLD_DEFAULT, "sample_number") ? "global" : "local");
#endif
    return status;
}
