struct Step {
    int size;
};

__device__ int twice(int n);
__global__ void child(int *out);

template <typename T> __global__ void store(T *out, T value) {
    *out = value;
}
