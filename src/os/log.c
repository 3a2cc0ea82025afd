/* The log that CUDA_DYN_LOG switches on. */
#include "os/os.h"

CUDA_DYN_PRIVATE void cuda_dyn_log(const char *what, const char *outcome) {
    char *setting = cuda_dyn_os_getenv("CUDA_DYN_LOG");
    if (setting && *setting != '0')
        fprintf(stderr, "cuda-dyn: %.*s: %s\n", CUDA_DYN_LONGEST_SHOWN, what, outcome);
    free(setting);
}
