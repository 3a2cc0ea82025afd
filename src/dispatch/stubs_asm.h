/* The assembly stubs. Each has a section of its own, so that --gc-sections can drop it.
 *
 * A stub jumps to the address in its slot. If there is none, it takes its entry to its library's
 * door, which adds the home and goes on to cuda_dyn_first_call. That saves the argument registers
 * around cuda_dyn_bind. The stack is never touched, so any parameter list passes through. A missing
 * function returns cuda_dyn_missing's value, and 0.0. */
#ifndef CUDA_DYN_STUBS_ASM_H
#define CUDA_DYN_STUBS_ASM_H

#include "dispatch/stubs.h"

/* clang-format off */
#ifdef CUDA_DYN_SHARED
#define CUDA_DYN_ASM_HIDE ""
#else
#define CUDA_DYN_ASM_HIDE "  .hidden \\name\n"
#endif

#if defined(__CET__) && (__CET__ & 1)
#define CUDA_DYN_ASM_LANDING "  endbr64\n"
#elif defined(__ARM_FEATURE_BTI_DEFAULT)
#define CUDA_DYN_ASM_LANDING "  hint 34\n" /* bti c */
#else
#define CUDA_DYN_ASM_LANDING ""
#endif

#ifdef __x86_64__
#define CUDA_DYN_ASM_ALIGN "  .p2align 5, 0xcc\n"
#define CUDA_DYN_ASM_X86_64_JUMP \
    "  mov cuda_dyn_slots+8*\\slot(%rip), %r11\n" \
    "  lea .Lentry\\@(%rip), %r10\n" \
    "  cmp $2, %r11\n" \
    "  jbe cuda_dyn_door_\\library\n" \
    "  jmp *%r11\n"
#define CUDA_DYN_ASM_DOOR \
    "  lea cuda_dyn_home_\\library(%rip), %r11\n" \
    "  jmp cuda_dyn_first_call\n"
#endif

#define CUDA_DYN_ASM_ENTRY \
    ".Lentry\\@:\n" \
    "  .asciz \"\\name\", \"\\slot \\since \\kind\"\n"

#if defined(CUDA_DYN_MSVC) || defined(_MSC_VER) || defined(__TINYC__)
/* No assembly. */

#elif defined(__ELF__) && defined(__x86_64__) && defined(__LP64__)
#define CUDA_DYN_ASM_JUMP CUDA_DYN_ASM_X86_64_JUMP
#define CUDA_DYN_ASM_FIRST_CALL \
    "  subq $200, %rsp\n" \
    "  .cfi_adjust_cfa_offset 200\n" \
    "  .irp n,0,1,2,3,4,5,6,7\n" \
    "  movups %xmm\\n, 16*\\n(%rsp)\n" \
    "  .endr\n" \
    "  movq %rdi, 128(%rsp); movq %rsi, 136(%rsp); movq %rdx, 144(%rsp)\n" \
    "  movq %rcx, 152(%rsp); movq %r8, 160(%rsp); movq %r9, 168(%rsp)\n" \
    "  movq %rax, 176(%rsp); movq %r11, 184(%rsp); movq %r10, 192(%rsp)\n" \
    "  movq %r11, %rdi; movq %r10, %rsi\n" \
    "  call cuda_dyn_bind\n" \
    "  testq %rax, %rax\n" \
    "  jz 1f\n" \
    "  movq %rax, %r11\n" \
    "  .irp n,0,1,2,3,4,5,6,7\n" \
    "  movups 16*\\n(%rsp), %xmm\\n\n" \
    "  .endr\n" \
    "  movq 128(%rsp), %rdi; movq 136(%rsp), %rsi; movq 144(%rsp), %rdx\n" \
    "  movq 152(%rsp), %rcx; movq 160(%rsp), %r8; movq 168(%rsp), %r9\n" \
    "  movq 176(%rsp), %rax\n" \
    "  addq $200, %rsp\n" \
    "  .cfi_adjust_cfa_offset -200\n" \
    "  jmp *%r11\n" \
    "  .cfi_adjust_cfa_offset 200\n" \
    "1:movq 184(%rsp), %rdi; movq 192(%rsp), %rsi\n" \
    "  call cuda_dyn_missing\n" \
    "  xorps %xmm0, %xmm0\n" \
    "  addq $200, %rsp\n" \
    "  .cfi_adjust_cfa_offset -200\n" \
    "  ret\n"

