// Names that types.cu has too.
#include "shared.h"

struct Params {
    double only;
};

__global__ void twin(double *out, Params params, Point point) {
    *out = params.only + point.y;
}

__global__ void staged(double *out, int last) {
    extern __shared__ int words[];
    words[last] = gridDim.z * blockDim.y;
    *out = words[last];
}
