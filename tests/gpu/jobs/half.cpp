// cublasHgemm is declared in C++ only.
#include "device.h"

#include <cmath>
#include <cstdint>

// Exact for whole numbers up to 2048. A standalone header has no arithmetic on __half.
static uint16_t to_half(float value) {
    int exponent = 0;
    int fraction = static_cast<int>(std::frexp(std::fabs(value), &exponent) * 2048) - 1024;
    return value == 0 ? 0 : (value < 0) << 15 | (exponent + 14) << 10 | fraction;
}

static float from_half(uint16_t bits) {
    int exponent = bits >> 10 & 31;
    float size = exponent ? std::ldexp(1024.0F + (bits & 1023), exponent - 25) : 0;
    return bits >> 15 ? -size : size;
}

template <int count> static const __half *upload_halves(const float (&values)[count]) {
    uint16_t halves[count];
    for (int i = 0; i < count; i++)
        halves[i] = to_half(values[i]);
    return static_cast<const __half *>(upload(halves, sizeof halves));
}

JOB(hgemm) {
    const Product *p = make_product();
    const uint16_t one = to_half(1), zero = 0;
    uint16_t halves[M * N];
    float actual[M * N];
    cublasHandle_t handle;
    cublasCreate_checked(&handle);
    cublasHgemm_checked(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, N, K,
                        reinterpret_cast<const __half *>(&one), upload_halves(p->a), M,
                        upload_halves(p->b), K, reinterpret_cast<const __half *>(&zero),
                        reinterpret_cast<__half *>(p->device_c), M);
    cudaMemcpy_checked(halves, p->device_c, sizeof halves, cudaMemcpyDeviceToHost);
    for (int i = 0; i < M * N; i++)
        actual[i] = from_half(halves[i]);
    expect_close(actual, p->c, M * N, 0);
    cublasDestroy_checked(handle);
}
