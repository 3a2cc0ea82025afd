/* One call into each of MORE_LIBRARIES, from a program that knows nothing of cuda-dyn. */
#define DISABLE_CUSOLVERMG_DEPRECATED
#include <cufftw.h>
#include <cufile.h>
#include <cusolverMg.h>
#include <cutensor.h>
#include <ffnvcodec/nvEncodeAPI.h>
#include <nppi_geometry_transforms.h>
#include <nvFatbin.h>
#include <nvjpeg.h>
#include <nvvm.h>

int main(void) {
    double bound[2][2];
    int major = 0, minor = 0;
    unsigned first = 0, second = 0;
    cudaLibMgGrid_t grid;
    printf("npp %d\n", nppiGetRotateBound((NppiRect){0, 0, 4, 2}, bound, 0, 1, 2));
    printf("cusolvermg %d\n",
           cusolverMgCreateDeviceGrid(&grid, 1, 1, &major, CUDALIBMG_GRID_MAPPING_COL_MAJOR));
    printf("nvjpeg %d\n", nvjpegGetProperty(MAJOR_VERSION, &major));
    printf("cufile %d\n", cuFileGetVersion(&major).err);
    printf("nvvm %d\n", nvvmVersion(&major, &minor));
    printf("nvfatbin %d\n", nvFatbinVersion(&first, &second));
    printf("cutensor %d\n", cutensorGetVersion() != CUTENSOR_VERSION);
    printf("nvenc %d\n", NvEncodeAPIGetMaxSupportedVersion(&first));
    fftw_set_timelimit(1);
    return 0;
}
