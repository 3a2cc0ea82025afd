/* Makes calls for a loader that traces. The operand picks the scene. */
#include "threads.h"

#include "cuda_dyn.h"

static void call_each_kind(void) {
    CUdeviceptr pointer = 0;
    int stored = 0;
    fix_floats floats = {1, 2};
    dim3 grid = {1, 2, 3};
    set_errors(EDOM);
    EXPECT(cuMemAlloc(&pointer, 2048) == CUDA_ERROR_OUT_OF_MEMORY);
    cuMemFree(0xd000);
    cublasGetProperty(MINOR_VERSION, &stored);
    cudaLaunchKernel(NULL, grid, grid, NULL, 0, NULL);
    EXPECT(fix_skip((const char *)16, 1) == (const char *)17); /* a string that cannot be read */
    EXPECT(fix_halve(-3) == -1.5F && fix_negate(7) == -7 && fix_swap(floats).x == 2);
    fix_store(&stored, -4);
    EXPECT(stored == -4 && errors_are(EDOM));
}

static void print_call(const cuda_dyn_call *call) {
    EXPECT(fix_negate(1) == -1 && call->start_ns > 0 && call->thread > 0);
    printf("%d %s %s(%s) %s\n", call->library, call->name, call->symbol, call->arguments,
           call->result);
}

static void call_ten_times(void) {
    for (int i = 0; i < 10; i++)
        fix_negate(i);
}

static void work(int number) {
    (void)number;
    call_ten_times();
}

#ifndef _WIN32
static void call_or_fork(int number) {
    for (int i = 0; i < 20; i++)
        if (number == 0)
            in_child(call_ten_times);
        else
            call_ten_times();
}
#endif

int main(int count, char **operands) {
    const char *scene = count > 1 ? operands[1] : "";
    if (SAME(scene, "handler"))
        EXPECT(cuda_dyn_set_trace_handler(print_call));
    if (SAME(scene, "threads")) {
        race(16, work);
#ifndef _WIN32
    } else if (SAME(scene, "fork")) {
        in_child(call_ten_times);
        fix_negate(0);
        race(8, call_or_fork);
#endif
    } else {
        call_each_kind();
    }
    if (SAME(scene, "crash")) {
#ifdef _WIN32
        TerminateProcess(GetCurrentProcess(), 9);
#else
        raise(SIGKILL);
#endif
    }
    return 0;
}
