/* System headers, and what compilers spell differently. */
#ifndef CUDA_DYN_PLATFORM_H
#define CUDA_DYN_PLATFORM_H

#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE
#endif
#if defined(_MSC_VER) && !defined(_CRT_SECURE_NO_WARNINGS)
#define _CRT_SECURE_NO_WARNINGS
#endif

#include <errno.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>
#endif

#if defined(_MSC_VER) && !defined(__GNUC__)
#define CUDA_DYN_MSVC
#endif

/* Nothing is exported, unless -DCUDA_DYN_SHARED asks for one copy that modules share. */
#ifdef _WIN32
#define CUDA_DYN_HIDDEN
#define CUDA_DYN_EXPORTED __declspec(dllexport)
#else
#define CUDA_DYN_HIDDEN __attribute__((visibility("hidden")))
#define CUDA_DYN_EXPORTED __attribute__((visibility("default")))
#endif
#undef CUDA_DYN_API
#ifdef CUDA_DYN_SHARED
#define CUDA_DYN_API CUDA_DYN_EXPORTED
#else
#define CUDA_DYN_API CUDA_DYN_HIDDEN
#endif

#if defined(CUDA_DYN_MSVC) && !defined(__clang__)
#define CUDA_DYN_UNUSED
#define CUDA_DYN_USED
#else
#define CUDA_DYN_UNUSED __attribute__((unused))
#define CUDA_DYN_USED __attribute__((used))
#endif

#ifdef CUDA_DYN_MSVC
#define CUDA_DYN_THREAD __declspec(thread)
#else
#define CUDA_DYN_THREAD __thread
#endif

#if defined(_WIN32) || defined(CUDA_DYN_MSVC)
#define CUDA_DYN_PRINTF(position)
#else
#define CUDA_DYN_PRINTF(position) __attribute__((format(printf, position, position + 1)))
#endif

/* A section of its own lets --gc-sections drop a part even without -ffunction-sections. */
#ifdef __ELF__
#define CUDA_DYN_SECTION(name) __attribute__((section(name)))
#else
#define CUDA_DYN_SECTION(name)
#endif
#define CUDA_DYN_OPTIONAL(part) CUDA_DYN_SECTION(".text.cuda_dyn_" #part)

#ifdef CUDA_DYN_FOLDED
#define CUDA_DYN_PRIVATE static CUDA_DYN_UNUSED
#else
#define CUDA_DYN_PRIVATE
#endif

/* For each function that calls into a library. Clang's checks of indirect calls know no target in
 * another module, and would see void * where it has its own pointer types. */
#ifdef __clang__
#define CUDA_DYN_UNCHECKED __attribute__((no_sanitize("function", "cfi-icall")))
#else
#define CUDA_DYN_UNCHECKED
#endif

/* ISO C converts between data and code pointers only through an integer. */
#define CUDA_DYN_AS(type, pointer) ((type)(uintptr_t)(pointer))

/* Atomic pointers. Stubs need only an acquire; the rest is sequentially consistent. */
#ifdef CUDA_DYN_MSVC
static __forceinline void *cuda_dyn_acquire(void **place) {
    void *value = *(void *volatile *)place;
#ifdef _M_X64
    _ReadWriteBarrier();
#else
    MemoryBarrier();
#endif
    return value;
}
#define CUDA_DYN_ACQUIRE(place) cuda_dyn_acquire(place)
#define CUDA_DYN_GET(place) InterlockedCompareExchangePointer(place, NULL, NULL)
#define CUDA_DYN_SET(place, value) InterlockedExchangePointer(place, value)
#define CUDA_DYN_REPLACE(place, old, value)                                                        \
    (InterlockedCompareExchangePointer(place, value, old) == (old))
#else
#define CUDA_DYN_ACQUIRE(place) __atomic_load_n(place, __ATOMIC_ACQUIRE)
#define CUDA_DYN_GET(place) __atomic_load_n(place, __ATOMIC_SEQ_CST)
#define CUDA_DYN_SET(place, value) __atomic_exchange_n(place, (void *)(value), __ATOMIC_SEQ_CST)
#define CUDA_DYN_REPLACE(place, old, value)                                                        \
    __sync_bool_compare_and_swap(place, (void *)(old), (void *)(value))
#endif

#endif
