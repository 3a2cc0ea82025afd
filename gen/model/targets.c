#include "model/targets.h"

#define CLANG_NAMES                                                                                \
    "__clang__ __clang_major__ __clang_minor__ __clang_patchlevel__ __clang_version__ __llvm__ "   \
    "__has_feature __has_extension __has_warning __GNUC__ __GNUC_MINOR__ __GNUC_PATCHLEVEL__"
#define GCC "__GNUC__=14 __GNUC_MINOR__=1 __GNUC_PATCHLEVEL__=0"
/* libclang drops a format attribute with a name that only GCC knows. */
#define LINUX_GCC GCC " gnu_printf=printf __gnu_printf__=printf gnu_scanf=scanf __gnu_scanf__=scanf"

const Target targets[TARGET_COUNT] = {
    {"Clang on Linux", "CUDA_DYN_ON_CLANG_", .undefines = "", .defines = ""},
    {"GCC on Linux", "CUDA_DYN_ON_GCC_", "!defined(__clang__)", .undefines = CLANG_NAMES,
     LINUX_GCC},
#ifdef __aarch64__
    {"x86-64", "CUDA_DYN_ON_X86_64_", "defined(__x86_64__)",
     .undefines = CLANG_NAMES
     " __aarch64__ __AARCH64EL__ __ARM_ARCH __ARM_ARCH_ISA_A64 __ARM_NEON __CHAR_UNSIGNED__",
     LINUX_GCC " __x86_64__=1 __x86_64=1 __amd64__=1 __amd64=1"},
#else
    {"AArch64", "CUDA_DYN_ON_AARCH64_", "defined(__aarch64__)",
     .undefines = CLANG_NAMES " __x86_64__ __x86_64 __amd64__ __amd64 __MMX__ __SSE__ __SSE2__",
     LINUX_GCC
     " __aarch64__=1 __AARCH64EL__=1 __ARM_ARCH=8 __ARM_ARCH_ISA_A64=1 __CHAR_UNSIGNED__=1"},
#endif
    /* MinGW's triple serves here too. Under MSVC's, each enum would differ by being signed. */
    {"MSVC", "CUDA_DYN_ON_MSVC_", "defined(_WIN32)", "x86_64-w64-windows-gnu",
     CLANG_NAMES
     " __has_attribute __has_builtin __MINGW32__ __MINGW64__ __x86_64__ __x86_64 __amd64__ __amd64 __MMX__ __SSE__ __SSE2__",
     "_MSC_VER=1940 _MSC_FULL_VER=194033811 _MSC_EXTENSIONS=1 _M_X64=100 _M_AMD64=100",
     .lacks_attributes = true},
    {"MinGW", "CUDA_DYN_ON_MINGW_", "defined(_WIN32) && defined(__GNUC__)",
     "x86_64-w64-windows-gnu", .undefines = CLANG_NAMES, GCC}};
