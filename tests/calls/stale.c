/* The slots are emptied during a first call, and a second thread begins one before that ends. What
 * the first call found must not stay in the slot. */
#include <pthread.h>
#include <semaphore.h>
#include <stdint.h>
#include <stdio.h>

#include "cuda_dyn.h"

static pthread_t second;
static sem_t looking, finished;
static int lookups;

static int before(void) {
    return 1;
}

static int after(void) {
    return 2;
}

static void *call(void *unused) {
    cuInit(0);
    return unused;
}

static void *lookup(void *context, const char *symbol) {
    int turn = __atomic_add_fetch(&lookups, 1, __ATOMIC_SEQ_CST);
    (void)context, (void)symbol;
    if (turn == 1) {
        CUDA_DYN_OVERRIDE(cuInit, NULL);
        pthread_create(&second, NULL, call, NULL);
        sem_wait(&looking);
    } else if (turn == 2) {
        sem_post(&looking);
        sem_wait(&finished);
    }
    return (void *)(uintptr_t)(turn == 1 ? before : after);
}

int main(void) {
    sem_init(&looking, 0, 0);
    sem_init(&finished, 0, 0);
    cuda_dyn_use_lookup(CUDA_DYN_CUDA, lookup, NULL);
    int first = (int)cuInit(0);
    printf("%d %d\n", first, (int)cuInit(0));
    sem_post(&finished);
    return pthread_join(second, NULL);
}
