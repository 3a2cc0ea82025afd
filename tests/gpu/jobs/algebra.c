/* Dense and sparse linear algebra. */
#include "device.h"

static const float one = 1, zero = 0;

JOB(cublas) {
    const Product *p = make_product();
    cublasHandle_t handle;
    cublasCreate_checked(&handle);
    cublasSgemm_checked(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, N, K, &one, p->device_a, M,
                        p->device_b, K, &zero, p->device_c, M);
    expect_on_device(p->device_c, p->c, M * N, 0);
    cublasDestroy_checked(handle);
}

/* The Init functions are inline, so a standalone header has to restate their bodies. */
JOB(cublaslt) {
    const Product *p = make_product();
    cublasLtHandle_t handle;
    cublasLtMatmulDescOpaque_t operation;
    cublasLtMatrixLayoutOpaque_t a, b, c;
    cublasLtCreate_checked(&handle);
    CUDA_DYN_CHECK_CUBLASLT(cublasLtMatmulDescInit(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    CUDA_DYN_CHECK_CUBLASLT(cublasLtMatrixLayoutInit(&a, CUDA_R_32F, M, K, M));
    CUDA_DYN_CHECK_CUBLASLT(cublasLtMatrixLayoutInit(&b, CUDA_R_32F, K, N, K));
    CUDA_DYN_CHECK_CUBLASLT(cublasLtMatrixLayoutInit(&c, CUDA_R_32F, M, N, M));
    cublasLtMatmul_checked(handle, &operation, &one, p->device_a, &a, p->device_b, &b, &zero,
                           p->device_c, &c, p->device_c, &c, NULL, NULL, 0, NULL);
    expect_on_device(p->device_c, p->c, M * N, 0);
    cublasLtDestroy_checked(handle);
}

/* Both remaining jobs use this: matrix * x = y. The matrix is column-major. */
static const float matrix[] = {4, 0, 1, 2, 5, 0, 0, 3, 6}, x[] = {1, 2, 3}, y[] = {8, 19, 19};

#ifdef CUDA_DYN_CUSOLVER
JOB(cusolver) {
    float *factors = upload(matrix, sizeof matrix), *solution = upload(y, sizeof y);
    int *pivots = upload(NULL, 3 * sizeof *pivots), *info = upload(NULL, sizeof *info), size = 0;
    cusolverDnHandle_t handle;
    cusolverDnCreate_checked(&handle);
    cusolverDnSgetrf_bufferSize_checked(handle, 3, 3, factors, 3, &size);
    float *workspace = upload(NULL, size * sizeof *workspace);
    cusolverDnSgetrf_checked(handle, 3, 3, factors, 3, workspace, pivots, info);
    cusolverDnSgetrs_checked(handle, CUBLAS_OP_N, 3, 1, factors, 3, pivots, solution, 3, info);
    expect_on_device(solution, x, 3, 1e-5F);
    cusolverDnDestroy_checked(handle);
}
#endif

#ifdef CUDA_DYN_CUSPARSE
JOB(cusparse) {
    int starts[4] = {0}, columns[9], used = 0;
    float values[9];
    for (int row = 0; row < 3; starts[++row] = used)
        for (int column = 0; column < 3; column++) {
            columns[used] = column;
            values[used] = matrix[column * 3 + row];
            used += values[used] != 0;
        }
    void *result = upload(NULL, sizeof y);
    cusparseHandle_t handle;
    cusparseSpMatDescr_t sparse;
    cusparseDnVecDescr_t in, out;
    size_t size = 0;
    cusparseCreate_checked(&handle);
    cusparseCreateCsr_checked(&sparse, 3, 3, used, upload(starts, sizeof starts),
                              upload(columns, sizeof columns), upload(values, sizeof values),
                              CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                              CUDA_R_32F);
    cusparseCreateDnVec_checked(&in, 3, upload(x, sizeof x), CUDA_R_32F);
    cusparseCreateDnVec_checked(&out, 3, result, CUDA_R_32F);
    cusparseSpMV_bufferSize_checked(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, sparse, in,
                                    &zero, out, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, &size);
    cusparseSpMV_checked(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, sparse, in, &zero, out,
                         CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, upload(NULL, size + 1));
    expect_on_device(result, y, 3, 0);
    cusparseDestroy_checked(handle);
}
#endif
