/* Decides which of the libraries' macros a standalone header restates. A program may test any
 * macro with #ifdef, so each one stays unless a rule here objects to it. */
#ifndef RESOLVE_STANDALONE_MACRO_RULES_H
#define RESOLVE_STANDALONE_MACRO_RULES_H

#include "model/macros.h"

typedef struct {
    const char *objection; /* why it is left out, or NULL */
    GPtrArray *expansion;  /* its body, with the libraries' macros expanded */
    GPtrArray *used;       /* those macros */
    bool needs_helpers;    /* they quote or paste its arguments, so it cannot be written expanded */
} Verdict;

Verdict judge_macro(const Model *model, const Macro *macro, GPtrArray *ignored);

/* What tokens[index] names in the model, if it is a name that is no member or tag: NULL or a
 * declaration. After struct, union or enum, it is looked up as a tag. */
Decl *declaration_at(const Model *model, GPtrArray *tokens, long index);

#endif
