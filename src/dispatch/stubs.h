/* Entry stubs: the definitions of the libraries' own symbols, each a jump through its slot.
 *
 * One list of functions expands in two ways. Assembly compiles in a fraction of the time, and
 * serves x86-64 and AArch64 under GCC and Clang. Typed C serves everything else, tracing and
 * -DCUDA_DYN_PORTABLE. Its types are the libraries' as the calling convention sees them (any
 * pointer is void *), so the list needs none of their headers.
 *
 * Stubs are weak, so that a static runtime wins, and hidden from other modules. */
#pragma once

#include "dispatch/dispatch.h"

#define CUDA_DYN_QUOTE(...) #__VA_ARGS__
#define CUDA_DYN_STRING(...) CUDA_DYN_QUOTE(__VA_ARGS__)

/* Gives the C function `stub` the library's name for it. A name of its own keeps it apart from
 * the library's declaration. */
#if defined(CUDA_DYN_MSVC) && defined(CUDA_DYN_SHARED)
#define CUDA_DYN_PUBLISH(type, stub, symbol, signature)                                            \
    __pragma(comment(linker, "/alternatename:" symbol "=" #stub))                                  \
        __pragma(comment(linker, "/export:" symbol "=" #stub))
#elif defined(CUDA_DYN_MSVC)
#define CUDA_DYN_PUBLISH(type, stub, symbol, signature)                                            \
    __pragma(comment(linker, "/alternatename:" symbol "=" #stub))
#elif defined(_WIN32) /* PE has no dependable weak definitions */
#define CUDA_DYN_PUBLISH(type, stub, symbol, signature)                                            \
    CUDA_DYN_API type stub CUDA_DYN_PARAMETERS(signature) __asm__(                                 \
        CUDA_DYN_STRING(__USER_LABEL_PREFIX__) symbol);                                            \
    CUDA_DYN_KEEP_PRIVATE(symbol)
#else
#define CUDA_DYN_PUBLISH(type, stub, symbol, signature)                                            \
    CUDA_DYN_API __attribute__((weak)) type stub CUDA_DYN_PARAMETERS(signature) __asm__(           \
        CUDA_DYN_STRING(__USER_LABEL_PREFIX__) symbol);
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

/* The kinds of result, and what a call gives when its function is missing:
 *
 *   STATUS                  the library's error
 *   STATUS_IN(type, field)  a struct of zeros, with that error in one field
 *   NUMBER(result)          that integer
 *   VALUE                   zero
 *   NOTHING                 nothing, as the function is void
 *   NO_RETURN               the end of the program
 *   STORING(kind, missing, type, parameter, status)
 *                           as `kind`, and the status goes through that parameter too. It is
 *                           `instead` for what a function of the kind `missing` would return. */
#define CUDA_DYN_IF_MISSING_STATUS CUDA_DYN_THEN_STATUS_,
#define CUDA_DYN_IF_MISSING_STATUS_IN(type, field) CUDA_DYN_THEN_STATUS_,
#define CUDA_DYN_IF_MISSING_NUMBER(result) CUDA_DYN_THEN_NUMBER_, result
#define CUDA_DYN_IF_MISSING_VALUE CUDA_DYN_THEN_ZERO_,
#define CUDA_DYN_IF_MISSING_NOTHING CUDA_DYN_THEN_ZERO_,
#define CUDA_DYN_IF_MISSING_NO_RETURN CUDA_DYN_THEN_ABORT_,
#define CUDA_DYN_IF_MISSING_STORING(kind, missing, ...) CUDA_DYN_IF_MISSING_##missing
#define CUDA_DYN_RETURN_STORING(kind, ...) CUDA_DYN_RETURN_##kind
#define CUDA_DYN_RETURN_STATUS return
#define CUDA_DYN_RETURN_STATUS_IN(type, field) return
#define CUDA_DYN_RETURN_NUMBER(result) return
#define CUDA_DYN_RETURN_VALUE return
#define CUDA_DYN_RETURN_NOTHING (void)
#define CUDA_DYN_RETURN_NO_RETURN (void)

/* For a signature's caller, to which a NUMBER is a STATUS and NO_RETURN is NOTHING. */
#define CUDA_DYN_DECLARE_STATUS(type) type result
#define CUDA_DYN_DECLARE_STATUS_IN(type, field) CUDA_DYN_DECLARE_VALUE
#define CUDA_DYN_DECLARE_VALUE(type)                                                               \
    static type zero;                                                                              \
    type result = zero
#define CUDA_DYN_DECLARE_NOTHING(type) CUDA_DYN_UNUSED char result = 0
#define CUDA_DYN_DECLARE_STORING(kind, ...) CUDA_DYN_DECLARE_##kind
#define CUDA_DYN_KEEP_STORING(kind, ...) CUDA_DYN_KEEP_##kind
#define CUDA_DYN_KEEP_STATUS result =
#define CUDA_DYN_KEEP_STATUS_IN(type, field) result =
#define CUDA_DYN_KEEP_VALUE result =
#define CUDA_DYN_KEEP_NOTHING
#define CUDA_DYN_MISSING_STATUS(type) result = (type)
#define CUDA_DYN_MISSING_STATUS_IN(type, field) result.field = (type)CUDA_DYN_IGNORE
#define CUDA_DYN_MISSING_VALUE(type) (void)
#define CUDA_DYN_MISSING_NOTHING(type) (void)
#define CUDA_DYN_MISSING_STORING(kind, missing, type, parameter, status)                           \
    if (parameter)                                                                                 \
        *(type *)parameter = (type)(status);                                                       \
    CUDA_DYN_MISSING_##kind
#define CUDA_DYN_IGNORE(type)
#define CUDA_DYN_SHOWN_STORING(kind, ...) CUDA_DYN_SHOWN_##kind
#define CUDA_DYN_SHOWN_STATUS result
#define CUDA_DYN_SHOWN_STATUS_IN(type, field) result.field
#define CUDA_DYN_SHOWN_VALUE result
#define CUDA_DYN_SHOWN_NOTHING result

static inline CUDA_DYN_UNUSED intptr_t cuda_dyn_return_zero(void) {
    return 0;
}

/* A signature is the erased types that several functions share. CUDA_DYN_signature_N(none, first,
 * later) gives `none`, or else first(TYPE, NAME) and a later(TYPE, NAME) for each further one. */
#define CUDA_DYN_NONE
#define CUDA_DYN_PARAMETER(type, name) type name
#define CUDA_DYN_AND_PARAMETER(type, name) , type name
#define CUDA_DYN_PARAMETER_AND(type, name) type name,
#define CUDA_DYN_ARGUMENT(type, name) name
#define CUDA_DYN_AND_ARGUMENT(type, name) , name
#define CUDA_DYN_ARGUMENT_AND(type, name) name,
#define CUDA_DYN_FOR_ALL(signature, each) CUDA_DYN_##signature(CUDA_DYN_NONE, each, each)
#define CUDA_DYN_PARAMETERS(signature)                                                             \
    (CUDA_DYN_##signature(void, CUDA_DYN_PARAMETER, CUDA_DYN_AND_PARAMETER))
#define CUDA_DYN_RESULT(signature) cuda_dyn_result_of_##signature
#define CUDA_DYN_SIGNATURE(signature, type)                                                        \
    typedef type CUDA_DYN_RESULT(signature);                                                       \
    typedef type cuda_dyn_##signature CUDA_DYN_PARAMETERS(signature);
#define CUDA_DYN_CALL(target, signature)                                                           \
    CUDA_DYN_AS(cuda_dyn_##signature *, target)                                                    \
    (CUDA_DYN_##signature(CUDA_DYN_NONE, CUDA_DYN_ARGUMENT, CUDA_DYN_AND_ARGUMENT))

/* Each function of the list ends with its declaration, in these macros, which only tracing reads.
 */
#ifdef CUDA_DYN_TRACE
/* clang-format off */
#define AS_NOTHING(type, name) {#name, CUDA_DYN_AS_NOTHING, NULL},
#define AS_ADDRESS(type, name) {#name, CUDA_DYN_AS_ADDRESS, NULL},
#define AS_SIGNED(type, name) {#name, CUDA_DYN_AS_SIGNED, NULL},
#define AS_UNSIGNED(type, name) {#name, CUDA_DYN_AS_UNSIGNED, NULL},
#define AS_REAL(type, name) {#name, CUDA_DYN_AS_REAL, NULL},
#define AS_WORDS(type, name) {#name, CUDA_DYN_AS_WORDS, NULL},
#define AS_BYTES(type, name) {#name, CUDA_DYN_AS_BYTES, NULL},
#define AS_ENUM(type, name) {#name, CUDA_DYN_AS_SIGNED, &cuda_dyn_names_##type},
#define CUDA_DYN_AND_VALUE(type, name) , {&name, sizeof((void)0, name)}
/* clang-format on */
#define CUDA_DYN_TRACING(...) __VA_ARGS__
#define CUDA_DYN_GOES_STRAIGHT(target) 0
#else
#define CUDA_DYN_TRACING(...)
#define CUDA_DYN_GOES_STRAIGHT(target) CUDA_DYN_IS_ADDRESS(target)
#endif

/* Makes a first, failing or traced call for any function of one signature. This leaves a typed stub
 * nothing to keep in registers, so it is a mere jump, and compiles in half the time. */
/* clang-format off */
#define CUDA_DYN_CALLER(signature, kind) \
    CUDA_DYN_UNCHECKED CUDA_DYN_NOT_INLINE CUDA_DYN_SECTION(".text.cuda_dyn_call_" #signature) \
    static CUDA_DYN_UNUSED CUDA_DYN_RESULT(signature) cuda_dyn_call_##signature( \
            CUDA_DYN_FOR_ALL(signature, CUDA_DYN_PARAMETER_AND) \
            CUDA_DYN_TRACING(const struct cuda_dyn_traced *traced,) struct cuda_dyn_state *state, \
            const struct cuda_dyn_function *function, struct cuda_dyn_slot *slot) { \
        CUDA_DYN_DECLARE_##kind(CUDA_DYN_RESULT(signature)); \
        void *target = cuda_dyn_bind(state, function, slot); \
        CUDA_DYN_TRACING(uint64_t start = cuda_dyn_os_now();) \
        if (target) { \
            CUDA_DYN_KEEP_##kind CUDA_DYN_CALL(target, signature); \
        } else { \
            intptr_t instead = cuda_dyn_missing(state, function); \
            CUDA_DYN_MISSING_##kind(CUDA_DYN_RESULT(signature)) instead; \
        } \
        CUDA_DYN_TRACING( \
            const struct cuda_dyn_value values[] = { \
                {&CUDA_DYN_SHOWN_##kind, sizeof CUDA_DYN_SHOWN_##kind} \
                CUDA_DYN_FOR_ALL(signature, CUDA_DYN_AND_VALUE)}; \
            cuda_dyn_trace(state, function, traced, values, sizeof values / sizeof *values, start);) \
        CUDA_DYN_RETURN_##kind result; \
    }

/* What a stub in C keeps for itself: its slot, and what cuda_dyn_bind needs to know. */
#define CUDA_DYN_STUB_DATA(...) CUDA_DYN_APPLY_(CUDA_DYN_SLOT_AND_FUNCTION, (__VA_ARGS__))
#define CUDA_DYN_SLOT_AND_FUNCTION(symbol, since, if_missing, result) \
    static struct cuda_dyn_slot slot; \
    CUDA_DYN_SECTION(".rodata." symbol) static const struct { \
        int number; \
        struct cuda_dyn_function function; \
        char text[sizeof symbol]; \
    } about = {result + 0, {(since) / 1000, (since) % 1000 / 10, if_missing}, symbol}

#define CUDA_DYN_TYPED(library, name, since, kind, signature, ...) \
    CUDA_DYN_PUBLISH(CUDA_DYN_RESULT(signature), cuda_dyn_stub_##name, #name, signature) \
    CUDA_DYN_UNCHECKED CUDA_DYN_SECTION(".text." #name) \
    CUDA_DYN_RESULT(signature) cuda_dyn_stub_##name CUDA_DYN_PARAMETERS(signature) { \
        CUDA_DYN_STUB_DATA(#name, since, CUDA_DYN_IF_MISSING_##kind); \
        CUDA_DYN_TRACING(static const struct cuda_dyn_traced traced[] = {__VA_ARGS__};) \
        void *target = CUDA_DYN_ACQUIRE(&slot.target); \
        if (CUDA_DYN_GOES_STRAIGHT(target)) \
            CUDA_DYN_RETURN_##kind CUDA_DYN_CALL(target, signature); \
        else \
            CUDA_DYN_RETURN_##kind cuda_dyn_call_##signature( \
                CUDA_DYN_FOR_ALL(signature, CUDA_DYN_ARGUMENT_AND) CUDA_DYN_TRACING(traced,) \
                &cuda_dyn_state_##library, &about.function, &slot); \
    } \
    CUDA_DYN_IMPORT(__imp_##name, cuda_dyn_stub_##name)

/* The function behind a data symbol's macro. While the symbol is missing it gives a stand-in that
 * is safe to use: `size` ZEROS, a POINTER_TO_ZEROS, or a FUNCTION_POINTER that returns zero. */
#define CUDA_DYN_STAND_IN_ZEROS(size) \
    static union { long double aligned; void *pointer; char bytes[size]; } stand_in
#define CUDA_DYN_STAND_IN_POINTER_TO_ZEROS(size) \
    static union { long double aligned; char bytes[size]; } zeros; \
    static void *stand_in = &zeros
#define CUDA_DYN_STAND_IN_FUNCTION_POINTER(size) \
    static intptr_t (*stand_in)(void) = cuda_dyn_return_zero
#define CUDA_DYN_DATA_SYMBOL(library, name, symbol, kind, size) \
    CUDA_DYN_API void *cuda_dyn_address_of_##name(void); \
    CUDA_DYN_SECTION(".text.cuda_dyn_address_of_" #name) void *cuda_dyn_address_of_##name(void) { \
        CUDA_DYN_STUB_DATA(symbol, 0, CUDA_DYN_THEN_STAND_IN_, 0); \
        CUDA_DYN_STAND_IN_##kind(size); \
        void *address = cuda_dyn_bind(&cuda_dyn_state_##library, &about.function, &slot); \
        if (address) \
            return address; \
        cuda_dyn_missing(&cuda_dyn_state_##library, &about.function); \
        return &stand_in; \
    }

/* An error-string function. `call` hands `self` and the arguments to a helper of strings.c. */
#define CUDA_DYN_DESCRIBER(state, stub, symbol, kind, signature, call, names, explains) \
    CUDA_DYN_SECTION(".text." symbol) \
    CUDA_DYN_RESULT(signature) stub CUDA_DYN_PARAMETERS(signature) { \
        CUDA_DYN_STUB_DATA(symbol, 0, CUDA_DYN_IF_MISSING_##kind); \
        CUDA_DYN_SECTION(".data.rel.ro." symbol) static const struct cuda_dyn_describer \
            self = {&state, &about.function, &slot, &names, explains}; \
        CUDA_DYN_RETURN_##kind (CUDA_DYN_RESULT(signature))call; \
    }
#define CUDA_DYN_PRIVATE_DESCRIBER(library, name, kind, signature, call, names, explains) \
    static CUDA_DYN_DESCRIBER(cuda_dyn_state_##library, cuda_dyn_stub_##name, #name, kind, \
                              signature, call, names, explains)
#define CUDA_DYN_PUBLIC_DESCRIBER(library, name, kind, signature, call, names, explains) \
    CUDA_DYN_PUBLISH(CUDA_DYN_RESULT(signature), cuda_dyn_stub_##name, #name, signature) \
    CUDA_DYN_DESCRIBER(cuda_dyn_state_##library, cuda_dyn_stub_##name, #name, kind, \
                       signature, call, names, explains) \
    CUDA_DYN_IMPORT(__imp_##name, cuda_dyn_stub_##name)

/* Makes cuda_dyn_names_TYPE of CUDA_DYN_NAMES_TYPE, which lists each NAME(constant, value). */
#define CUDA_DYN_NAME_VALUE(constant, value) value,
#define CUDA_DYN_NAME_TEXT(constant, value) #constant "\0"
#define CUDA_DYN_NAMES(type) \
    CUDA_DYN_SECTION(".rodata.cuda_dyn_names_" #type) static const long long \
        cuda_dyn_values_##type[] = {CUDA_DYN_NAMES_##type(CUDA_DYN_NAME_VALUE) 0}; \
    CUDA_DYN_SECTION(".rodata.cuda_dyn_names_" #type) static const char \
        cuda_dyn_list_##type[] = CUDA_DYN_NAMES_##type(CUDA_DYN_NAME_TEXT) ""; \
    CUDA_DYN_SECTION(".data.rel.ro.cuda_dyn_names_" #type) \
    static CUDA_DYN_UNUSED const struct cuda_dyn_names \
        cuda_dyn_names_##type = {cuda_dyn_values_##type, cuda_dyn_list_##type};
/* clang-format on */
