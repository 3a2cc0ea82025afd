/* Transforms and random numbers. */
#include "device.h"

enum { LENGTH = 64 };

#ifdef CUDA_DYN_CUFFT
JOB(cufft) {
    float samples[LENGTH], expected[LENGTH / 2 + 1][2] = {{0}};
    fill(samples, LENGTH, 7);
    transform_on_cpu(samples, LENGTH, expected);
    cufftComplex *spectrum = upload(NULL, sizeof expected);
    cufftHandle plan;
    cufftPlan1d_checked(&plan, LENGTH, CUFFT_R2C, 1);
    cufftExecR2C_checked(plan, upload(samples, sizeof samples), spectrum);
    expect_on_device(spectrum, (const float *)expected, 2 * COUNT(expected), 1e-4F);
    cufftDestroy_checked(plan);
}
#endif

#ifdef CUDA_DYN_CURAND
static void draw(curandGenerator_t generator, float *numbers) {
    curandSetPseudoRandomGeneratorSeed_checked(generator, 1234);
    curandGenerateUniform_checked(generator, numbers, LENGTH);
    curandDestroyGenerator_checked(generator);
}

JOB(curand) {
    float expected[LENGTH], *numbers = upload(NULL, sizeof expected);
    curandGenerator_t on_cpu, on_gpu;
    curandCreateGeneratorHost_checked(&on_cpu, CURAND_RNG_PSEUDO_XORWOW);
    curandCreateGenerator_checked(&on_gpu, CURAND_RNG_PSEUDO_XORWOW);
    draw(on_cpu, expected);
    draw(on_gpu, numbers);
    expect_on_device(numbers, expected, LENGTH, 1e-6F);
}
#endif
