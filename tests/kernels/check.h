/* What the test programs share. They are C99 and C++11 alike. */
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cuda_dyn.h"

#define CHECK(condition) check(condition, #condition, __LINE__)

static char last_message[8192];

static inline void check(int holds, const char *condition, int line) {
    if (holds)
        return;
    printf("FAILED at line %d: %s\nThe last error was: %s\n", line, condition, last_message);
    exit(EXIT_FAILURE);
}

static inline void keep_message(const cuda_dyn_error *error) {
    snprintf(last_message, sizeof last_message, "%s", error->message);
}

static inline int reported(const char *text) {
    return strstr(last_message, text) != NULL;
}

#endif
