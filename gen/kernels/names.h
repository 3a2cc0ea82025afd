/* Gives the kernels, variables and types of all sources their names in C, which has one scope. */
#ifndef KERNELS_NAMES_H
#define KERNELS_NAMES_H

#include "kernels/build.h"

/* A kernel or a variable. */
typedef struct {
    const char *name;
    const char *parameters; /* with the types' final names */
    const Entity *entity;
    const Source *source;
    unsigned module;
} Export;

typedef struct {
    GPtrArray *kernels, *variables;
    GPtrArray *definitions; /* each once, with final names */
} Exports;

Exports names_settle(GPtrArray *steps, const char *prefix);

#endif
