/* Runs the kernels of types.cu and other.cu, and those of the example, on a real GPU. */
#include <pthread.h>

#include "check.h"
#include "kernels.h"
#include "shared.h"
#include "types.h"

enum { THREADS = 8, LAUNCHES = 50, COUNTER_START = 100 };

static CUdevice device;
static CUdeviceptr cell;
static cuda_dyn_launch one;

static double result(CUresult launched) {
    double value = 0;
    CHECK(launched == CUDA_SUCCESS && cuCtxSynchronize_checked() == CUDA_SUCCESS);
    CHECK(cuMemcpyDtoH_checked(&value, cell, sizeof value) == CUDA_SUCCESS);
    return value;
}

static int counted(void) {
    CUdeviceptr address = 0;
    size_t bytes = 0;
    int value = 0;
    CHECK(counter_address(&address, &bytes) == CUDA_SUCCESS && bytes == sizeof value);
    CHECK(cuMemcpyDtoH_checked(&value, address, bytes) == CUDA_SUCCESS);
    return value - COUNTER_START;
}

static CUcontext new_context(void) {
    CUcontext context = NULL;
#if CUDA_VERSION >= 13000
    CHECK(cuCtxCreate_checked(&context, NULL, 0, device) == CUDA_SUCCESS);
#else
    CHECK(cuCtxCreate_checked(&context, 0, device) == CUDA_SUCCESS);
#endif
    return context;
}

static void check_parameters(Result *out) {
    CHECK(result(scalars_launch(one, out, true, 2, -4, 1LL << 40, 16, 200, 0.5f, 0.25)) ==
          (double)(1LL << 40) + 215.75);
    Packed packed = {1, 2};
    Params params = {.tag = 4, .weights = {0, 0, 8}, .pair = {0, 16}, .whole = 32, .high = 64};
    struct Box box = {{0, 0}, {0, 128}, BOTTOM};
    CHECK(result(structs_launch(one, out, packed, params, box)) == 260);
    cuda_dyn_float4 vector = {1, 2, 3, 4};
    cuda_dyn_half one_and_a_half = {0x3e00};
    CHECK(result(vendor_launch(one, out, vector, one_and_a_half, NULL, NULL)) == 5.5);
    outer_inner_Array_short_3 shorts = {{1, 2, 3}};
    CHECK(result(outer_inner_last_short_3_true_launch(one, out, shorts, outer_inner_Mode_Negate)) ==
          -6);
    CHECK(result(outer_inner_put_Result_ptr_float_launch(one, out, 7)) == -7);
    CHECK(result(total_int_float_launch(one, out, 3, 0.5f)) == 3.5);
    CHECK(result(unnamed_launch(one, out, 9, 0)) == 9);
    CHECK(result(types_twin_launch(one, out)) == 1);
    CHECK(result(other_twin_launch(one, out, (other_Params){20}, (Point){0, 2})) == 22);
    Pixel pixel = {Alpha, -3};
    CHECK(result(enums_launch(one, out, Yes, Byte_Top, Tiny_Least, pixel)) ==
          1000 + 255 - 128 + 30 - 3);
    int pair[] = {9, 4};
    CHECK(result(derived_launch_untyped(one, (void *[]){&out, pair})) == 5);
    puts("ok every kind of parameter arrives");
}

static int shared_limit(CUfunction function) {
    int limit = 0;
    cuFuncGetAttribute_checked(&limit, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, function);
    return limit;
}

