/* A standalone header restates the libraries' declarations, so that a program needs none of their
 * headers. A Restatement is the plan of one: what it holds, and in which order. plan.c chooses
 * the declarations, order.c puts each after what it depends on, and macros.c adds the macros.
 * The notes about what is left out are printed on the way, and the emitter decides nothing. */
#ifndef RESOLVE_STANDALONE_RESTATEMENT_H
#define RESOLVE_STANDALONE_RESTATEMENT_H

#include "model/model.h"

/* One declaration of the header. */
typedef struct {
    const Decl *decl;
    const Decl *defining; /* the struct, union or enum that a typedef writes out in place */
    bool forward;         /* only "struct name;" */
} Statement;

typedef struct {
    const char *name, *definition;
    bool conditional; /* it stands under #ifndef */
} Define;

typedef struct {
    GPtrArray *includes; /* the C library's headers that it needs */
    GPtrArray *statements, *defines;
    GPtrArray *guards;    /* of the headers that it stands in for */
    GPtrArray *signs;     /* macros which tell that one of those headers came first */
    GPtrArray *tripwires; /* tags which tell that one without a guard comes later */
    GPtrArray *decorations;
    const Library *decorated; /* whose headers expect those */
    bool uses_math;
} Restatement;

/* Gives a tag to each anonymous type that needs one. `ignored` holds globs of macros. */
const Restatement *restatement_plan(Model *model, GPtrArray *ignored, bool verbose);

/* Whether a standalone header declares the function, which may be NULL. */
static inline bool is_declared(const Decl *function) {
    return function && function->chosen && function->visibility != SEEN_ELSEWHERE;
}

#endif
