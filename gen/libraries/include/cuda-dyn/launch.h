/* The runtime's functions that a <<<...>>> launch calls. The toolkit declares them in crt/, in
 * headers that only nvcc can read, and CUDA 12.0's lack some that its runtime has. A test compares
 * these with the toolkits'. The functions that register kernels are in src/nvcc/entry_points.c. */
extern "C" {

/* Unless it gives 0, the launch is skipped. */
cudaError_t __cudaPushCallConfiguration(dim3 gridDim, dim3 blockDim, size_t sharedMem,
                                        cudaStream_t stream);
cudaError_t __cudaPopCallConfiguration(dim3 *gridDim, dim3 *blockDim, size_t *sharedMem,
                                       void *stream);
cudaError_t __cudaGetKernel(void **kernel, const void *function);
cudaError_t __cudaLaunchKernel(void *kernel, dim3 gridDim, dim3 blockDim, void **args,
                               size_t sharedMem, cudaStream_t stream);
cudaError_t __cudaLaunchKernel_ptsz(void *kernel, dim3 gridDim, dim3 blockDim, void **args,
                                    size_t sharedMem, cudaStream_t stream);

/* No header declares it, and CUDA 13's takes no notice of any argument. */
void *__cudaGetProcAddress(void *, void *, void *, void *, void *, void *);
}
