/* Arguments and results pass through the stubs, at the first call and at later ones.
 * With the operand "missing", the library is absent and each result must be zero. */
#include "support.h"

#include "cuda_dyn.h"

#if defined(__GLIBC__) || (defined(_WIN32) && !defined(_MSC_VER))
#define CAN_UNWIND
#include <unwind.h>
#endif

static int present, reports;

static void count_report(const cuda_dyn_error *error) {
    EXPECT(error->library == CUDA_DYN_FIX && error->status == 0 && !*error->file);
    EXPECT(strstr(error->message, error->call) && strstr(error->reason, "cannot load the fixture"));
    EXPECT(fix_halve(1) == 0); /* a handler's own failure does not come back to it */
    set_errors(ERANGE);
    reports++;
}

#define GIVES(result, expected) EXPECT((result) == (present ? (expected) : 0))

static void pass_many(void) {
#define NUMBERS                                                                                    \
    -1, 2.5, 3LL << 40, 4.5F, -5, 6.5, 65007, 8.5F, 9, 10.5, -11, 12.5F, 13, 14.5, 15, 16.5F, 17,  \
        18.5, 19, 20.5F, -21, 22.5, 23, 24.5F, 25, 26.5, 27, 28.5F, 229, 30.5, 4000000031U, 32.5F
    const double sent[32] = {NUMBERS};
    double seen[32] = {0};
    EXPECT(fix_many(NUMBERS, seen) == (present ? FIX_FAILED : FIX_NO_LIBRARY));
    for (int i = 0; i < 32; i++)
        GIVES(seen[i], sent[i]);
}

static void pass_structs(void) {
    fix_floats floats = {1.5F, 2.25F};
    fix_doubles doubles = {1e3, 2e4, 3e5, 4e6};
    fix_large large;
    for (int i = 0; i < 128; i++)
        large.bytes[i] = (unsigned char)i;
    fix_mixed mixed = fix_mix(-7, 0.125);
    GIVES(mixed.number, -7);
    GIVES(mixed.real, 0.125);
    GIVES(fix_add_structs(floats, mixed, doubles, large), 4321000 + 8128 - 3.125);
    floats = fix_swap(floats);
    GIVES(floats.x * 10 + floats.y, 24);
    doubles = fix_reverse(doubles);
    GIVES(doubles.a + 2 * doubles.b + 3 * doubles.c + 4 * doubles.d, 4664000);
    large = fix_shift(large, 3);
    for (int i = 0; i < 128; i++)
        GIVES(large.bytes[i], i + 3);
}

static void pass_scalars(void) {
    const char *text = "text";
    int stored = 0;
    GIVES(fix_halve(5), 2.5F);
    GIVES(fix_negate(1LL << 50), -(1LL << 50));
    GIVES(fix_skip(text, 2), text + 2);
    fix_store(&stored, 9);
    GIVES(stored, 9);
#ifdef _MSC_VER /* it has no variadic stubs, and not the fixture's long double */
    reports += present ? 0 : 2;
#else
    GIVES(fix_triple(1 + 0x1p-60L), 3 + 0x3p-60L);
    GIVES(fix_add_pairs(10, 1, .5, 2, .5, 3, .5, 4, .5, 5, .5, 6, .5, 7, .5, 8, .5, 9, .5, 10, .5),
          60);
#endif
}

#ifdef CAN_UNWIND
static int frames;

static _Unwind_Reason_Code count_frame(struct _Unwind_Context *context, void *wanted) {
    frames += _Unwind_GetIP(context) == (uintptr_t)wanted;
    return _URC_NO_REASON;
}

static void *outer_return;

/* It runs inside the binding of a first call. */
static void *unwinding_lookup(void *context, const char *symbol) {
    (void)context, (void)symbol;
    _Unwind_Backtrace(count_frame, outer_return);
    return NULL;
}

__attribute__((noinline)) static void unwind_through_first_call(void) {
    int major = 0, minor = 0;
    outer_return = __builtin_return_address(0);
    EXPECT(cuda_dyn_use_lookup(CUDA_DYN_NVRTC, unwinding_lookup, NULL));
    EXPECT(nvrtcVersion(&major, &minor) == NVRTC_ERROR_INTERNAL_ERROR);
    EXPECT(frames == 1);
}
#endif

int main(int count, char **operands) {
    present = count == 1 || !SAME(operands[1], "missing");
    cuda_dyn_set_error_handler(count_report);
    set_errors(EDOM);
    for (int round = 1; round <= 3; round++) {
        pass_many();
        pass_structs();
        pass_scalars();
        EXPECT(fix_absent() == (present ? FIX_NO_FUNCTION : FIX_NO_LIBRARY));
        EXPECT(reports == (present ? 0 : 11 * round));
        EXPECT(errors_are(EDOM));
    }
#ifdef CAN_UNWIND
    unwind_through_first_call();
#endif
    return 0;
}
