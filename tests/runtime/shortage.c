/* Makes each allocation of a first call fail in turn, and then its descriptors. Whatever fails, the
 * library must come from the folder that is the operand, at once or at the next call. */
#include "threads.h"

#include "cuda_dyn.h"

#include <fcntl.h>
#include <sys/resource.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);
void __libc_free(void *memory);

static long countdown = -1, allocations, live;
static int lasting; /* all later allocations fail too */
static const char *folder;

static int is_refused(void) {
    allocations++;
    if (countdown < 0 || (countdown > 0 && countdown--))
        return 0;
    countdown = lasting ? 0 : -1;
    errno = ENOMEM;
    return 1;
}

static void *counted(void *memory) {
    live += memory != NULL;
    return memory;
}

void *malloc(size_t size) {
    return is_refused() ? NULL : counted(__libc_malloc(size));
}

void *calloc(size_t count, size_t size) {
    return is_refused() ? NULL : counted(__libc_calloc(count, size));
}

void *realloc(void *old, size_t size) {
    if (!old)
        return malloc(size);
    return is_refused() ? NULL : __libc_realloc(old, size);
}

void free(void *memory) {
    live -= memory != NULL;
    __libc_free(memory);
}

static void expect_right_files(void) {
    int value = 0;
    EXPECT(cublasGetProperty(MAJOR_VERSION, &value) == CUBLAS_STATUS_SUCCESS && value == 77);
    EXPECT(strstr(cuda_dyn_path(CUDA_DYN_CUBLAS), folder) != NULL);
    EXPECT(strstr(cuda_dyn_path(CUDA_DYN_CUBLASLT), folder) != NULL);
    EXPECT(strstr(cuda_dyn_path(CUDA_DYN_CUDA), folder) != NULL);
}

static long failing;

static void call_without_memory(void) {
    int value = 0;
    countdown = failing;
    cublasStatus_t status = cublasGetProperty(MAJOR_VERSION, &value);
    countdown = -1;
    EXPECT(status == CUBLAS_STATUS_SUCCESS || status == CUBLAS_STATUS_NOT_INITIALIZED);
    expect_right_files();
}

static void call_without_descriptors(void) {
    struct rlimit limit, none;
    int value = 0;
    getrlimit(RLIMIT_NOFILE, &limit);
    none = limit;
    none.rlim_cur = 0;
    setrlimit(RLIMIT_NOFILE, &none);
    EXPECT(cublasGetProperty(MAJOR_VERSION, &value) == CUBLAS_STATUS_NOT_INITIALIZED);
    long before = live;
    for (int i = 0; i < 10; i++)
        EXPECT(strstr(cuda_dyn_load_error(CUDA_DYN_CUBLAS), "ran short") != NULL);
    EXPECT(live == before);
    setrlimit(RLIMIT_NOFILE, &limit);
    expect_right_files();
}

static void retry_in_vain(void) {
    EXPECT(!cuda_dyn_load(CUDA_DYN_CUDNN));
    cuda_dyn_retry();
    const char *text = cuda_dyn_load_error(CUDA_DYN_CUDNN);
    long before = live;
    int descriptor = dup(0);
    close(descriptor);
    for (int i = 0; i < 10; i++) {
        cuda_dyn_retry();
        EXPECT(!cuda_dyn_load(CUDA_DYN_CUDNN));
    }
    EXPECT(live == before && dup(0) == descriptor && strstr(text, "incomplete"));
}

int main(int count, char **operands) {
    EXPECT(count == 2);
    folder = operands[1];
    in_child(call_without_descriptors);
    in_child(retry_in_vain);
    int ends[2];
    EXPECT(pipe(ends) == 0);
    if (fork() == 0) {
        allocations = 0;
        cuda_dyn_load(CUDA_DYN_CUBLAS);
        _exit(write(ends[1], &allocations, sizeof allocations) < 0);
    }
    long total = 0;
    EXPECT(read(ends[0], &total, sizeof total) > 0 && wait(NULL) > 0 && total > 50);
    for (lasting = 0; lasting < 2; lasting++)
        for (failing = 0; failing < total; failing++)
            in_child(call_without_memory);
    return 0;
}
