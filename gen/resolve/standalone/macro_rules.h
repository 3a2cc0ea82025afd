/* Decides which of the libraries' macros a standalone header restates. A program may test any
 * macro with #ifdef, so each one stays unless a rule here objects to it. */
#pragma once

#include "model/macros.h"
#include "resolve/standalone/restatement.h"

typedef struct {
    const char *objection; /* why it is left out, or NULL */
    bool surprising;       /* a program may miss it, and nobody asked for that */
    const char *definition;
    GPtrArray *expansion; /* its body, with the libraries' macros expanded */
    GPtrArray *helpers;   /* the macros that `definition` needs */
} Verdict;

/* `ignored` holds the globs of --ignore-macro. */
Verdict judge_macro(const Model *model, GPtrArray *ignored, const Macro *macro);

Define *define_new(const Macro *macro, bool conditional);

/* Nothing at all, or nothing but attributes, qualifiers and the like. */
bool only_decorates(GPtrArray *tokens);

/* Whether defining the name could not break the compiler or the C library. */
bool is_free_to_define(const Macro *macro);

/* Whether stddef.h or stdint.h, which every standalone header includes, has the name. */
bool is_always_included(const char *name);

/* What tokens[index] names in the model, if it is a name that is no member or tag: NULL or a
 * declaration. After struct, union or enum, it is looked up as a tag. */
Decl *declaration_at(const Model *model, GPtrArray *tokens, long index);
