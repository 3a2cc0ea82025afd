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

#include "dispatch/dispatch.h"

#define CUDA_DYN_QUOTE(text) #text
#define CUDA_DYN_STRING(text) CUDA_DYN_QUOTE(text)

/* Gives the C function `stub` the library's name for it. A name of its own keeps it apart from
 * the library's declaration. */
#if defined(CUDA_DYN_MSVC) && defined(CUDA_DYN_SHARED)
#define CUDA_DYN_PUBLISH(type, stub, symbol, shape)                                                \
    __pragma(comment(linker, "/alternatename:" symbol "=" #stub))                                  \
        __pragma(comment(linker, "/export:" symbol "=" #stub))
#elif defined(CUDA_DYN_MSVC)
#define CUDA_DYN_PUBLISH(type, stub, symbol, shape)                                                \
    __pragma(comment(linker, "/alternatename:" symbol "=" #stub))
#elif defined(_WIN32) /* PE has no dependable weak definitions */
#define CUDA_DYN_PUBLISH(type, stub, symbol, shape)                                                \
    CUDA_DYN_API type stub CUDA_DYN_PARAMETERS(shape) __asm__(                                     \
        CUDA_DYN_STRING(__USER_LABEL_PREFIX__) symbol);                                            \
    CUDA_DYN_KEEP_PRIVATE(symbol)
#else
#define CUDA_DYN_PUBLISH(type, stub, symbol, shape)                                                \
    CUDA_DYN_API __attribute__((weak))                                                             \
    type stub CUDA_DYN_PARAMETERS(shape) __asm__(CUDA_DYN_STRING(__USER_LABEL_PREFIX__) symbol);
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

#ifdef CUDA_DYN_MSVC
#define CUDA_DYN_NOT_INLINE __declspec(noinline)
#else
#define CUDA_DYN_NOT_INLINE __attribute__((__noinline__))
#endif

/* The kinds of result: STATUS, VALUE (zero when the function is missing) and NOTHING. */
#define CUDA_DYN_DECLARE_STATUS(type) type result
#define CUDA_DYN_DECLARE_VALUE(type) type result
#define CUDA_DYN_DECLARE_NOTHING(type) CUDA_DYN_UNUSED char result = 0
#define CUDA_DYN_KEEP_STATUS result =
#define CUDA_DYN_KEEP_VALUE result =
#define CUDA_DYN_KEEP_NOTHING
#define CUDA_DYN_MISSING_STATUS(type) result = (type)cuda_dyn_missing(home, entry)
#define CUDA_DYN_MISSING_VALUE(type)                                                               \
    static type zero;                                                                              \
    cuda_dyn_missing(home, entry);                                                                 \
    result = zero
#define CUDA_DYN_MISSING_NOTHING(type) cuda_dyn_missing(home, entry)
#define CUDA_DYN_RETURN_STATUS return
#define CUDA_DYN_RETURN_VALUE return
#define CUDA_DYN_RETURN_NOTHING (void)

/* Functions of the same types share a shape. CUDA_DYN_SHAPE_<number>(none, first, later) gives
 * `none`, or else first(TYPE, NAME) and a later(TYPE, NAME) for each further parameter. */
#define CUDA_DYN_NONE
#define CUDA_DYN_PARAMETER(type, name) type name
#define CUDA_DYN_AND_PARAMETER(type, name) , type name
#define CUDA_DYN_PARAMETER_AND(type, name) type name,
#define CUDA_DYN_ARGUMENT(type, name) name
#define CUDA_DYN_AND_ARGUMENT(type, name) , name
#define CUDA_DYN_ARGUMENT_AND(type, name) name,
#define CUDA_DYN_PARAMETERS(shape)                                                                 \
    (CUDA_DYN_SHAPE_##shape(void, CUDA_DYN_PARAMETER, CUDA_DYN_AND_PARAMETER))
#define CUDA_DYN_CALL(target, shape)                                                               \
    CUDA_DYN_AS(cuda_dyn_shape_##shape *, target)                                                  \
    (CUDA_DYN_SHAPE_##shape(CUDA_DYN_NONE, CUDA_DYN_ARGUMENT, CUDA_DYN_AND_ARGUMENT))

#ifdef CUDA_DYN_TRACE
#define CUDA_DYN_TRACED(type, name)                                                                \
    , {                                                                                            \
        &name, sizeof((void)0, name)                                                               \
    }
#define CUDA_DYN_BEFORE uint64_t start = cuda_dyn_os_now()
#define CUDA_DYN_AFTER(shape)                                                                      \
    const struct cuda_dyn_value values[] = {{&result, sizeof result} CUDA_DYN_SHAPE_##shape(       \
        CUDA_DYN_NONE, CUDA_DYN_TRACED, CUDA_DYN_TRACED)};                                         \
    cuda_dyn_trace(home, entry, values, start)
#define CUDA_DYN_SIGNATURE(text) "\0" text
#define CUDA_DYN_GOES_STRAIGHT(target) 0
#else
#define CUDA_DYN_BEFORE (void)0
#define CUDA_DYN_AFTER(shape) (void)0
#define CUDA_DYN_SIGNATURE(text)
#define CUDA_DYN_GOES_STRAIGHT(target) CUDA_DYN_IS_ADDRESS(target)
#endif

/* Makes a first, failing or traced call for any function of one shape. This leaves a typed stub
 * nothing to keep in registers, so it is a mere jump, and compiles in half the time. */
#define CUDA_DYN_CALLER(shape, kind, type)                                                         \
    typedef type cuda_dyn_shape_##shape CUDA_DYN_PARAMETERS(shape);                                \
    CUDA_DYN_UNCHECKED CUDA_DYN_NOT_INLINE CUDA_DYN_SECTION(                                       \
        ".text.cuda_dyn_caller_" #shape) static CUDA_DYN_UNUSED type                               \
        cuda_dyn_caller_##shape(                                                                   \
            CUDA_DYN_SHAPE_##shape(CUDA_DYN_NONE, CUDA_DYN_PARAMETER_AND,                          \
                                   CUDA_DYN_PARAMETER_AND) struct cuda_dyn_home *home,             \
            const char *entry) {                                                                   \
        CUDA_DYN_DECLARE_##kind(type);                                                             \
        void *target = cuda_dyn_bind(home, entry);                                                 \
        CUDA_DYN_BEFORE;                                                                           \
        if (target) {                                                                              \
            CUDA_DYN_KEEP_##kind CUDA_DYN_CALL(target, shape);                                     \
        } else {                                                                                   \
            CUDA_DYN_MISSING_##kind(type);                                                         \
        }                                                                                          \
        CUDA_DYN_AFTER(shape);                                                                     \
        CUDA_DYN_RETURN_##kind result;                                                             \
    }

#define CUDA_DYN_ENTRY(symbol, details)                                                            \
    CUDA_DYN_SECTION(".rodata." symbol) static const char entry[] = symbol "\0" details

#define CUDA_DYN_VIA_CALLER(shape, home)                                                           \
    cuda_dyn_caller_##shape(CUDA_DYN_SHAPE_##shape(CUDA_DYN_NONE, CUDA_DYN_ARGUMENT_AND,           \
                                                   CUDA_DYN_ARGUMENT_AND)(&home),                  \
                            entry)

#define CUDA_DYN_TYPED(signature, type, shape, library, name, slot, since, kind)                   \
    CUDA_DYN_PUBLISH(type, cuda_dyn_stub_##name, #name, shape)                                     \
    CUDA_DYN_UNCHECKED CUDA_DYN_SECTION(".text." #name) type cuda_dyn_stub_##name                  \
    CUDA_DYN_PARAMETERS(shape) {                                                                   \
        CUDA_DYN_ENTRY(#name, #slot " " #since " " #kind CUDA_DYN_SIGNATURE(signature));           \
        void *target = CUDA_DYN_ACQUIRE(&cuda_dyn_slots[slot]);                                    \
        if (CUDA_DYN_GOES_STRAIGHT(target))                                                        \
            CUDA_DYN_RETURN_##kind CUDA_DYN_CALL(target, shape);                                   \
        else                                                                                       \
            CUDA_DYN_RETURN_##kind CUDA_DYN_VIA_CALLER(shape, cuda_dyn_home_##library);            \
    }                                                                                              \
    CUDA_DYN_IMPORT(__imp_##name, cuda_dyn_stub_##name)

/* An error-string function; `helper` is the one of strings.c that fits it. */
#define CUDA_DYN_DESCRIBER(home, stub, symbol, details, kind, type, shape, helper, names,          \
                           explains)                                                               \
    CUDA_DYN_SECTION(".text." symbol)                                                              \
    type stub CUDA_DYN_PARAMETERS(shape) {                                                         \
        CUDA_DYN_ENTRY(symbol, details);                                                           \
        struct cuda_dyn_describer self = {&home, entry, names, explains};                          \
        CUDA_DYN_RETURN_##kind(type) helper(&self CUDA_DYN_SHAPE_##shape(                          \
            CUDA_DYN_NONE, CUDA_DYN_AND_ARGUMENT, CUDA_DYN_AND_ARGUMENT));                         \
    }
#define CUDA_DYN_PRIVATE_DESCRIBER(library, name, slot, kind, type, shape, helper, explains)       \
    static CUDA_DYN_DESCRIBER(cuda_dyn_home_##library, cuda_dyn_stub_##name, #name,                \
                              #slot " 0 " #kind, kind, type, shape, helper,                        \
                              cuda_dyn_names_##library, explains)
#define CUDA_DYN_PUBLIC_DESCRIBER(library, name, slot, kind, type, shape, helper, explains)        \
    CUDA_DYN_PUBLISH(type, cuda_dyn_stub_##name, #name, shape)                                     \
    CUDA_DYN_DESCRIBER(cuda_dyn_home_##library, cuda_dyn_stub_##name, #name, #slot " 0 " #kind,    \
                       kind, type, shape, helper, cuda_dyn_names_##library, explains)              \
    CUDA_DYN_IMPORT(__imp_##name, cuda_dyn_stub_##name)

#endif
