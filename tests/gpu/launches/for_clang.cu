// For clang's CUDA mode. A clang can read only the headers of toolkits older than itself, so this
// file declares the little that it needs.
struct dim3 {
    unsigned x, y, z;
    dim3(unsigned width = 1) : x(width), y(1), z(1) {}
};
extern "C" {
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, unsigned long shared = 0,
                                     void *stream = nullptr);
int cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                     unsigned long shared, void *stream);
int cudaMemcpyFromSymbol(void *to, const void *symbol, unsigned long size, unsigned long offset,
                         int kind);
int cudaGetLastError();
int printf(const char *format, ...);
}

__attribute__((device)) int product;
__attribute__((constant)) int factor = 6;

template <int N> __attribute__((global)) void multiply(int value) {
    product = factor * value * N;
}

int main() {
    enum { DEVICE_TO_HOST = 2 };
    int result = 0;
    multiply<1><<<1, 1>>>(7);
    int launch = cudaGetLastError();
    cudaMemcpyFromSymbol(&result, &product, sizeof result, 0, DEVICE_TO_HOST);
    printf("launch %d, %s\n", launch, result == 42 ? "passed" : "no product");
}
