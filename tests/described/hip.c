#define __HIP_PLATFORM_AMD__ 1 /* NOLINT: HIP's own name */
#include <hip/hip_runtime_api.h>
#include <stdio.h>

int main(void) {
    int version = 0, devices = 0;
    hipError_t status = hipRuntimeGetVersion(&version);
    if (status != hipSuccess)
        return printf("no HIP: %s\n", hipGetErrorName(status)) < 0;
    hipChannelFormatDesc format = hipCreateChannelDesc(8, 16, 0, 0, hipChannelFormatKindUnsigned);
    printf("%d + %d bits, %s\n", format.x, format.y, hipGetErrorName(hipErrorOutOfMemory));
    status = hipGetDeviceCount(&devices);
    printf("version %d, %d devices, status %d\n", version, devices, (int)status);
    return 0;
}
