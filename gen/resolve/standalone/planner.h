/* What the files of this folder share while they make a Restatement. */
#ifndef RESOLVE_STANDALONE_PLANNER_H
#define RESOLVE_STANDALONE_PLANNER_H

#include "resolve/standalone/restatement.h"

typedef struct {
    const Model *model;
    Restatement *plan;
    GHashTable *declared, *defined; /* declarations that have a statement, in part or whole */
    GPtrArray *pending;             /* records that were reached through a pointer */
    unsigned anonymous_count, depth;
    bool in_packed; /* within a struct under #pragma pack */
} Planner;

void restate(Planner *self, Decl *decl);
/* The types that a function takes and returns. */
void restate_signature(Planner *self, const Decl *function);
/* Whatever the tokens name. */
void restate_names(Planner *self, GPtrArray *tokens);
void restate_macros(Planner *self, GPtrArray *ignored, bool verbose);

#endif
