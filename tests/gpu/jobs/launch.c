/* Kernels compiled at run time, and launched by the driver API. */
#include "../../real/compile.h"
#include "device.h"

/* The driver compiles the PTX. */
JOB(cuda) {
    launch_square(compile_square("compute", start_driver()));
}

JOB(nvrtc) {
    launch_square(compile_square("sm", start_driver()));
}

#ifdef CUDA_DYN_NVJITLINK
JOB(nvjitlink) {
    int architecture = start_driver();
    char *ptx = compile_square("compute", architecture);
    launch_square(link_ptx(ptx, architecture));
    free(ptx);
}
#endif
