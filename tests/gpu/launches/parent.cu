// With child.cu and -rdc=true: device linking, and a kernel that launches another.
#include "check.h"

extern __managed__ int total;
__device__ int twice(int value);
__global__ void child(int value);

__global__ void parent() {
    child<<<1, 4>>>(twice(5));
}

int main() {
    total++;
    parent<<<1, 2>>>();
    LAUNCHED();
    CHECK(total == 2 + 2 * 4 * 10);
    printf("passed\n");
}
