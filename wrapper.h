/* What `cuda-dyn generate` scans when it is given no header. */
#include <cuda.h>
#include <cuda_runtime.h>

#include <cublas_v2.h>

#include <cublasLt.h>
#include <cublasXt.h>

#include <cudnn.h>
#include <nvrtc.h>
