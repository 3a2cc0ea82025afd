/* The assembly stubs. Each has a section of its own, so that --gc-sections can drop it.
 *
 * A stub jumps to the address in its slot. If there is none, it takes the slot and its struct
 * cuda_dyn_function to its library's trampoline, which saves the argument registers around
 * cuda_dyn_bind. The caller's stack is left as it is, so any parameter list passes through. A
 * missing function returns cuda_dyn_missing's value, and 0.0.
 *
 * A stub only jumps, so it is never a frame of a backtrace or an exception. Like an entry of lld's
 * PLT, it has no unwind entry, which would be as large as its code. The trampoline has one. */
#pragma once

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

/* A program may get every stub of the pair, so those are packed. */
#ifndef CUDA_DYN_FOLDED
#define CUDA_DYN_ASM_ALIGN "  .p2align 5\n"
#elif defined(__x86_64__)
#define CUDA_DYN_ASM_ALIGN ""
#else
#define CUDA_DYN_ASM_ALIGN "  .p2align 2\n"
#endif

#ifdef __x86_64__
#define CUDA_DYN_ASM_X86_64_JUMP \
    "  lea .Lslot_\\name(%rip), %r10\n" \
    "  mov (%r10), %r11\n" \
    "  cmp $2, %r11\n" \
    "  jbe 1f\n" \
    "  jmp *%r11\n" \
    "1:lea .Lfunction_\\name(%rip), %r11\n" \
    "  jmp \\trampoline\n"
#endif

/* A struct cuda_dyn_function, between its number, if it has one, and its symbol. */
#define CUDA_DYN_ASM_FUNCTION \
    "  .long \\number\n" /* mostly empty */ \
    ".Lfunction_\\name:\n" \
    "  .byte \\since / 1000, \\since % 1000 / 10, \\if_missing\n" \
    "  .asciz \"\\name\"\n"

#if defined(CUDA_DYN_MSVC) || defined(_MSC_VER) || defined(__TINYC__)
/* No assembly. */

#elif defined(__ELF__) && defined(__x86_64__) && defined(__LP64__)
#define CUDA_DYN_ASM_JUMP CUDA_DYN_ASM_X86_64_JUMP
#define CUDA_DYN_ASM_TRAMPOLINE \
    "  subq $200, %rsp\n" \
    "  .cfi_adjust_cfa_offset 200\n" \
    "  .irp n,0,1,2,3,4,5,6,7\n" \
    "  movups %xmm\\n, 16*\\n(%rsp)\n" \
    "  .endr\n" \
    "  movq %rdi, 128(%rsp); movq %rsi, 136(%rsp); movq %rdx, 144(%rsp)\n" \
    "  movq %rcx, 152(%rsp); movq %r8, 160(%rsp); movq %r9, 168(%rsp)\n" \
    "  movq %rax, 176(%rsp); movq %r11, 184(%rsp)\n" \
    "  lea \\state(%rip), %rdi; movq %r11, %rsi; movq %r10, %rdx\n" \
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
    "1:lea \\state(%rip), %rdi; movq 184(%rsp), %rsi\n" \
    "  call cuda_dyn_missing\n" \
    "  xorps %xmm0, %xmm0\n" \
    "  addq $200, %rsp\n" \
    "  .cfi_adjust_cfa_offset -200\n" \
    "  ret\n"

#elif defined(__ELF__) && defined(__aarch64__) && defined(__LP64__)
/* The slot and the function travel in x9 and x10, which a linker's veneer leaves alone. */
#define CUDA_DYN_ASM_JUMP \
    "  adrp x9, .Lslot_\\name\n" \
    "  add x9, x9, :lo12:.Lslot_\\name\n" \
    "  ldar x17, [x9]\n" \
    "  cmp x17, 2\n" \
    "  b.ls 1f\n" \
    "  br x17\n" \
    "1:adr x10, .Lfunction_\\name\n" \
    "  b \\trampoline\n"
#define CUDA_DYN_ASM_TRAMPOLINE \
    "  stp x29, x30, [sp, -240]!\n" \
    "  .cfi_def_cfa_offset 240\n" \
    "  .cfi_offset 29, -240\n" \
    "  .cfi_offset 30, -232\n" \
    "  mov x29, sp\n" \
    "  stp x0, x1, [sp, 16]; stp x2, x3, [sp, 32]; stp x4, x5, [sp, 48]\n" \
    "  stp x6, x7, [sp, 64]; str x8, [sp, 80]; str x10, [sp, 88]\n" \
    "  stp q0, q1, [sp, 96]; stp q2, q3, [sp, 128]; stp q4, q5, [sp, 160]; stp q6, q7, [sp, 192]\n" \
    "  adrp x0, \\state; add x0, x0, :lo12:\\state; mov x1, x10; mov x2, x9\n" \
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
    "1:adrp x0, \\state; add x0, x0, :lo12:\\state; ldr x1, [sp, 88]\n" \
    "  bl cuda_dyn_missing\n" \
    "  movi d0, 0\n" \
    "  ldp x29, x30, [sp], 240\n" \
    "  .cfi_def_cfa_offset 0; .cfi_restore 29; .cfi_restore 30\n" \
    "  ret\n"

