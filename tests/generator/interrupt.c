/* Preloaded, it sends the signal $SIGNAL as soon as a file has been renamed. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>

int rename(const char *from, const char *to) {
    int (*real)(const char *, const char *) = dlsym(RTLD_NEXT, "rename");
    int result = real(from, to);
    const char *number = getenv("SIGNAL");
    raise(number ? (int)strtol(number, NULL, 10) : SIGINT);
    return result;
}
