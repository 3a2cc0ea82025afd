/* Makes a first call while another thread is inside the OS loader, and counts its allocations. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>

#include "sample.h"

void *__libc_malloc(size_t size);

static __thread int allocations, stalls;
static sem_t stalled, called;

/* dlopen allocates while it holds its lock. */
void *malloc(size_t size) {
    allocations++;
    if (stalls) {
        stalls = 0;
        sem_post(&stalled);
        sem_wait(&called);
    }
    return __libc_malloc(size);
}

static void *open_another(void *unused) {
    stalls = !unused;
    return dlopen("libm.so.6", RTLD_NOW);
}

int main(void) {
    pthread_t thread;
    int number = sample_number();
    sem_init(&stalled, 0, 0);
    sem_init(&called, 0, 0);
    pthread_create(&thread, NULL, open_another, NULL);
    sem_wait(&stalled);
    allocations = 0;
    int picked = sample_picked(), count = allocations;
    sem_post(&called);
    pthread_join(thread, NULL);
    printf("%d %d, %d allocations\n", number, picked, count);
    return 0;
}
