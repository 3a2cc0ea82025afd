/* Makes the linker take NVIDIA's static runtime if the link line names it, wherever it stands.
 *
 * That archive is one object, whose definitions replace every weak stub. But a linker takes nothing
 * from an archive for a symbol that a stub defines already. So this file asks for variables that
 * only the static runtime has, in ways that do no harm without it. The long names are in every
 * release from CUDA 12.2 on, and the short one is in those before. */
#include "os/platform.h"

#if defined(__linux__) && defined(__LP64__)
/* A common symbol gives way to an archive's definition, under GNU ld. With -flto, GCC hides one in
 * assembly from the linker, and Clang has no other way to write one in C++. */
#ifdef __clang__
#define CUDA_DYN_COMMON(name, symbol) __asm__(".hidden " symbol "\n.comm " symbol ", 8, 8")
#else
#define CUDA_DYN_COMMON(name, symbol)                                                              \
    CUDA_DYN_HIDDEN CUDA_DYN_USED __attribute__((common)) void *name __asm__(symbol)
#endif
CUDA_DYN_COMMON(cuda_dyn_in_static_runtime,
                "libcudart_static_00c95bd0daa30e5e04ad9822277d74b5bdfbbdfa");
CUDA_DYN_COMMON(cuda_dyn_in_older_static_runtime, "__cudart1250");

/* Every linker looks for an undefined symbol, and none minds missing one that no code uses. But a
 * shared library would keep it, and then fail the link of each program that uses the library. */
#if defined(__PIE__) || !defined(__PIC__)
__asm__(".globl libcudart_static_01428bb13b63c9601ac6724e26517b2536366c8e");
#endif
#endif
