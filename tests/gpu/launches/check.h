// These programs are written as nvcc's users write them, with no mention of the loader.
#pragma once

#include <cstdio>
#include <cstdlib>

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0                                                                         \
                 : (printf("%s:%d: %s does not hold; the last error is %d\n", __FILE__, __LINE__,  \
                           #condition, cudaGetLastError()),                                        \
                    exit(1)))
#define OK(call) CHECK((call) == cudaSuccess)
#define LAUNCHED() (OK(cudaGetLastError()), OK(cudaDeviceSynchronize()))
