/* Built into one shared library for each way of calling, with LOOP as that way's name. */
#ifdef CHECKED
#include "cuda_dyn.h"
#define GET_CONTEXT cuCtxGetCurrent_checked
#else
#include <cuda.h>
#define GET_CONTEXT cuCtxGetCurrent
#endif

CUcontext LOOP(int calls) {
    CUcontext context = NULL;
    for (int i = 0; i < calls; i++)
        GET_CONTEXT(&context);
    return context;
}
