/* Eight threads make the first call of cuBLAS at once, in each of twenty processes. */
#include "threads.h"

#include "cuda_dyn.h"

static void call(int number) {
    int value = number;
    EXPECT(cublasGetProperty(MAJOR_VERSION, &value) == CUBLAS_STATUS_SUCCESS && value == 77);
}

static void race_to_call(void) {
    race(8, call);
}

int main(void) {
    for (int round = 0; round < 20; round++)
        in_child(race_to_call);
    return 0;
}
