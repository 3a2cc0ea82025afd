/* The part of api.c's program that is compiled for per-thread streams. */
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include "cuda_dyn.h"

CUresult query_per_thread(void) {
    return cuStreamQuery_checked(0);
}