#elif defined(__ELF__) && defined(__aarch64__) && defined(__LP64__)
/* The home and the entry travel in x9 and x10, which a linker's veneer leaves alone. */
#define CUDA_DYN_ASM_ALIGN "  .p2align 4, 0\n"
#define CUDA_DYN_ASM_JUMP \
    "  adrp x9, cuda_dyn_slots+8*\\slot\n" \
    "  add x9, x9, :lo12:cuda_dyn_slots+8*\\slot\n" \
    "  ldar x17, [x9]\n" \
    "  cmp x17, 2\n" \
    "  b.ls 1f\n" \
    "  br x17\n" \
    "1:adr x10, .Lentry\\@\n" \
    "  b cuda_dyn_door_\\library\n"
#define CUDA_DYN_ASM_DOOR \
    "  adrp x9, cuda_dyn_home_\\library\n" \
    "  add x9, x9, :lo12:cuda_dyn_home_\\library\n" \
    "  b cuda_dyn_first_call\n"
#define CUDA_DYN_ASM_FIRST_CALL \
    "  stp x29, x30, [sp, -240]!\n" \
    "  .cfi_def_cfa_offset 240\n" \
    "  .cfi_offset 29, -240\n" \
    "  .cfi_offset 30, -232\n" \
    "  mov x29, sp\n" \
    "  stp x0, x1, [sp, 16]; stp x2, x3, [sp, 32]; stp x4, x5, [sp, 48]\n" \
    "  stp x6, x7, [sp, 64]; str x8, [sp, 80]; stp x9, x10, [sp, 224]\n" \
    "  stp q0, q1, [sp, 96]; stp q2, q3, [sp, 128]; stp q4, q5, [sp, 160]; stp q6, q7, [sp, 192]\n" \
    "  mov x0, x9; mov x1, x10\n" \
    "  bl cuda_dyn_bind\n" \
    "  cbz x0, 1f\n" \
    "  mov x17, x0\n" \
    "  ldp x0, x1, [sp, 16]; ldp x2, x3, [sp, 32]; ldp x4, x5, [sp, 48]\n" \
    "  ldp x6, x7, [sp, 64]; ldr x8, [sp, 80]\n" \
    "  ldp q0, q1, [sp, 96]; ldp q2, q3, [sp, 128]; ldp q4, q5, [sp, 160]; ldp q6, q7, [sp, 192]\n" \
    "  .cfi_remember_state\n" \
    "  ldp x29, x30, [sp], 240\n" \
    "  .cfi_def_cfa_offset 0; .cfi_restore 29; .cfi_restore 30\n" \
    "  br x17\n" \
    "  .cfi_restore_state\n" \
    "1:ldp x0, x1, [sp, 224]\n" \
    "  bl cuda_dyn_missing\n" \
    "  movi d0, 0\n" \
    "  ldp x29, x30, [sp], 240\n" \
    "  .cfi_def_cfa_offset 0; .cfi_restore 29; .cfi_restore 30\n" \
    "  ret\n"

