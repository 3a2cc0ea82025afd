/* A job is one small use of a real library. It prints what it measured on one line, and ends the
 * program with status 1 if that is wrong, or if a checked wrapper reports a failure. */
#ifndef JOB_H
#define JOB_H

#include "cuda_dyn.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

void job_add(const char *name, void (*run)(void));
__attribute__((noreturn)) void job_fail(const char *file, int line, const char *condition);

#ifdef __cplusplus
}
#endif

#define JOB(name)                                                                                  \
    static void job_##name(void);                                                                  \
    __attribute__((constructor)) static void add_##name(void) {                                    \
        job_add(#name, job_##name);                                                                \
    }                                                                                              \
    static void job_##name(void)

#define EXPECT(condition) ((condition) ? (void)0 : job_fail(__FILE__, __LINE__, #condition))
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

#endif
