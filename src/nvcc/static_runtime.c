/* Makes the linker take NVIDIA's static runtime if the link line names it, wherever it stands.
 *
 * That archive is one object, whose definitions replace every weak stub. But a linker takes nothing
 * from an archive for a symbol that a stub defines already. So this file asks for variables that
 * only the static runtime has, in ways that do no harm without it. The long names are in every
 * release from CUDA 12.2 on, and the short one is in those before. */
#include "os/platform.h"

#if defined(__linux__) && defined(__LP64__)
/* A common symbol gives way to an archive's definition, under GNU ld. */
#define CUDA_DYN_IF_LINKED(variable) __asm__(".hidden " variable "\n.comm " variable ", 8, 8");
CUDA_DYN_IF_LINKED("libcudart_static_00c95bd0daa30e5e04ad9822277d74b5bdfbbdfa")
CUDA_DYN_IF_LINKED("__cudart1250")

/* Every linker looks for an undefined symbol, and none minds missing one that no code uses. But a
 * shared library would keep it, and then fail the link of each program that uses the library. */
#if defined(__PIE__) || !defined(__PIC__)
__asm__(".globl libcudart_static_01428bb13b63c9601ac6724e26517b2536366c8e");
#endif
#endif
