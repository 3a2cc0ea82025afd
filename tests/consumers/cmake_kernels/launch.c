#include "scale.h"

#include <stdio.h>

int main(void) {
    printf("status %d\n", (int)scale_launch(cuda_dyn_launch_1d(1, 32), 0, 0));
    return 0;
}