static void check_configuration(Result *out) {
    enum { WORDS = 15000, MORE_BYTES = 64000 }; /* more than a kernel gets without asking */
    cuda_dyn_launch launch = {{1, 1, 3}, {1, 5, 1}, WORDS * sizeof(int), NULL};
    CUfunction function = NULL;
    CHECK(cuStreamCreate_checked(&launch.stream, CU_STREAM_NON_BLOCKING) == CUDA_SUCCESS);
    CHECK(result(staged_launch(launch, out, WORDS - 1)) == 15);
    CHECK(staged_function(&function) == CUDA_SUCCESS &&
          shared_limit(function) == (int)launch.shared_bytes);
    cuFuncSetAttribute_checked(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                               MORE_BYTES);
    launch.shared_bytes += sizeof(int);
    CHECK(result(staged_launch(launch, out, WORDS)) == 15 && shared_limit(function) == MORE_BYTES);
    launch.shared_bytes = 1 << 24;
    CHECK(staged_launch(launch, out, 0) == CUDA_ERROR_INVALID_VALUE &&
          reported("dynamic shared memory"));
    CHECK(reported("on_gpu.c:") && reported("staged_launch failed: CUDA_ERROR_INVALID_VALUE"));
    launch.shared_bytes = 48 << 10; /* too much only with the kernel's static shared memory */
    CHECK(result(staged_twice_launch(launch, out, 1)) == 3);
    puts("ok grid, block, large shared memory, the function handle and a refused launch");

    CUgraph graph = NULL;
    size_t nodes = 0;
    cuStreamBeginCapture_checked(launch.stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
    CHECK(saxpy_launch(launch = (cuda_dyn_launch){one.grid, one.block, MORE_BYTES, launch.stream},
                       0, 0, NULL, NULL) == CUDA_SUCCESS);
    CHECK(cuStreamEndCapture_checked(launch.stream, &graph) == CUDA_SUCCESS);
    CHECK(cuGraphGetNodes_checked(graph, NULL, &nodes) == CUDA_SUCCESS && nodes == 1);
    puts("ok a second set loads, and opts in to shared memory, while its stream is captured");
}

static void check_variables(void) {
    int table[] = {0, 0, 0, 41};
    CUdeviceptr address = 0;
    CHECK(outer_inner_table_address(&address, NULL) == CUDA_SUCCESS);
    cuMemcpyHtoD_checked(address, table, sizeof table);
    CHECK(count_launch(one) == CUDA_SUCCESS && counted() == 42);
    CHECK(types_unload() == CUDA_SUCCESS && types_load() == CUDA_SUCCESS && counted() == 0);
    puts("ok __constant__ and __device__ variables, unloading and loading");
}

static void *count_in_both(void *contexts) {
    for (int i = 0; i < 3 * LAUNCHES; i++) {
        cuCtxSetCurrent(((CUcontext *)contexts)[i % 3 == 0]);
        CHECK(count_launch(one) == CUDA_SUCCESS);
    }
    return NULL;
}

static void check_threads(void) {
    CUcontext contexts[] = {new_context(), new_context()};
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, count_in_both, contexts) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < 2; i++) {
        cuCtxSetCurrent(contexts[i]);
        CHECK(counted() == (2 - i) * THREADS * LAUNCHES);
        cuCtxDestroy_checked(contexts[i]);
    }
    puts("ok threads race for the first launch in two contexts");
}

static void check_remade_contexts(void) {
    for (int round = 0; round < 3; round++) {
        CUcontext context = new_context();
        CHECK(count_launch(one) == CUDA_SUCCESS && counted() == 1);
        cuCtxDestroy_checked(context);
        CHECK(cuDevicePrimaryCtxReset_checked(device) == CUDA_SUCCESS);
        cuDevicePrimaryCtxRetain_checked(&context, device);
        cuCtxSetCurrent(context);
        CHECK(count_launch(one) == CUDA_SUCCESS && counted() == 1);
    }
    cuDevicePrimaryCtxReset_checked(device);
    CHECK(count_launch(one) != CUDA_SUCCESS && reported("count_launch failed"));
    puts("ok contexts that are destroyed or reset, and made again");
}

int main(void) {
    cuda_dyn_set_error_handler(keep_message);
    one = cuda_dyn_launch_1d(1, 1);
    CHECK(count_launch(one) == CUDA_ERROR_NOT_INITIALIZED);
    CHECK(cuInit_checked(0) == CUDA_SUCCESS && cuDeviceGet_checked(&device, 0) == CUDA_SUCCESS);
    CHECK(count_launch(one) == CUDA_ERROR_INVALID_CONTEXT && reported("needs a current context"));
    puts("ok a launch without a context says so");
    CUcontext context = NULL;
    cuDevicePrimaryCtxRetain_checked(&context, device);
    cuCtxSetCurrent(context);
    cuMemAlloc_checked(&cell, sizeof(double));
    check_parameters((Result *)cell);
    check_configuration((Result *)cell);
    check_variables();
    check_threads();
    check_remade_contexts();
    return 0;
}
