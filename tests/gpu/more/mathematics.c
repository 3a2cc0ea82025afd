/* A transform by cuFFTW, a factorisation by cusolverMg and a contraction by cuTENSOR. */
#define DISABLE_CUSOLVERMG_DEPRECATED
#include "../jobs/device.h"

#ifdef CUDA_DYN_CUFFTW
JOB(cufftw) {
    enum { LENGTH = 64 };
    float samples[LENGTH], expected[LENGTH / 2 + 1][2] = {{0}};
    fftwf_complex spectrum[COUNT(expected)];
    fftwf_plan plan = fftwf_plan_dft_r2c_1d(LENGTH, samples, spectrum, FFTW_ESTIMATE);
    EXPECT(plan);
    fill(samples, LENGTH, 7);
    transform_on_cpu(samples, LENGTH, expected);
    fftwf_execute(plan);
    fftwf_destroy_plan(plan);
    expect_close((const float *)spectrum, *expected, 2 * COUNT(expected), 1e-4F);
}
#endif

#ifdef CUDA_DYN_CUSOLVERMG
/* The matrix is L * L' for a known L, which replaces its lower half. */
JOB(cusolvermg) {
    static float lower[K][K], matrix[K][K]; /* by columns */
    fill(*lower, K * K, 4);
    for (int column = 0; column < K; column++)
        for (int row = 0; row <= column; row++)
            lower[column][row] = row == column ? 16 : 0;
    for (int column = 0; column < K; column++)
        for (int row = column; row < K; row++)
            for (int k = 0; k < K; k++)
                matrix[column][row] += lower[k][row] * lower[k][column];
    int devices[] = {0}, info = -1;
    int64_t work_size = 0;
    cusolverMgHandle_t handle;
    cudaLibMgGrid_t grid;
    cudaLibMgMatrixDesc_t layout;
    cusolverMgCreate_checked(&handle);
    cusolverMgDeviceSelect_checked(handle, 1, devices);
    cusolverMgCreateDeviceGrid_checked(&grid, 1, 1, devices, CUDALIBMG_GRID_MAPPING_COL_MAJOR);
    cusolverMgCreateMatrixDesc_checked(&layout, K, K, K, K, CUDA_R_32F, grid);
    void *parts[] = {upload(matrix, sizeof matrix)};
    cusolverMgPotrf_bufferSize_checked(handle, CUBLAS_FILL_MODE_LOWER, K, parts, 1, 1, layout,
                                       CUDA_R_32F, &work_size);
    void *work[] = {upload(NULL, (size_t)work_size * sizeof(float))};
    cusolverMgPotrf_checked(handle, CUBLAS_FILL_MODE_LOWER, K, parts, 1, 1, layout, CUDA_R_32F,
                            work, work_size, &info);
    cudaDeviceSynchronize_checked();
    EXPECT(info == 0);
    cudaMemcpy_checked(matrix, parts[0], sizeof matrix, cudaMemcpyDeviceToHost);
    for (int column = 0; column < K; column++)
        memset(matrix[column], 0, column * sizeof(float)); /* the upper half is scratch */
    expect_close(*matrix, *lower, K * K, 1e-3F);
}
#endif

#ifdef CUDA_DYN_CUTENSOR
static cutensorTensorDescriptor_t matrix_of(cutensorHandle_t handle, int64_t rows,
                                            int64_t columns) {
    cutensorTensorDescriptor_t tensor;
    const int64_t extents[] = {rows, columns};
    cutensorCreateTensorDescriptor_checked(handle, &tensor, 2, extents, NULL, CUTENSOR_R_32F, 128);
    return tensor;
}

JOB(cutensor) {
    const Product *p = make_product();
    const int32_t of_a[] = {'m', 'k'}, of_b[] = {'k', 'n'}, of_c[] = {'m', 'n'};
    const float one = 1, zero = 0;
    cutensorHandle_t handle;
    cutensorOperationDescriptor_t product;
    cutensorPlanPreference_t preference;
    cutensorPlan_t plan;
    cutensorCreate_checked(&handle);
    cutensorTensorDescriptor_t c = matrix_of(handle, M, N);
    cutensorCreateContraction_checked(handle, &product, matrix_of(handle, M, K), of_a,
                                      CUTENSOR_OP_IDENTITY, matrix_of(handle, K, N), of_b,
                                      CUTENSOR_OP_IDENTITY, c, of_c, CUTENSOR_OP_IDENTITY, c, of_c,
                                      CUTENSOR_COMPUTE_DESC_32F);
    cutensorCreatePlanPreference_checked(handle, &preference, CUTENSOR_ALGO_DEFAULT,
                                         CUTENSOR_JIT_MODE_NONE);
    cutensorCreatePlan_checked(handle, &plan, product, preference, 0);
    cutensorContract_checked(handle, plan, &one, p->device_a, p->device_b, &zero, p->device_c,
                             p->device_c, NULL, 0, NULL);
    expect_on_device(p->device_c, p->c, M * N, 0);
}
#endif
