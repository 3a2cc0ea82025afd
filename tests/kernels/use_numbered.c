/* One library's use of its own set of numbered.cu. USE names the function. */
#include "kernels.h"

CUresult USE(CUdeviceptr cell) {
    return number_launch(cuda_dyn_launch_1d(1, 1), (int *)cell);
}
