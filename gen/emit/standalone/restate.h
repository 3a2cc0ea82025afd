/* Writes declarations again, each after everything that it depends on. */
#ifndef EMIT_STANDALONE_RESTATE_H
#define EMIT_STANDALONE_RESTATE_H

#include "model/model.h"

typedef struct {
    const Model *model;
    GString *out;
    GPtrArray *includes;  /* the C library's headers that the text needs */
    GHashTable *declared; /* declarations that have been written, in part or whole */
    GHashTable *defined;
    GPtrArray *pending; /* records that were reached through a pointer */
    unsigned anonymous_count, depth;
    bool in_packed; /* within a struct under #pragma pack */
    bool uses_math;
} Restater;

Restater restater_new(const Model *model);

/* A type, a constant or a function. */
void restate(Restater *self, Decl *decl);
/* The types that a function takes and returns. */
void restate_signature(Restater *self, const Decl *function);
/* Whatever the tokens name. */
void restate_names(Restater *self, GPtrArray *tokens);
/* The records that have only been declared so far. */
void restate_pending(Restater *self);

#endif
