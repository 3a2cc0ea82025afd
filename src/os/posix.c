/* What Linux and the other POSIX systems have in common. */
#include "os/os.h"
#include "os/system_headers.h"

#ifndef _WIN32

CUDA_DYN_PRIVATE struct cuda_dyn_errno cuda_dyn_os_save_errno(void) {
    struct cuda_dyn_errno saved = {errno, 0};
    return saved;
}

CUDA_DYN_PRIVATE void cuda_dyn_os_restore_errno(struct cuda_dyn_errno saved) {
    errno = saved.libc;
}

CUDA_DYN_PRIVATE int cuda_dyn_os_is_absolute(const char *path) {
    return *path == '/';
}

#ifdef CUDA_DYN_TRACE

CUDA_DYN_PRIVATE uint64_t cuda_dyn_os_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

CUDA_DYN_PRIVATE uint64_t cuda_dyn_os_thread(void) {
#ifdef __linux__
    return (uint64_t)syscall(SYS_gettid);
#else
    return (uint64_t)(uintptr_t)pthread_self();
#endif
}

CUDA_DYN_PRIVATE FILE *cuda_dyn_os_create(const char *path) {
    return fopen(path, "we");
}

#endif
#endif