#elif defined(_WIN64) && defined(__x86_64__)
#define CUDA_DYN_ASM_JUMP CUDA_DYN_ASM_X86_64_JUMP
#define CUDA_DYN_ASM_FIRST_CALL \
    "  subq $152, %rsp\n" \
    "  .seh_stackalloc 152\n" \
    "  .seh_endprologue\n" \
    "  movups %xmm0, 32(%rsp); movups %xmm1, 48(%rsp)\n" \
    "  movups %xmm2, 64(%rsp); movups %xmm3, 80(%rsp)\n" \
    "  movq %rcx, 96(%rsp); movq %rdx, 104(%rsp); movq %r8, 112(%rsp); movq %r9, 120(%rsp)\n" \
    "  movq %r11, 128(%rsp); movq %r10, 136(%rsp)\n" \
    "  movq %r11, %rcx; movq %r10, %rdx\n" \
    "  call cuda_dyn_bind\n" \
    "  testq %rax, %rax\n" \
    "  jz 1f\n" \
    "  movups 32(%rsp), %xmm0; movups 48(%rsp), %xmm1\n" \
    "  movups 64(%rsp), %xmm2; movups 80(%rsp), %xmm3\n" \
    "  movq 96(%rsp), %rcx; movq 104(%rsp), %rdx; movq 112(%rsp), %r8; movq 120(%rsp), %r9\n" \
    "  addq $152, %rsp\n" \
    "  .byte 0x48, 0xff, 0xe0\n" /* rex.W jmp *%rax: how the unwinder knows a tail call */ \
    "1:movq 128(%rsp), %rcx; movq 136(%rsp), %rdx\n" \
    "  call cuda_dyn_missing\n" \
    "  xorps %xmm0, %xmm0\n" \
    "  addq $152, %rsp\n" \
    "  ret\n"
#endif

#if defined(_WIN32) && defined(CUDA_DYN_ASM_JUMP)
/* The statements here end in .text without telling the compiler, so it must be there too. */
static CUDA_DYN_USED void cuda_dyn_enter_text(void) {}
#endif

#if !defined(CUDA_DYN_ASM_JUMP) || defined(CUDA_DYN_PORTABLE) || defined(CUDA_DYN_TRACE)
#define CUDA_DYN_ALL_TYPED
#endif

#if defined(CUDA_DYN_ASM_JUMP) && (defined(CUDA_DYN_HAS_VARIADIC) || !defined(CUDA_DYN_ALL_TYPED))
#define CUDA_DYN_DOOR(library) __asm__("cuda_dyn_door " #library);
/* C cannot pass on a variable argument list, so these are assembly in every mode. */
#define CUDA_DYN_VARIADIC(...) __asm__("cuda_dyn_stub " #__VA_ARGS__);
#ifdef __ELF__
__asm__(
    ".macro cuda_dyn_stub library, name, slot, since, kind\n"
    "  .pushsection .text.\\name, \"ax\", %progbits\n"
    "  .weak \\name\n"
    CUDA_DYN_ASM_HIDE
    "  .type \\name, %function\n"
    "\\name:\n"
    "  .cfi_startproc\n"
    CUDA_DYN_ASM_LANDING
    CUDA_DYN_ASM_JUMP
    "  .cfi_endproc\n"
    "  .size \\name, .Lentry\\@ - \\name\n"
    CUDA_DYN_ASM_ENTRY
    CUDA_DYN_ASM_ALIGN /* aligns the section, and leaves no gap in the file to seek over */
    "  .popsection\n"
    ".endm\n"
    ".macro cuda_dyn_door library\n"
    "  .pushsection .text.cuda_dyn_door_\\library, \"ax\", %progbits\n"
    "  .p2align 2\n"
    "cuda_dyn_door_\\library:\n"
    "  .cfi_startproc\n"
    CUDA_DYN_ASM_LANDING
    CUDA_DYN_ASM_DOOR
    "  .cfi_endproc\n"
    "  .popsection\n"
    ".endm\n"
    "  .pushsection .text.cuda_dyn_first_call, \"ax\", %progbits\n"
    "  .p2align 4\n"
    "  .type cuda_dyn_first_call, %function\n"
    "cuda_dyn_first_call:\n"
    "  .cfi_startproc\n"
    CUDA_DYN_ASM_LANDING
    CUDA_DYN_ASM_FIRST_CALL
    "  .cfi_endproc\n"
    "  .size cuda_dyn_first_call, . - cuda_dyn_first_call\n"
    "  .popsection\n");
