/* A standalone header restates the libraries' declarations, so that a program needs none of their
 * headers. A Restatement is the plan of one: what it holds, and in which order.
 *
 * Types and prototypes are printed from the model, where no macro is left, so they come first.
 * The macros follow. Inline functions and constants come last, as the headers wrote them. All of
 * this is planned once for each target and language, and the emitter weaves the results.
 *
 * plan.c chooses the declarations, and order.c puts each after what it depends on. macros.c and
 * bodies.c add what was written with macros, and guards.c deals with the libraries' own headers in
 * the same source file. cxx.c has what is particular to C++, and requirements.c finds the macros of
 * the includer that matter. The notes about what is left out are printed on the way. */
#pragma once

#include "model/model.h"
#include "model/targets.h"

typedef struct {
    const char *name;
    const char *definition; /* "NAME(a) body" */
    const Header *header;
    bool conditional;   /* it gives way to an earlier definition */
    const char *unless; /* the guard of the block that it stood in, or NULL */
} Define;

/* One declaration of the header. */
typedef struct {
    const Decl *decl;
    const Decl *defining; /* the struct, union or enum that a typedef writes out in place */
    bool forward;         /* without its fields or body */
    const char *unless;   /* as in a Define, or __cplusplus */
    const char *body;     /* or initialiser */
    /* A Define for each macro that meant something else where the body was written. One that was
     * not defined there has no definition. */
    GPtrArray *shadows;
    bool name_is_macro; /* a function-like one, which parentheses keep off */
} Statement;

/* What the includer's macros must be, for the declarations to be right. */
typedef struct {
    const char *violation; /* a condition for #if, true if they are not */
    const char *names;     /* of those macros */
    bool of_language;      /* one of them is the language's version */
} Requirement;

/* What the header holds for one target and language. */
typedef struct {
    const char *refusal;                   /* why it holds only an #error, or NULL */
    GPtrArray *includes;                   /* names of the C library's headers */
    GPtrArray *declarations, *definitions; /* Statements: without a body, and with one */
    GPtrArray *defines, *guards;           /* Defines */
    GPtrArray *requirements;
} Contents;

typedef struct {
    Contents contents[READING_COUNT]; /* those that are the same share their arrays */
    GPtrArray *feature_tests;         /* Defines that must come before the C library's headers */
    GPtrArray
        *presence_macros;     /* macros which tell that one of the libraries' headers came first */
    GPtrArray *poisoned_tags; /* tags which tell that one without a guard comes later */
    bool uses_math;
    bool has_cxx_forms;
} Restatement;

/* Gives a tag to each anonymous type that needs one. `ignored` holds globs of macros. */
Restatement *restatement_plan(Model *model, GPtrArray *ignored);

/* The last gate. Fails unless `header` compiles and has the layouts of the model. If only
 * C++'s own forms do not compile, they give way to C's, with a note. */
void restatement_verify(Restatement *plan, const Model *model, const char *header);

/* Whether a standalone header declares the function, which may be NULL. */
static inline bool is_declared(const Decl *function) {
    return function && function->chosen && function->visibility != SEEN_ELSEWHERE;
}
