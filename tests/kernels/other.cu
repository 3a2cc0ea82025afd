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

__global__ void staged_twice(double *out, int at) {
    extern __shared__ int words[];
    __shared__ volatile int fixed[1024];
    fixed[at] = 1;
    words[at] = 2;
    *out = fixed[at] + words[at];
}

enum Flag : bool { No, Yes };
enum class Byte : unsigned char { Top = 255 };
enum class Tiny : signed char { Least = -128 };
enum Color { Red, Green, Blue, Alpha };
struct Pixel {
    Color color : 2;
    int depth : 5;
};

__global__ void enums(double *out, Flag flag, Byte byte, Tiny tiny, Pixel pixel) {
    *out = (flag == Yes ? 1000 : 0) + (int)byte + (int)tiny + 10 * pixel.color + pixel.depth;
}
