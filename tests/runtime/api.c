/* Checked wrappers, error strings, probing and overrides: first without the driver, then with a
 * fake one. CUDA_DYN_CUDA_LIBRARY names "driver.dll", which is "driver.later" at the start. */
#include "support.h"

#include "cuda_dyn.h"

CUresult query_per_thread(void);

static struct {
    int count, line, status;
    char call[64], name[64], text[64], reason[4096], message[4096];
} last;

static void keep_error(const cuda_dyn_error *error) {
    EXPECT(strstr(error->file, "api.c") != NULL);
    last.count++;
    last.line = error->line;
    last.status = error->status;
#define KEEP(field) snprintf(last.field, sizeof last.field, "%s", error->field)
    KEEP(call), KEEP(name), KEEP(text), KEEP(reason), KEEP(message);
    set_errors(ERANGE);
}

static CUresult failing_alloc(CUdeviceptr *pointer, size_t size) {
    (void)pointer, (void)size;
    return CUDA_ERROR_SHARED_OBJECT_INIT_FAILED;
}

static CUresult doubling_alloc(CUdeviceptr *pointer, size_t size) {
    return CUDA_DYN_REAL(cuMemAlloc)(pointer, 2 * size);
}

static const char *driver_string(CUresult (*function)(CUresult, const char **), int status) {
    const char *string = NULL;
    function((CUresult)status, &string);
    EXPECT(string != NULL);
    return string;
}

static void without_driver(void) {
    CUdeviceptr pointer = 0;
    const char *why = cuda_dyn_load_error(CUDA_DYN_CUDA);
    EXPECT(!CUDA_DYN_HAS(cuMemAlloc) && !CUDA_DYN_REAL(cuMemAlloc));
    EXPECT(cuInit_checked(0) == CUDA_ERROR_SHARED_OBJECT_INIT_FAILED);
    EXPECT(SAME(last.name, "CUDA_ERROR_SHARED_OBJECT_INIT_FAILED") && last.status == 303);
    EXPECT(*why && SAME(last.reason, why) && strstr(last.message, why));

    const char *line = driver_string(cuGetErrorString, 303);
    EXPECT(strstr(line, "cannot load the CUDA driver") && strchr(why, '\n') && !strchr(line, '\n'));
    EXPECT(SAME(driver_string(cuGetErrorName, 303), "CUDA_ERROR_SHARED_OBJECT_INIT_FAILED"));
    EXPECT(SAME(driver_string(cuGetErrorString, 2), "CUDA_ERROR_OUT_OF_MEMORY"));
    EXPECT(SAME(driver_string(cuGetErrorName, 987), "unknown status 987"));
    EXPECT(cuGetErrorString(CUDA_SUCCESS, NULL) != CUDA_SUCCESS);

    /* Once the function is there, the loader is not the cause of the same status. */
    EXPECT(cuMemAlloc(&pointer, 1) == CUDA_ERROR_SHARED_OBJECT_INIT_FAILED);
    EXPECT(CUDA_DYN_OVERRIDE(cuMemAlloc, failing_alloc) && CUDA_DYN_HAS(cuMemAlloc));
    EXPECT(cuMemAlloc_checked(&pointer, 1) == 303 && !*last.reason);
    CUDA_DYN_OVERRIDE(cuMemAlloc, NULL);
    EXPECT(!CUDA_DYN_HAS(cuMemAlloc));
}

static void without_other_libraries(void) {
    int value = 0;
    char message[32] = "";
    EXPECT(cudaRuntimeGetVersion(&value) == cudaErrorInsufficientDriver);
    EXPECT(strstr(cudaGetErrorString(cudaErrorInsufficientDriver), "cannot load") != NULL);
    EXPECT(SAME(cudaGetErrorName(cudaErrorMemoryAllocation), "cudaErrorMemoryAllocation"));
    cublasStatus_t status = cublasGetProperty(MAJOR_VERSION, &value);
    EXPECT(CUDA_DYN_CHECK_CUBLAS(status) == CUBLAS_STATUS_NOT_INITIALIZED);
    EXPECT(SAME(last.call, "status") && strstr(last.reason, "cannot load cuBLAS"));
    CUDA_DYN_CHECK_CUBLAS(CUBLAS_STATUS_ALLOC_FAILED);
    EXPECT(SAME(last.name, "CUBLAS_STATUS_ALLOC_FAILED") && !*last.reason);
    cudnnGetLastErrorString(message, sizeof message);
    EXPECT(strstr(message, "cannot load cuDNN") && strlen(message) == sizeof message - 1);
    EXPECT(!cuda_dyn_load(1000) && strstr(cuda_dyn_load_error(1000), "generated without"));
}

