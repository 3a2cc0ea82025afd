/* Entry stubs: the definitions of the libraries' own symbols, each a jump through its slot.
 *
 * One list of functions expands in two ways. Assembly compiles in a fraction of the time, and
 * serves x86-64 and AArch64 under GCC and Clang. Typed C serves everything else, tracing and
 * -DCUDA_DYN_PORTABLE. Its types are the libraries' as the calling convention sees them (any
 * pointer is void *), so the list needs none of their headers.
 *
 * Stubs are weak, so that a static runtime wins, and hidden from other modules. */
#ifndef CUDA_DYN_STUBS_H
#define CUDA_DYN_STUBS_H

#include "dispatch.h"

#define CUDA_DYN_QUOTE(text) #text
#define CUDA_DYN_STRING(text) CUDA_DYN_QUOTE(text)
#define CUDA_DYN_DETAILS(library, since, result) #library " " #since " " #result

/* Gives the C function `stub` the library's name for it. A name of its own keeps it apart from
 * the library's declaration. */
#if defined(CUDA_DYN_MSVC) && defined(CUDA_DYN_SHARED)
#define CUDA_DYN_PUBLISH(type, stub, symbol, types)                                                \
    __pragma(comment(linker, "/alternatename:" symbol "=" #stub))                                  \
        __pragma(comment(linker, "/export:" symbol "=" #stub))
#elif defined(CUDA_DYN_MSVC)
#define CUDA_DYN_PUBLISH(type, stub, symbol, types)                                                \
    __pragma(comment(linker, "/alternatename:" symbol "=" #stub))
#elif defined(_WIN32) /* PE has no dependable weak definitions */
#define CUDA_DYN_PUBLISH(type, stub, symbol, types)                                                \
    CUDA_DYN_API type stub types __asm__(CUDA_DYN_STRING(__USER_LABEL_PREFIX__) symbol);           \
    CUDA_DYN_KEEP_PRIVATE(symbol)
#else
#define CUDA_DYN_PUBLISH(type, stub, symbol, types)                                                \
    CUDA_DYN_API __attribute__((weak))                                                             \
    type stub types __asm__(CUDA_DYN_STRING(__USER_LABEL_PREFIX__) symbol);
#endif

/* Headers that say dllimport, as nvml.h does, make callers go through this pointer. */
#ifdef _WIN64
#define CUDA_DYN_IMPORT(pointer, stub) cuda_dyn_proc_ pointer = (cuda_dyn_proc_)stub;
#else
#define CUDA_DYN_IMPORT(pointer, stub)
#endif

/* MinGW exports every symbol of a DLL that marks none. Older linkers lack this directive. */
#if defined(_WIN32) && !defined(CUDA_DYN_SHARED) && !defined(_MSC_VER) &&                          \
    (defined(__clang__) ? __clang_major__ >= 15 : __GNUC__ >= 12)
#define CUDA_DYN_DIRECTIVE "-exclude-symbols:"
#define CUDA_DYN_KEEP_PRIVATE(symbol)                                                              \
    __asm__(".section .drectve\n.ascii \" " CUDA_DYN_DIRECTIVE symbol "\"\n.text");
#else
#define CUDA_DYN_KEEP_PRIVATE(symbol)
#if defined(_WIN32) && defined(CUDA_DYN_SHARED)
#define CUDA_DYN_DIRECTIVE "-export:"
#endif
#endif

/* Clang's checks of indirect calls would see void * where the target has its own pointer types. */
#ifdef __clang__
#define CUDA_DYN_UNCHECKED __attribute__((no_sanitize("function", "cfi-icall")))
#else
#define CUDA_DYN_UNCHECKED
#endif

/* The kinds of result: STATUS, VALUE (zero when the function is missing) and NOTHING. */
#define CUDA_DYN_DECLARE_STATUS(type) type result
#define CUDA_DYN_DECLARE_VALUE(type) type result
#define CUDA_DYN_DECLARE_NOTHING(type) char result = 0
#define CUDA_DYN_KEEP_STATUS result =
#define CUDA_DYN_KEEP_VALUE result =
#define CUDA_DYN_KEEP_NOTHING
#define CUDA_DYN_MISSING_STATUS(type) result = (type)cuda_dyn_missing(entry)
#define CUDA_DYN_MISSING_VALUE(type)                                                               \
    static type zero;                                                                              \
    cuda_dyn_missing(entry);                                                                       \
    result = zero
#define CUDA_DYN_MISSING_NOTHING(type) cuda_dyn_missing(entry)
#define CUDA_DYN_RETURN_STATUS return result
#define CUDA_DYN_RETURN_VALUE return result
#define CUDA_DYN_RETURN_NOTHING (void)result

#define CUDA_DYN_FIRST(argument) argument
#define CUDA_DYN_LATER(argument) , argument
#ifdef CUDA_DYN_TRACE
#define CUDA_DYN_TRACED(argument)                                                                  \
    , {                                                                                            \
        &argument, sizeof((void)0, argument)                                                       \
    }
#define CUDA_DYN_BEFORE uint64_t start = cuda_dyn_os_now()
#define CUDA_DYN_AFTER(arguments, signature)                                                       \
    const struct cuda_dyn_value values[] = {                                                       \
        {&result, sizeof result} arguments(CUDA_DYN_TRACED, CUDA_DYN_TRACED)};                     \
    cuda_dyn_trace(entry, signature, values, start)
#else
#define CUDA_DYN_BEFORE (void)0
#define CUDA_DYN_AFTER(arguments, signature) (void)0
#endif

#define CUDA_DYN_SLOT(name, details)                                                               \
    static struct cuda_dyn_slot slot;                                                              \
    CUDA_DYN_SECTION(".rodata." name) static const char entry[] = name "\0" details

#define CUDA_DYN_TYPED(library, name, since, kind, type, count, types, signature)                  \
    CUDA_DYN_PUBLISH(type, cuda_dyn_stub_##name, #name, types)                                     \
    CUDA_DYN_UNCHECKED CUDA_DYN_SECTION(".text." #name)                                            \
        type cuda_dyn_stub_##name(CUDA_DYN_PARAMETERS_##count types) {                             \
        CUDA_DYN_SLOT(#name, CUDA_DYN_DETAILS(library, since, kind));                              \
        CUDA_DYN_DECLARE_##kind(type);                                                             \
        void *target = CUDA_DYN_ACQUIRE(&slot.target);                                             \
        if (!target)                                                                               \
            target = cuda_dyn_bind(&slot, entry);                                                  \
        CUDA_DYN_BEFORE;                                                                           \
        if (target) {                                                                              \
            CUDA_DYN_KEEP_##kind CUDA_DYN_AS(type(*) types, target)(                               \
                CUDA_DYN_ARGUMENTS_##count(CUDA_DYN_FIRST, CUDA_DYN_LATER));                       \
        } else {                                                                                   \
            CUDA_DYN_MISSING_##kind(type);                                                         \
        }                                                                                          \
        CUDA_DYN_AFTER(CUDA_DYN_ARGUMENTS_##count, signature);                                     \
        CUDA_DYN_RETURN_##kind;                                                                    \
    }                                                                                              \
    CUDA_DYN_IMPORT(__imp_##name, cuda_dyn_stub_##name)

/* An error-string function; `helper` is the one of strings.c for its shape. */
#define CUDA_DYN_DESCRIBER(library, name, kind, type, count, types, helper, names, explains)       \
    CUDA_DYN_SECTION(".text." #name)                                                               \
    type cuda_dyn_stub_##name(CUDA_DYN_PARAMETERS_##count types) {                                 \
        CUDA_DYN_SLOT(#name, CUDA_DYN_DETAILS(library, 0, kind));                                  \
        struct cuda_dyn_describer self = {&slot, entry, names, explains};                          \
        CUDA_DYN_DECLARE_##kind(type);                                                             \
        CUDA_DYN_KEEP_##kind(type)                                                                 \
            helper(self CUDA_DYN_ARGUMENTS_##count(CUDA_DYN_LATER, CUDA_DYN_LATER));               \
        CUDA_DYN_RETURN_##kind;                                                                    \
    }
#define CUDA_DYN_PUBLIC_DESCRIBER(library, name, kind, type, count, types, helper, names,          \
                                  explains)                                                        \
    CUDA_DYN_PUBLISH(type, cuda_dyn_stub_##name, #name, types)                                     \
    CUDA_DYN_DESCRIBER(library, name, kind, type, count, types, helper, names, explains)           \
    CUDA_DYN_IMPORT(__imp_##name, cuda_dyn_stub_##name)

#endif
