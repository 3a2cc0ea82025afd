/* Threads that start together, and children after fork. */
#ifndef THREADS_H
#define THREADS_H

#include "support.h"

enum { MOST_THREADS = 64 };

static void (*thread_work)(int number);

#ifdef _WIN32

static HANDLE gate;

static DWORD WINAPI start_thread(void *number) {
    WaitForSingleObject(gate, INFINITE);
    thread_work((int)(intptr_t)number);
    return 0;
}

static inline void race(int count, void (*work)(int number)) {
    HANDLE threads[MOST_THREADS];
    thread_work = work;
    gate = CreateEventW(NULL, TRUE, FALSE, NULL);
    for (intptr_t i = 0; i < count; i++)
        EXPECT((threads[i] = CreateThread(NULL, 0, start_thread, (void *)i, 0, NULL)) != NULL);
    SetEvent(gate);
    WaitForMultipleObjects((DWORD)count, threads, TRUE, INFINITE);
}

#else

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_barrier_t gate;

static void *start_thread(void *number) {
    pthread_barrier_wait(&gate);
    thread_work((int)(intptr_t)number);
    return NULL;
}

static inline void race(int count, void (*work)(int number)) {
    pthread_t threads[MOST_THREADS];
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 17);
    thread_work = work;
    pthread_barrier_init(&gate, NULL, (unsigned)count);
    for (intptr_t i = 0; i < count; i++)
        EXPECT(pthread_create(&threads[i], &small, start_thread, (void *)i) == 0);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

/* Returns the child's process id, once it has succeeded. */
static inline pid_t in_child(void (*work)(void)) {
    int status = -1;
    pid_t child = fork();
    if (child == 0) {
        work();
        exit(0);
    }
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
    return child;
}

#endif
#endif