static void check_statuses(void) {
    CUdeviceptr pointer = 0;
    size_t size = 1024;
    char expected[1024];
    int before = last.count;
    EXPECT(cuMemAlloc_checked(&pointer, size++) == CUDA_SUCCESS && pointer == 0xd400);
    EXPECT(cuStreamQuery_checked(NULL) == CUDA_ERROR_NOT_READY);
    EXPECT(size == 1025 && last.count == before);

    const int line = __LINE__ + 1;
    CUresult status = cuMemAlloc_checked(&pointer, size++);
    EXPECT(status == CUDA_ERROR_OUT_OF_MEMORY && size == 1026 && last.count == before + 1);
    EXPECT(last.line == line && SAME(last.text, "out of memory") && !*last.reason);
    snprintf(expected, sizeof expected,
             "%s:%d: cuMemAlloc(&pointer, size++) failed: CUDA_ERROR_OUT_OF_MEMORY (2): "
             "out of memory",
             __FILE__, line);
    EXPECT(SAME(last.message, expected));

    CUDA_DYN_CHECK_CUDA((CUresult)987);
    EXPECT(strstr(last.message, "failed: unknown status (987)") != NULL);
    EXPECT(SAME(driver_string(cuGetErrorString, 2), "out of memory"));
    EXPECT(SAME(driver_string(cuGetErrorString, 987), "unknown status 987"));
    EXPECT(SAME(driver_string(cuGetErrorName, 2), "CUDA_ERROR_OUT_OF_MEMORY"));
}

static void miss_functions(void) {
    CUdeviceptr pointer = 0;
    EXPECT(!CUDA_DYN_HAS(cuMemAllocAsync) && CUDA_DYN_HAS(cuMemAlloc));
    EXPECT(cuMemAllocAsync_checked(&pointer, 1, NULL) == CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND);
    EXPECT(strstr(last.reason, "which is version 11.1; it came with CUDA 11.2") != NULL);
    EXPECT(strstr(last.reason, cuda_dyn_path(CUDA_DYN_CUDA)) != NULL);
    /* The driver has cuMemFree, but the header means cuMemFree_v2. */
    EXPECT(cuMemFree(pointer) == CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND);
}

static void override_bound_function(void) {
    CUdeviceptr pointer = 0;
    CUDA_DYN_OVERRIDE(cuMemAlloc, doubling_alloc);
    EXPECT(cuMemAlloc(&pointer, 8) == CUDA_SUCCESS && pointer == 0xd010);
    CUDA_DYN_OVERRIDE(cuMemAlloc, NULL);
    EXPECT(cuMemAlloc(&pointer, 8) == CUDA_SUCCESS && pointer == 0xd008);
}

static size_t supplied_version(void) {
    return 42;
}

static void *lookup(void *context, const char *symbol) {
    set_errors(ERANGE);
    return SAME(symbol, (const char *)context) ? FUNCTION(void *, supplied_version) : NULL;
}

static void supply_lookup(void) {
    static char symbol[] = "cublasLtGetVersion";
    EXPECT(!cuda_dyn_load(CUDA_DYN_CUBLASLT) && !cuda_dyn_use_handle(CUDA_DYN_CUBLASLT, NULL));
    EXPECT(cuda_dyn_use_lookup(CUDA_DYN_CUBLASLT, lookup, symbol) && cublasLtGetVersion() == 42);
    EXPECT(!cuda_dyn_use_lookup(CUDA_DYN_CUBLASLT, lookup, symbol));
    EXPECT(!cuda_dyn_use_lookup(CUDA_DYN_CUDA, lookup, symbol));
}

static size_t newer_version(void) {
    return 43;
}

static void *lookup_and_override(void *context, const char *symbol) {
    (void)context, (void)symbol;
    CUDA_DYN_OVERRIDE(cudnnGetVersion, newer_version);
    return FUNCTION(void *, supplied_version);
}

/* The call that was under way gets the old function, and must not leave that in the slot. */
static void override_during_first_call(void) {
    EXPECT(cuda_dyn_use_lookup(CUDA_DYN_CUDNN, lookup_and_override, NULL));
    EXPECT(cudnnGetVersion() == 42);
    EXPECT(cudnnGetVersion() == 43);
}

int main(void) {
    EXPECT(cuda_dyn_set_error_handler(keep_error) == cuda_dyn_print_error);
    set_errors(EDOM);
    without_driver();
    without_other_libraries();
    EXPECT(errors_are(EDOM));

    const char *earlier = cuda_dyn_load_error(CUDA_DYN_CUDA);
    EXPECT(rename("driver.later", "driver.dll") == 0);
    set_errors(EDOM);
    EXPECT(cuInit(0) == CUDA_ERROR_SHARED_OBJECT_INIT_FAILED);
    cuda_dyn_retry();
    EXPECT(cuda_dyn_load(CUDA_DYN_CUDA) && strstr(earlier, "cannot load the CUDA driver"));
    check_statuses();
    miss_functions();
    override_bound_function();
    supply_lookup();
    override_during_first_call();
    EXPECT(query_per_thread() == CUDA_SUCCESS && cuStreamQuery(NULL) == CUDA_ERROR_NOT_READY);
    EXPECT(errors_are(EDOM));
    const int *init_count = (const int *)cuda_dyn_symbol(CUDA_DYN_CUDA, "fake_init_count");
    EXPECT(*init_count == 0 && cuInit(0) == CUDA_SUCCESS && *init_count == 1);
    EXPECT(!cuda_dyn_set_trace_handler(NULL));

    EXPECT(cuda_dyn_set_error_handler(NULL) == keep_error);
    CUDA_DYN_CHECK_CUDA(CUDA_ERROR_INVALID_VALUE);
    cuda_dyn_set_error_handler(cuda_dyn_exit_on_error);
    CUDA_DYN_CHECK_CUDA(CUDA_ERROR_NO_DEVICE);
    return 0;
}
