/* Plays race.c's round many times with the same threads, which TSan is slow to start. Each round
 * has a fresh copy of the loader, and begins with none of the libraries in the process.
 * Usage: race_again ROUNDS MODULE LIBRARY... */
#include "threads.h"

static char **operands;
static void *module;

static void unload_all(void) {
    close_library(module);
    for (char **name = operands + 2; *name; name++)
        for (void *handle; (handle = resident_library(*name)) != NULL;) {
            close_library(handle);
            close_library(handle); /* one of the references that the loader keeps */
        }
}

static void play_rounds(int number) {
    for (long rounds = strtol(operands[1], NULL, 10); rounds > 0; rounds--) {
        if (number == 0)
            EXPECT((module = open_library(operands[2])) != NULL);
        pthread_barrier_wait(&gate);
        FUNCTION(void (*)(int), find_symbol(module, "make_first_calls"))(number);
        pthread_barrier_wait(&gate);
        if (number == 0)
            unload_all();
    }
}

int main(int count, char **arguments) {
    EXPECT(count > 3);
    operands = arguments;
    race(MOST_THREADS, play_rounds);
    return 0;
}
