// A module with a kernel, which is built as plugins and into host.cpp's program.
#include <chrono>

#include "check.h"
#include "module.h"

static __device__ int launches;
static __managed__ int first_value = 7;

static __global__ void add(int *sum) {
    *sum = ++launches;
}

static __global__ void nothing() {}

static int launch_at(const void *kernel) {
    int *sum;
    void *arguments[] = {&sum};
    OK(cudaMallocHost(&sum, sizeof *sum));
    if (kernel)
        OK(cudaLaunchKernel(kernel, 1, 1, arguments));
    else
        add<<<1, 1>>>(sum);
    LAUNCHED();
    int result = *sum;
    OK(cudaFreeHost(sum));
    return result;
}

static int next_managed() {
    return first_value++;
}

// Few enough that the queue never fills, so that the host's cost is what is measured.
static double time_launch() {
    enum { COUNT = 200 };
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < COUNT; i++)
        nothing<<<1, 1>>>();
    std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    LAUNCHED();
    return time.count() / COUNT;
}

extern "C" const Module *module() {
    static const Module self = {(const void *)add, launch_at, next_managed, time_launch};
    return &self;
}
