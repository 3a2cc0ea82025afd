/* Times cuCtxGetCurrent by each way of calling. The ways take turns, and each one's best round
 * counts, so that drift and other processes touch them alike. */
#include <cuda.h>
#include <stdio.h>
#include <time.h>

enum { WAYS = 4, ROUNDS = 200, CALLS = 100000 };

typedef CUcontext Loop(int calls);
Loop loop_direct, loop_assembly, loop_portable, loop_checked;

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(void) {
    Loop *const loops[WAYS] = {loop_direct, loop_assembly, loop_portable, loop_checked};
    const char *const names[WAYS] = {"direct linking", "assembly stubs", "portable stubs",
                                     "checked wrapper"};
    double best[WAYS] = {0};
    CUdevice device;
    CUcontext context;
    if (cuInit(0) || cuDeviceGet(&device, 0) || cuDevicePrimaryCtxRetain(&context, device) ||
        cuCtxSetCurrent(context)) {
        fputs("call_cost needs a GPU. `cuda-dyn doctor` says what is missing.\n", stderr);
        return 1;
    }
    for (int turn = 0; turn < ROUNDS * WAYS; turn++) {
        int way = turn % WAYS;
        double start = now_ns();
        if (loops[way](CALLS) != context) {
            fprintf(stderr, "%s gave another context\n", names[way]);
            return 1;
        }
        double each = (now_ns() - start) / CALLS;
        if (turn < WAYS || each < best[way])
            best[way] = each;
    }
    printf("cuCtxGetCurrent, best of %d rounds of %d calls:\n", ROUNDS, CALLS);
    for (int way = 0; way < WAYS; way++)
        printf("  %-16s %6.2f ns  %.3fx\n", names[way], best[way], best[way] / best[0]);
    return 0;
}
