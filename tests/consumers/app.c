/* The program of each consumer project. It is C and C++ alike. */
#include "cuda_dyn.h"

#include <stdio.h>

int main(void) {
    int version = 0;
    CUresult status = cuDriverGetVersion(&version);
    printf("status %d, driver %d\n", (int)status, version);
    return 0;
}