#else
__asm__(
    ".macro cuda_dyn_stub library, name, slot, since, kind\n"
    "  .section .rdata, \"dr\"\n"
    "  .p2align 3\n"
    "  .globl __imp_\\name\n"
    "__imp_\\name:\n"
    "  .quad \\name\n"
    CUDA_DYN_ASM_ENTRY
#ifdef CUDA_DYN_DIRECTIVE
    "  .section .drectve\n"
    "  .ascii \" " CUDA_DYN_DIRECTIVE "\\name\"\n"
#endif
    "  .text\n"
    CUDA_DYN_ASM_ALIGN
    "  .globl \\name\n"
    "  .def \\name; .scl 2; .type 32; .endef\n"
    "\\name:\n"
    CUDA_DYN_ASM_JUMP
    ".endm\n"
    ".macro cuda_dyn_door library\n"
    "  .text\n"
    "cuda_dyn_door_\\library:\n"
    CUDA_DYN_ASM_DOOR
    ".endm\n"
    "  .text\n"
    "  .seh_proc cuda_dyn_first_call\n"
    "cuda_dyn_first_call:\n"
    CUDA_DYN_ASM_FIRST_CALL
    "  .seh_endproc\n");
#endif
#else
#define CUDA_DYN_DOOR(library)
#define CUDA_DYN_VARIADIC(...)
#endif

#define CUDA_DYN_IN_ASSEMBLY(signature, type, shape, ...) __asm__("cuda_dyn_stub " #__VA_ARGS__);

/* Only C can give zero as a struct or a wide number, so such a function has a door of its own. */
#define CUDA_DYN_WITH_DOOR(signature, type, shape, library, name, slot, since, kind) \
    CUDA_DYN_HIDDEN CUDA_DYN_USED type cuda_dyn_door_##slot CUDA_DYN_PARAMETERS(shape); \
    CUDA_DYN_SECTION(".text.cuda_dyn_door_" #slot) \
    type cuda_dyn_door_##slot CUDA_DYN_PARAMETERS(shape) { \
        CUDA_DYN_ENTRY(#name, #slot " " #since " " #kind); \
        return CUDA_DYN_VIA_CALLER(shape, cuda_dyn_home_##library); \
    } \
    __asm__("cuda_dyn_stub " #slot ", " #name ", " #slot ", " #since ", " #kind);

#ifdef CUDA_DYN_ASM_JUMP
#define CUDA_DYN_UNPROTOTYPED CUDA_DYN_IN_ASSEMBLY
#else
#define CUDA_DYN_UNPROTOTYPED CUDA_DYN_TYPED
#endif

#ifdef CUDA_DYN_ALL_TYPED
#define CUDA_DYN_FUNCTION CUDA_DYN_TYPED
#define CUDA_DYN_WIDE CUDA_DYN_TYPED
#else
#define CUDA_DYN_FUNCTION CUDA_DYN_IN_ASSEMBLY
#define CUDA_DYN_WIDE CUDA_DYN_WITH_DOOR
#endif

/* Tells packagers of an optional dependency; see systemd's ELF_DLOPEN_METADATA. */
#ifdef __ELF__
#define CUDA_DYN_NOTE(json) \
    __asm__(".pushsection .note.dlopen, \"a\", %note\n" \
            "  .balign 4\n" \
            "  .long 4, 2f - 1f, 0x407c0c0a\n" \
            "  .asciz \"FDO\"\n" \
            "1:.asciz " #json "\n" \
            "2:.balign 4\n" \
            "  .popsection");
#else
#define CUDA_DYN_NOTE(json)
#endif
/* clang-format on */

#endif
