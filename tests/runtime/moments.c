/* Calls at awkward moments: in a library's constructor, after fork, and in a destructor. */
#include "threads.h"

#include "cuda_dyn.h"

static void (*constructor_work)(void);
static int finished;

EXPORTED void while_loading(void) {
    void (*work)(void) = __atomic_exchange_n(&constructor_work, NULL, __ATOMIC_SEQ_CST);
    if (work)
        work();
}

static void call_libraries(void) {
    int value = 0;
    EXPECT(cudaRuntimeGetVersion(&value) == cudaSuccess && value == 77000);
    EXPECT(cublasGetProperty(MAJOR_VERSION, &value) == CUBLAS_STATUS_SUCCESS && value == 77);
}

static void call_and_fork(void) {
    call_libraries();
    in_child(call_libraries);
}

static void call_from_constructor(void) {
    constructor_work = call_and_fork;
    call_libraries();
    EXPECT(!constructor_work);
    in_child(call_libraries);
}

/* _exit, as exit would run the destructors of a library that is half loaded. */
static void call_in_mid_load(void) {
    int value = 0;
    if (cublasGetProperty(MAJOR_VERSION, &value) == CUBLAS_STATUS_SUCCESS)
        EXPECT(value == 77);
    else
        EXPECT(strstr(cuda_dyn_load_error(CUDA_DYN_CUBLAS), "fork during loading") != NULL);
    _exit(0);
}

static void load_or_fork(int number) {
    if (number == 0) {
        call_libraries();
        EXPECT(cuda_dyn_load(CUDA_DYN_CUDNN));
        __atomic_store_n(&finished, 1, __ATOMIC_SEQ_CST);
        return;
    }
    do
        in_child(call_in_mid_load);
    while (!__atomic_load_n(&finished, __ATOMIC_SEQ_CST));
}

static void load_another(void) {
    EXPECT(cuda_dyn_load(CUDA_DYN_CUBLASLT));
}

static void fork_while_loading(void) {
    race(2, load_or_fork);
    in_child(load_another);
}

static pid_t first_process;

__attribute__((destructor)) static void call_from_destructor(void) {
    if (getpid() != first_process)
        return;
    call_libraries();
    puts("called from the destructor");
}

int main(int count, char **operands) {
    EXPECT(count == 2);
    first_process = getpid();
    in_child(call_from_constructor);
    for (long rounds = strtol(operands[1], NULL, 10); rounds > 0; rounds--)
        in_child(fork_while_loading);
    return 0;
}
