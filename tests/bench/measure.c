/* Runs commands in turn, several times, so that a drift of the machine meets them all alike.
 * Usage: measure ROUNDS COMMAND... [--vs COMMAND...]...
 * Prints each command's least wall time in ms and its peak memory in MiB, on one line. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_COMMANDS = 16 };

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* A command that fails ends the measurement, unless MAY_FAIL is set. */
static double run(char **command, double *memory_mib) {
    double start = now_ms();
    pid_t child = fork();
    if (child == 0) {
        int nowhere = open("/dev/null", O_WRONLY);
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
        if (command[0])
            execvp(command[0], command);
        _exit(127);
    }
    int status = 0;
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) < 0 || (status != 0 && !getenv("MAY_FAIL"))) {
        fprintf(stderr, "measure: %s failed\n", command[0]);
        exit(1);
    }
    *memory_mib = (double)usage.ru_maxrss / 1024;
    return now_ms() - start;
}

int main(int argc, char **argv) {
    if (argc < 3)
        return 2;
    char **commands[MOST_COMMANDS] = {argv + 2};
    double best[MOST_COMMANDS] = {0}, memory[MOST_COMMANDS] = {0};
    int count = 1;
    for (int i = 3; i < argc && count < MOST_COMMANDS; i++)
        if (strcmp(argv[i], "--vs") == 0) {
            argv[i] = NULL;
            commands[count++] = argv + i + 1;
        }
    for (long round = 0, rounds = strtol(argv[1], NULL, 10); round < rounds; round++)
        for (int i = 0; i < count; i++) {
            double time = run(commands[i], &memory[i]);
            best[i] = round == 0 || time < best[i] ? time : best[i];
        }
    for (int i = 0; i < count; i++)
        printf("%.3f %.1f%c", best[i], memory[i], i + 1 < count ? ' ' : '\n');
    return 0;
}
