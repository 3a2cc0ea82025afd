/* Lets NAME.h ask for the type of a field, in each compiler's words. The program's compiler reads a
 * shared header with its own macros, so only it can tell whether a field is what the kernel
 * expects. */
#ifndef CUDA_DYN_TYPE_CHECKS_H
#define CUDA_DYN_TYPE_CHECKS_H

/* An object of this type, which is never evaluated. */
#define CUDA_DYN_ANY_(type) (*(type *)0)

#if defined(__cplusplus)
extern "C++" {
#include <type_traits>
}
#define CUDA_DYN_IS_(object, expected)                                                             \
    (std::is_same<std::decay<decltype(object)>::type, expected>::value)
#elif defined(__GNUC__)
#define CUDA_DYN_IS_(object, expected) __builtin_types_compatible_p(__typeof__(object), expected)
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
#define CUDA_DYN_IS_(object, expected) _Generic(object, expected : 1, default : 0)
#else
#define CUDA_DYN_IS_(object, expected) (sizeof(object) == sizeof(expected))
#endif

/* For what the header names otherwise in C++. */
#ifdef __cplusplus
#define CUDA_DYN_IN_C_(condition) 1
#else
#define CUDA_DYN_IN_C_(condition) (condition)
#endif

#endif
