/* The libraries of the pair that most runtime tests share. */
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <cudnn.h>
#include <nvrtc.h>
#ifdef WITH_TOOLS
#include <cupti.h>
#include <nvml.h>
#endif

#include <fix.h>
