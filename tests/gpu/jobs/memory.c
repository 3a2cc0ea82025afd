/* Device memory through the runtime, and a real lack of it. */
#include "device.h"

JOB(cudart) {
    float values[1000];
    fill(values, COUNT(values), 4);
    void *copy = upload(NULL, sizeof values);
    cudaMemcpy_checked(copy, upload(values, sizeof values), sizeof values,
                       cudaMemcpyDeviceToDevice);
    expect_on_device(copy, values, COUNT(values), 0);
}

static char reported[256];

static void remember(const cuda_dyn_error *error) {
    snprintf(reported, sizeof reported, "%s", error->message);
}

JOB(out_of_memory) {
    size_t available = 0, total = 0;
    CUdeviceptr device;
    void *pointer;
    start_driver();
    cuMemGetInfo_checked(&available, &total);
    cuda_dyn_error_handler previous = cuda_dyn_set_error_handler(remember);
    EXPECT(cudaMalloc_checked(&pointer, 2 * total) == cudaErrorMemoryAllocation);
    EXPECT(strstr(reported, "failed: cudaErrorMemoryAllocation (2): out of memory"));
    EXPECT(cuMemAlloc_checked(&device, 2 * total) == CUDA_ERROR_OUT_OF_MEMORY);
    cuda_dyn_set_error_handler(previous);
    const char *place = strstr(reported, "memory.c:");
    EXPECT(place && strstr(place, ": cuMemAlloc(&device, 2 * total) failed: "
                                  "CUDA_ERROR_OUT_OF_MEMORY (2): out of memory"));
    puts(place);
}
