// Device code that another file calls, which takes -rdc=true.
__device__ int twice(int n) {
    return 2 * n;
}
