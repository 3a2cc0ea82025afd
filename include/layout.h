/* What restated declarations need, spelled for each compiler and language. */
#ifndef CUDA_DYN_LAYOUT_H
#define CUDA_DYN_LAYOUT_H

#if defined(_MSC_VER) && !defined(__GNUC__)
#define CUDA_DYN_ALIGN_(bytes) __declspec(align(bytes))
#define CUDA_DYN_PACKED_
#define CUDA_DYN_BEGIN_PACKED_ __pragma(pack(push, 1))
#define CUDA_DYN_END_PACKED_ __pragma(pack(pop))
#define CUDA_DYN_MAYBE_UNUSED_
#define CUDA_DYN_ATTRIBUTE_(...)
#define CUDA_DYN_PER_THREAD_ __declspec(thread)
#define CUDA_DYN_NEVER_RETURNS_ __declspec(noreturn)
#define CUDA_DYN_ANONYMOUS_ __pragma(warning(suppress : 4201))
#else
#define CUDA_DYN_ALIGN_(bytes) __attribute__((aligned(bytes)))
#define CUDA_DYN_PACKED_ __attribute__((packed))
#define CUDA_DYN_BEGIN_PACKED_
#define CUDA_DYN_END_PACKED_
#define CUDA_DYN_MAYBE_UNUSED_ __attribute__((unused))
#define CUDA_DYN_ATTRIBUTE_(...) __attribute__((__VA_ARGS__))
#define CUDA_DYN_PER_THREAD_ __thread
#define CUDA_DYN_NEVER_RETURNS_ __attribute__((noreturn))
#define CUDA_DYN_ANONYMOUS_ __extension__
#endif

/* Unlike warn_unused_result, it lets a cast to void pass. */
#if (defined(__cplusplus) && __cplusplus >= 201703L) ||                                            \
    (defined(__STDC_VERSION__) && __STDC_VERSION__ > 201710L)
#define CUDA_DYN_NODISCARD_ [[nodiscard]]
#else
#define CUDA_DYN_NODISCARD_
#endif

/* An alignment that is a multiple of sizeof(long), which is 4 on Windows. */
#ifdef __LP64__
#define CUDA_DYN_ALIGN_LONGS_(wide, narrow) CUDA_DYN_ALIGN_(wide)
#else
#define CUDA_DYN_ALIGN_LONGS_(wide, narrow) CUDA_DYN_ALIGN_(narrow)
#endif

/* An enum that is not as wide as an int. GCC's C could not name its type before version 13. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__cplusplus)
#define CUDA_DYN_MODE_(width) __attribute__((mode(width)))
#define CUDA_DYN_FIXED_(type)
#else
#define CUDA_DYN_MODE_(width)
#define CUDA_DYN_FIXED_(type) : type
#endif

/* With a fixed type, an enum can hold any value that a newer library returns. */
#ifdef __cplusplus
#define CUDA_DYN_BASE_(type) : type
#define CUDA_DYN_DEFAULT_(...) = __VA_ARGS__
#define CUDA_DYN_KEYWORD_(field) field##_
#else
#define CUDA_DYN_BASE_(type)
#define CUDA_DYN_DEFAULT_(...)
#define CUDA_DYN_KEYWORD_(field) field
#endif

#endif
