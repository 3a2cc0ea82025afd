/* Threads race their first calls. The operand is the number of rounds, each in a fresh process. */
#include "threads.h"

#include "cuda_dyn.h"

static CUresult two_devices(int *count) {
    *count = 2;
    return CUDA_SUCCESS;
}

static void call(int which) {
    int value = 0, minor = 0;
    switch (which) {
    case 0:
        EXPECT(cuDriverGetVersion(&value) == CUDA_SUCCESS && value == 11010);
        break;
    case 1:
        EXPECT(cudaRuntimeGetVersion(&value) == cudaSuccess && value == 77000);
        break;
    case 2:
        EXPECT(cublasGetProperty(MAJOR_VERSION, &value) == CUBLAS_STATUS_SUCCESS && value == 77);
        break;
    case 3:
        EXPECT(cublasLtGetVersion() == 77);
        break;
    case 4:
        EXPECT(fix_halve(3) == 1.5F && fix_absent() == FIX_NO_FUNCTION);
        break;
    default:
        EXPECT(nvrtcVersion(&value, &minor) == NVRTC_ERROR_INTERNAL_ERROR);
        EXPECT(strstr(cuda_dyn_load_error(CUDA_DYN_NVRTC), "cannot load NVRTC") != NULL);
    }
}

void make_first_calls(int number) {
    enum { KINDS = 6 };
    int count = 0;
    for (int i = 0; i < KINDS; i++)
        call((number + i) % KINDS);
    if (number % 32 == 0) {
        cuda_dyn_retry();
        CUDA_DYN_OVERRIDE(cuDeviceGetCount, two_devices);
        EXPECT(cuDeviceGetCount(&count) == CUDA_SUCCESS && count == 2);
    }
}

static void play_round(void) {
    race(MOST_THREADS, make_first_calls);
}

int main(int count, char **operands) {
    EXPECT(count == 2);
#ifdef _WIN32
    (void)operands;
    play_round();
#else
    for (long rounds = strtol(operands[1], NULL, 10); rounds > 0; rounds--)
        in_child(play_round);
#endif
    return 0;
}
