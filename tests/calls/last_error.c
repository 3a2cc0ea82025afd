/* With -DRUNTIME a runtime whose cudaSetDevice fails with its argument, and that lacks cudaFree.
 * Otherwise a program that prints the last error after each step. */
#include <cuda_runtime_api.h>
#include <pthread.h>
#include <stdio.h>

#ifdef RUNTIME

static __thread cudaError_t last;

cudaError_t cudaSetDevice(int device) {
    return last = (cudaError_t)device;
}

cudaError_t cudaPeekAtLastError(void) {
    return last;
}

cudaError_t cudaGetLastError(void) {
    cudaError_t status = last;
    last = cudaSuccess;
    return status;
}

#else

static void *show(void *label) {
    int peeked = cudaPeekAtLastError(), first = cudaGetLastError();
    printf("%s %d %d %d\n", (const char *)label, peeked, first, cudaGetLastError());
    return NULL;
}

int main(void) {
    pthread_t thread;
    show("none");
    cudaFree(NULL);
    pthread_create(&thread, NULL, show, "other thread");
    pthread_join(thread, NULL);
    show("missing");
    cudaSetDevice(101);
    cudaFree(NULL);
    show("missing last");
    cudaFree(NULL);
    cudaSetDevice(101);
    show("missing first");
    puts(cudaGetErrorString(cudaFree(NULL)));
    return 0;
}

#endif
