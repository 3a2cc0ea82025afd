/* What the loader does about kernels as it loads the CUDA runtime. A program without kernels has
 * this file too, since it may launch those of another module. */
#include "nvcc/modules.h"

static CUDA_DYN_THREAD int cuda_dyn_announcing;

/* No thread gets a function of the runtime before some thread has been through this. Those that
 * race each go through it, so none waits for another here. */
static void cuda_dyn_announce(void) {
    static void *announced;
    if (CUDA_DYN_GET(&announced))
        return;
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    if (!cuda_dyn_announcing) {
        void *shortages = cuda_dyn_shortages();
        cuda_dyn_announcing = 1;
        cuda_dyn_call_listeners();
        cuda_dyn_announcing = 0;
        if (cuda_dyn_shortages() == shortages) /* else a listener may have been missed */
            (void)CUDA_DYN_SET(&announced, &announced);
    }
    cuda_dyn_os_restore_errno(saved);
}

CUDA_DYN_PRIVATE void cuda_dyn_unannounced(void (*work)(void *), void *context) {
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    int before = cuda_dyn_announcing;
    cuda_dyn_announcing = 1;
    work(context);
    cuda_dyn_announcing = before;
    cuda_dyn_os_restore_errno(saved);
}

static const char *cuda_dyn_needs_of_kernels(void) {
    return CUDA_DYN_GET(&cuda_dyn_listener)
               ? "__cudaRegisterFatBinary\0__cudaRegisterFatBinaryEnd\0__cudaRegisterFunction\0"
                 "__cudaRegisterVar\0__cudaUnregisterFatBinary\0__cudaPushCallConfiguration\0"
                 "__cudaPopCallConfiguration\0__cudaGetKernel\0__cudaLaunchKernel\0"
               : "";
}

const struct cuda_dyn_kernel_steps cuda_dyn_runtime_kernel_steps = {cuda_dyn_needs_of_kernels,
                                                                    cuda_dyn_announce};
