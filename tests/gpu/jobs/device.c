#include "device.h"

#include <math.h>

void fill(float *values, int count, unsigned seed) {
    for (int i = 0; i < count; i++) {
        seed = seed * 1103515245 + 12345;
        values[i] = (float)((seed >> 16) % 7) - 3;
    }
}

void transform_on_cpu(const float *samples, int count, float (*spectrum)[2]) {
    for (int frequency = 0; frequency <= count / 2; frequency++)
        for (int time = 0; time < count; time++) {
            double angle = -2 * M_PI * frequency * time / count;
            spectrum[frequency][0] += (float)(samples[time] * cos(angle));
            spectrum[frequency][1] += (float)(samples[time] * sin(angle));
        }
}

void *upload(const void *host, size_t size) {
    void *device = NULL;
    cudaMalloc_checked(&device, size);
    if (host)
        cudaMemcpy_checked(device, host, size, cudaMemcpyHostToDevice);
    else
        cudaMemset_checked(device, 0, size);
    return device;
}

void expect_close(const float *actual, const float *expected, int count, float tolerance) {
    float error = 0, largest = 0;
    for (int i = 0; i < count; i++) {
        EXPECT(!isnan(actual[i]));
        error = fmaxf(error, fabsf(actual[i] - expected[i]));
        largest = fmaxf(largest, fabsf(expected[i]));
    }
    printf("%d values up to %g, largest error %g\n", count, largest, error);
    EXPECT(largest > 0 && error <= tolerance);
}

void expect_on_device(const void *device, const float *expected, int count, float tolerance) {
    float *actual = malloc(count * sizeof *actual);
    cudaMemcpy_checked(actual, device, count * sizeof *actual, cudaMemcpyDeviceToHost);
    expect_close(actual, expected, count, tolerance);
    free(actual);
}

const Product *make_product(void) {
    static Product p;
    fill(p.a, COUNT(p.a), 1);
    fill(p.b, COUNT(p.b), 2);
    for (int i = 0; i < M * N; i++) {
        p.c[i] = 0;
        for (int k = 0; k < K; k++)
            p.c[i] += p.a[k * M + i % M] * p.b[i / M * K + k];
    }
    p.device_a = upload(p.a, sizeof p.a);
    p.device_b = upload(p.b, sizeof p.b);
    p.device_c = upload(NULL, sizeof p.c);
    return &p;
}

int start_driver(void) {
    CUdevice device;
    CUcontext context;
    int major = 0, minor = 0;
    cuInit_checked(0);
    cuDeviceGet_checked(&device, 0);
    cuDevicePrimaryCtxRetain_checked(&context, device);
    cuCtxSetCurrent_checked(context);
    cuDeviceGetAttribute_checked(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    cuDeviceGetAttribute_checked(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    return major * 10 + minor;
}

void launch_square(char *code) {
    float values[256], expected[COUNT(values)], add = 0.5F;
    fill(values, COUNT(values), 3);
    for (int i = 0; i < COUNT(values); i++)
        expected[i] = values[i] * values[i] + add;
    CUmodule module;
    CUfunction square;
    CUdeviceptr device;
    void *arguments[] = {&device, &add};
    cuModuleLoadData_checked(&module, code);
    free(code);
    cuModuleGetFunction_checked(&square, module, "square");
    cuMemAlloc_checked(&device, sizeof values);
    cuMemcpyHtoD_checked(device, values, sizeof values);
    cuLaunchKernel_checked(square, 1, 1, 1, COUNT(values), 1, 1, 0, NULL, arguments, NULL);
    cuMemcpyDtoH_checked(values, device, sizeof values);
    expect_close(values, expected, COUNT(values), 0);
}
