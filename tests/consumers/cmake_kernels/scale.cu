__global__ void scale(float *values, int count) {
    if (threadIdx.x < count)
        values[threadIdx.x] *= FACTOR;
}