#elif defined(_WIN64) && defined(__x86_64__)
#define CUDA_DYN_ASM_JUMP CUDA_DYN_ASM_X86_64_JUMP
#define CUDA_DYN_ASM_TRAMPOLINE \
    "  subq $152, %rsp\n" \
    "  .seh_stackalloc 152\n" \
    "  .seh_endprologue\n" \
    "  movups %xmm0, 32(%rsp); movups %xmm1, 48(%rsp)\n" \
    "  movups %xmm2, 64(%rsp); movups %xmm3, 80(%rsp)\n" \
    "  movq %rcx, 96(%rsp); movq %rdx, 104(%rsp); movq %r8, 112(%rsp); movq %r9, 120(%rsp)\n" \
    "  movq %r11, 128(%rsp)\n" \
    "  lea \\state(%rip), %rcx; movq %r11, %rdx; movq %r10, %r8\n" \
    "  call cuda_dyn_bind\n" \
    "  testq %rax, %rax\n" \
    "  jz 1f\n" \
    "  movups 32(%rsp), %xmm0; movups 48(%rsp), %xmm1\n" \
    "  movups 64(%rsp), %xmm2; movups 80(%rsp), %xmm3\n" \
    "  movq 96(%rsp), %rcx; movq 104(%rsp), %rdx; movq 112(%rsp), %r8; movq 120(%rsp), %r9\n" \
    "  addq $152, %rsp\n" \
    "  .byte 0x48, 0xff, 0xe0\n" /* rex.W jmp *%rax: how the unwinder knows a tail call */ \
    "1:lea \\state(%rip), %rcx; movq 128(%rsp), %rdx\n" \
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
#ifdef __ELF__
__asm__(
    ".macro cuda_dyn_stub name, trampoline, since, if_missing, number\n"
    "  .local .Lslot_\\name\n"
    "  .comm .Lslot_\\name, 16, 8\n"
    "  .pushsection .text.\\name, \"ax\", %progbits\n"
    "  .weak \\name\n"
    CUDA_DYN_ASM_HIDE
    "  .type \\name, %function\n"
    CUDA_DYN_ASM_ALIGN
    "\\name:\n"
    CUDA_DYN_ASM_LANDING
    CUDA_DYN_ASM_JUMP
    "  .size \\name, . - \\name\n"
    CUDA_DYN_ASM_FUNCTION
    "  .popsection\n"
    ".endm\n"
    ".macro cuda_dyn_trampoline name, state\n"
    "  .pushsection .text.\\name, \"ax\", %progbits\n"
    "  .p2align 4\n"
    "  .type \\name, %function\n"
    "\\name:\n"
    "  .cfi_startproc\n"
    CUDA_DYN_ASM_LANDING
    CUDA_DYN_ASM_TRAMPOLINE
    "  .cfi_endproc\n"
    "  .size \\name, . - \\name\n"
    "  .popsection\n"
    ".endm\n");
#else
__asm__(
    ".macro cuda_dyn_stub name, trampoline, since, if_missing, number\n"
    "  .bss\n"
    "  .p2align 3\n"
    ".Lslot_\\name:\n"
    "  .space 16\n"
    "  .section .rdata, \"dr\"\n"
    "  .p2align 3\n"
    "  .globl __imp_\\name\n"
    "__imp_\\name:\n"
    "  .quad \\name\n"
    CUDA_DYN_ASM_FUNCTION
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
    ".macro cuda_dyn_trampoline name, state\n"
    "  .text\n"
    "  .seh_proc \\name\n"
    "\\name:\n"
    CUDA_DYN_ASM_TRAMPOLINE
    "  .seh_endproc\n"
    ".endm\n");
#endif
#define CUDA_DYN_TRAMPOLINE(library) \
    __asm__("cuda_dyn_trampoline cuda_dyn_trampoline_" #library ", cuda_dyn_state_" #library);
/* C cannot pass on a variable argument list, so these are assembly in every mode. */
#define CUDA_DYN_VARIADIC CUDA_DYN_IN_ASSEMBLY
#else
#define CUDA_DYN_TRAMPOLINE(library)
#define CUDA_DYN_VARIADIC(...)
#endif

#define CUDA_DYN_IN_ASSEMBLY(library, name, since, kind, ...) \
    __asm__("cuda_dyn_stub " #name ", cuda_dyn_trampoline_" #library ", " #since ", " \
            CUDA_DYN_STRING(CUDA_DYN_IF_MISSING_##kind));

#ifdef CUDA_DYN_ASM_JUMP
#define CUDA_DYN_UNPROTOTYPED CUDA_DYN_IN_ASSEMBLY
#else
#define CUDA_DYN_UNPROTOTYPED CUDA_DYN_TYPED
#endif

#ifdef CUDA_DYN_ALL_TYPED
#define CUDA_DYN_FUNCTION CUDA_DYN_TYPED
#else
#define CUDA_DYN_FUNCTION CUDA_DYN_IN_ASSEMBLY
#endif
/* clang-format on */
