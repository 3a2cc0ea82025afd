/* One thread opens and closes the library that is the operand, while the first forks. Each child's
 * first call must work or give a status; and the parent's must work. */
#include "threads.h"

#include <link.h>

#include "cuda_dyn.h"

static const char *other_library;
static int finished;

static void call_in_child(void) {
    int version = 0;
    alarm(20);
    if (cudaRuntimeGetVersion(&version) != cudaSuccess)
        EXPECT(strstr(cuda_dyn_load_error(CUDA_DYN_CUDART), "fork during loading") != NULL);
    _exit(0);
}

static void open_or_fork(int number) {
    while (number == 0 && !__atomic_load_n(&finished, __ATOMIC_SEQ_CST))
        close_library(open_library(other_library));
    for (int round = 0; number == 1 && round < 200; round++) {
        in_child(call_in_child);
        cuda_dyn_retry();
        EXPECT(strstr(cuda_dyn_load_error(CUDA_DYN_NVRTC), "cannot load") != NULL);
    }
    __atomic_store_n(&finished, 1, __ATOMIC_SEQ_CST);
}

/* glibc holds the lock of its list meanwhile, as it does for moments of each dlopen. */
static int stay_in_list(struct dl_phdr_info *module, size_t size, void *context) {
    (void)module, (void)size, (void)context;
    __atomic_store_n(&finished, 0, __ATOMIC_SEQ_CST);
    while (!__atomic_load_n(&finished, __ATOMIC_SEQ_CST))
        usleep(1000);
    return 1;
}

static void hold_lock_or_fork(int number) {
    if (number == 0) {
        dl_iterate_phdr(stay_in_list, NULL);
        return;
    }
    while (__atomic_load_n(&finished, __ATOMIC_SEQ_CST))
        usleep(1000);
    in_child(call_in_child);
    __atomic_store_n(&finished, 1, __ATOMIC_SEQ_CST);
}

int main(int count, char **operands) {
    EXPECT(count == 2);
    other_library = operands[1];
    race(2, open_or_fork);
    race(2, hold_lock_or_fork);
    return 0;
}
