/* Prints what a launcher costs, as a multiple of a direct cuLaunchKernel. Short rounds of the two
 * alternate, and the median of their ratios is taken, since a launch's own time drifts. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "kernels.h"

enum { ROUNDS = 601, LAUNCHES = 200 };

static __typeof__(cuLaunchKernel) *direct_launch;
static CUfunction saxpy;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static double nanoseconds_per_launch(bool direct) {
    int n = 0;
    float a = 0, *x = NULL;
    void *arguments[] = {&n, &a, &x, &x};
    cuCtxSynchronize_checked();
    double start = now();
    for (int i = 0; i < LAUNCHES; i++)
        if (direct)
            direct_launch(saxpy, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL);
        else
            saxpy_launch(cuda_dyn_launch_1d(1, 1), n, a, x, x);
    return (now() - start) / LAUNCHES;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values) {
    qsort(values, ROUNDS, sizeof *values, compare);
    return values[ROUNDS / 2];
}

int main(void) {
    CUdevice device = 0;
    CUcontext context = NULL;
    if (cuInit(0) != CUDA_SUCCESS || cuDeviceGet(&device, 0) != CUDA_SUCCESS) {
        puts("launch / cuLaunchKernel: not measured, since there is no GPU");
        return 0;
    }
    cuda_dyn_set_error_handler(cuda_dyn_exit_on_error);
    cuDevicePrimaryCtxRetain_checked(&context, device);
    cuCtxSetCurrent_checked(context);
    saxpy_function(&saxpy);
    direct_launch = CUDA_DYN_REAL(cuLaunchKernel);
    double ratios[ROUNDS], directs[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double times[2];
        times[round % 2] = nanoseconds_per_launch(round % 2);
        times[1 - round % 2] = nanoseconds_per_launch(1 - round % 2);
        directs[round] = times[true];
        ratios[round] = times[false] / times[true];
    }
    printf("launch / cuLaunchKernel: %.3fx of %.0f ns\n", median(ratios), median(directs));
    return 0;
}
