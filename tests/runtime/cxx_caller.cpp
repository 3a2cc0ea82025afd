// A C++ caller: overloads, exceptions through a first call, and a static destructor.
#include "cuda_dyn.h"

#include <cstdio>

static cudaError_t no_memory(void **, size_t) {
    return cudaErrorMemoryAllocation;
}

static struct Last {
    ~Last() {
        std::printf("%g\n", static_cast<double>(fix_halve(3)));
    }
} last;

int main() {
    void *memory = nullptr;
    CUDA_DYN_OVERRIDE(cudaMalloc, no_memory);
    if (!CUDA_DYN_HAS(cudaMalloc) || cudaMalloc(&memory, 4) != cudaErrorMemoryAllocation)
        return 1;
    CUDA_DYN_OVERRIDE(cudaMalloc, nullptr);
    if (CUDA_DYN_REAL(cudaMalloc) || fix_swap({1, 2}).x != 2)
        return 2;
    try {
        fix_call_back_checked([] { throw 7; });
    } catch (int thrown) {
        return thrown == 7 ? 0 : 3;
    }
    return 4;
}
