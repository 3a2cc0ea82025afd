// A kernel for each kind of parameter. Each stores a number that depends on all of its arguments.
#include <cuda_fp16.h>
#include <stdint.h>

#include "shared.h"

typedef double Result;

extern "C" __global__ void scalars(Result *__restrict__ out, bool b, char c, short s, long l,
                                   size_t z, uint8_t u, float f, const double d) {
    *out = b + c + s + l + (double)z + u + f + d;
}

struct Params {
    char tag;
    alignas(16) float weights[3];
    struct {
        short a, b;
    } pair;
    union {
        int whole;
        float part;
    };
    unsigned low : 3, high : 7;
    const Params *next;
    __device__ float last() const {
        return weights[2];
    }
};

#pragma pack(push, 1)
struct Packed {
    char c;
    double d;
};
#pragma pack(pop)

__global__ void structs(Result *out, Packed packed, Params params, Box box) {
    *out = packed.c + packed.d + params.tag + params.last() + params.pair.b + params.whole +
           params.high + box.to.y + (int)box.corner;
}

__global__ void vendor(Result *out, float4 v, __half h, const __half *unused, const float4 *more) {
    *out = v.w + __half2float(h);
}

namespace outer::inner {
enum class Mode : char { Add, Negate };
template <typename T, int N> struct Array { T items[N]; };
template <typename T, int N, bool Twice> __global__ void last(Result *out, Array<T, N> a, Mode m) {
    *out = a.items[N - 1] * (Twice ? 2 : 1) * (m == Mode::Negate ? -1 : 1);
}
template __global__ void last<short, 3, true>(Result *, Array<short, 3>, Mode);
__global__ void put(Result *out, Array<int, 1> value) {
    *out = value.items[0];
}
__global__ void put(Result *out, float value) {
    *out = -value;
}
__constant__ int table[4];
} // namespace outer::inner

template <typename... T> __global__ void total(Result *out, T... terms) {
    *out = (terms + ...);
}
template __global__ void total(Result *, int, float);

namespace {
__global__ void unnamed(Result out[1], int restrict, int) {
    out[0] = restrict;
}
} // namespace

struct Base {
    int first;
};
struct Derived : Base {
    int second;
};
__global__ void derived(Result *out, Derived value) {
    *out = value.first - value.second;
}

static __device__ int counter = 100;
__global__ void count() {
    atomicAdd(&counter, outer::inner::table[3] + 1);
}
__global__ void twin(Result *out) {
    *out = 1;
}
