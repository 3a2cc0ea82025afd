// The kernels of the example. `cuda-dyn kernels` gives each a launcher for main.c.

__global__ void saxpy(int n, float a, const float *x, float *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

struct Range {
    float low, high;
};

__global__ void clamp(int n, Range range, float *values) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] = fminf(fmaxf(values[i], range.low), range.high);
}

namespace reduce {

template <typename T, int Threads> __global__ void sum(int n, const T *values, double *total) {
    __shared__ double partial[Threads];
    int i = blockIdx.x * Threads + threadIdx.x;
    partial[threadIdx.x] = i < n ? values[i] : 0;
    for (int half = Threads / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        atomicAdd(total, partial[0]);
}

// In C this is reduce_sum_float_256_launch.
template __global__ void sum<float, 256>(int, const float *, double *);

} // namespace reduce
