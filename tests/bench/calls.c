/* Times calls into a driver that does nothing. Prints the first call in microseconds, then the
 * best later one in nanoseconds. With EMPTY_DRIVER, it is that driver. */
#include <cuda.h>
#include <stdio.h>
#include <time.h>

#ifdef EMPTY_DRIVER

CUresult cuCtxGetCurrent(CUcontext *context) {
    *context = NULL;
    return CUDA_SUCCESS;
}

#else

static double time_calls(long count) {
    struct timespec start, end;
    CUcontext context;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (long i = 0; i < count; i++)
        cuCtxGetCurrent(&context);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return ((double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec)) /
           (double)count;
}

int main(int argc, char **argv) {
    (void)argv;
    double first = time_calls(1), best = time_calls(1000);
    for (int round = 0; round < 200 && argc < 2; round++) {
        double time = time_calls(200000);
        best = time < best ? time : best;
    }
    printf("%.1f %.3f\n", first / 1000, best);
    return 0;
}

#endif
