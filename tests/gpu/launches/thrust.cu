// Thrust and CUB, whose headers launch kernels and call the runtime.
#include <cub/device/device_reduce.cuh>
#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include "check.h"

int main() {
    thrust::device_vector<int> numbers(10000), sum(1);
    thrust::sequence(numbers.begin(), numbers.end(), 10000, -1);
    thrust::sort(numbers.begin(), numbers.end());
    CHECK(numbers[0] == 1 && numbers[9999] == 10000);
    size_t size = 0;
    int *in = numbers.data().get(), *out = sum.data().get();
    OK(cub::DeviceReduce::Sum(nullptr, size, in, out, 10000));
    thrust::device_vector<char> scratch(size);
    OK(cub::DeviceReduce::Sum(scratch.data().get(), size, in, out, 10000));
    CHECK(sum[0] == 50005000);
    printf("passed\n");
}
