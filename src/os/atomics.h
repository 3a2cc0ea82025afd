/* Atomic pointers and thread-local variables, as each compiler spells them. C99 has neither.
 * Stubs need only an acquire; the rest is sequentially consistent. */
#ifndef CUDA_DYN_ATOMICS_H
#define CUDA_DYN_ATOMICS_H

#if defined(_MSC_VER) && !defined(__GNUC__)
#ifndef _WINNT_ /* windows.h has them too, but is too much for a file of kernels */
#include <intrin.h>
#endif
#define CUDA_DYN_THREAD __declspec(thread)
#define CUDA_DYN_GET(place) _InterlockedCompareExchangePointer(place, NULL, NULL)
#define CUDA_DYN_SET(place, value) _InterlockedExchangePointer(place, value)
#define CUDA_DYN_REPLACE(place, old, value)                                                        \
    (_InterlockedCompareExchangePointer(place, value, old) == (old))
#ifdef _M_X64 /* where a volatile read is an acquire */
#define CUDA_DYN_ACQUIRE(place) (*(void *volatile *)(place))
#else
#define CUDA_DYN_ACQUIRE(place) CUDA_DYN_GET(place)
#endif
#else
#define CUDA_DYN_THREAD __thread
#define CUDA_DYN_GET(place) __atomic_load_n(place, __ATOMIC_SEQ_CST)
#define CUDA_DYN_SET(place, value) __atomic_exchange_n(place, (void *)(value), __ATOMIC_SEQ_CST)
#define CUDA_DYN_REPLACE(place, old, value)                                                        \
    __sync_bool_compare_and_swap(place, (void *)(old), (void *)(value))
#define CUDA_DYN_ACQUIRE(place) __atomic_load_n(place, __ATOMIC_ACQUIRE)
#endif

#endif
