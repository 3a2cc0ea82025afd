// It is compiled twice, into two sets that differ in nothing but this number.
__global__ void number(int *out) {
    *out = NUMBER;
}
