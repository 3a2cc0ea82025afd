/* System headers, and what compilers spell differently. */
#pragma once

#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE
#endif
#if defined(_MSC_VER) && !defined(_CRT_SECURE_NO_WARNINGS)
#define _CRT_SECURE_NO_WARNINGS
#endif

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
/* An archive's member with only stubs or data would spend a third of its time on these. */
#if !defined(CUDA_DYN_STUBS_ONLY) || defined(CUDA_DYN_TRACE)
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#endif

#ifdef _WIN32
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>
#endif

#include "os/atomics.h"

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

/* On Windows, GCC would hold formats to the rules of a C library that lacks %llu. */
#if defined(__clang__) || (defined(__GNUC__) && !defined(_WIN32))
#define CUDA_DYN_PRINTF(position) __attribute__((format(printf, position, position + 1)))
#define CUDA_DYN_VPRINTF(position) __attribute__((format(printf, position, 0)))
#else
#define CUDA_DYN_PRINTF(position)
#define CUDA_DYN_VPRINTF(position)
#endif

/* The loader runs once and waits on the system, so it asks to be compiled for size. */
#if defined(__GNUC__) || defined(__clang__)
#define CUDA_DYN_COLD __attribute__((cold))
#else
#define CUDA_DYN_COLD
#endif

/* --gc-sections can drop a function or a table that has a section of its own. */
#ifdef __ELF__
#define CUDA_DYN_SECTION(name) __attribute__((section(name)))
#else
#define CUDA_DYN_SECTION(name)
#endif

/* What the runtime's files share is static once they are folded into one. */
#ifdef CUDA_DYN_FOLDED
#define CUDA_DYN_PRIVATE static CUDA_DYN_UNUSED CUDA_DYN_COLD
#else
#define CUDA_DYN_PRIVATE CUDA_DYN_HIDDEN CUDA_DYN_COLD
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
