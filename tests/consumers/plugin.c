/* A library that calls CUDA and knows nothing of the loader. */
#include <cuda.h>

int plugin_driver_version(void) {
    int version = 0;
    return cuDriverGetVersion(&version) == CUDA_SUCCESS ? version : -1;
}
