// Host code beside a kernel, for --emit lib.
#include <vector>

__device__ int twice(int n);
__device__ int result;

__global__ void compute(int n) {
    result = twice(n) + 1;
}

// 43 from a GPU, or 42 without one.
extern "C" int answer() {
    std::vector<int> value(1, 42);
    compute<<<1, 1>>>(21);
    cudaMemcpyFromSymbol(value.data(), result, sizeof(int));
    return value[0];
}
