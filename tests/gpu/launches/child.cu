// See parent.cu.
__managed__ int total = 1;

__device__ int twice(int value) {
    return 2 * value;
}

__global__ void child(int value) {
    atomicAdd(&total, value);
}
