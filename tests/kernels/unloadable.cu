// Its PTX is valid, but no GPU has the shared memory to assemble it.
__global__ void broken(int *out) {
    __shared__ int words[1 << 18];
    words[threadIdx.x] = *out;
    __syncthreads();
    *out = words[*out];
}
