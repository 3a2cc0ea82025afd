/* A driver with two GPUs, whose architectures are the variables FIRST and SECOND. */
#include <stdio.h>
#include <stdlib.h>

enum { MAJOR_ATTRIBUTE = 75 };

int cuInit(unsigned flags) {
    return (int)flags;
}

int cuDriverGetVersion(int *version) {
    *version = 13000;
    return 0;
}

int cuDeviceGetCount(int *count) {
    *count = 2;
    return 0;
}

int cuDeviceGet(int *device, int ordinal) {
    *device = ordinal;
    return 0;
}

int cuDeviceGetName(char *name, int size, int device) {
    snprintf(name, (size_t)size, "GPU %d", device);
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    const char *given = getenv(device ? "SECOND" : "FIRST");
    int architecture = given ? (int)strtol(given, NULL, 10) : 0;
    *value = attribute == MAJOR_ATTRIBUTE ? architecture / 10 : architecture % 10;
    return 0;
}

int cuDeviceTotalMem_v2(size_t *bytes, int device) {
    *bytes = (size_t)device + 1;
    return 0;
}
