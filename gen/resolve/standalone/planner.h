/* What the files of this folder share while they plan the Contents for one target. */
#pragma once

#include "resolve/standalone/macro_rules.h"

typedef struct {
    const Model *model; /* as the target sees the headers */
    const Model *host;  /* as libclang itself does; only this one is resolved, and has a C++ view */
    GPtrArray *ignored; /* globs of macros */
    Restatement *plan;
    Contents *contents;
    GHashTable *declared, *defined; /* declarations that have a statement, in part or whole */
    GHashTable *macros;             /* by name, those that the header defines */
    GHashTable *settings; /* others' headers that hold only macros, and are restated too */
    GPtrArray *blocks;    /* guards of less than a whole header */
    GPtrArray *pending;   /* records that were reached through a pointer */
    unsigned anonymous_count, depth;
    bool in_packed; /* within a struct under #pragma pack */
} Planner;

/* order.c */
void restate(Planner *self, Decl *decl);
/* The types that a function takes and returns. */
void restate_signature(Planner *self, const Decl *function);
/* Whatever the tokens name. */
void restate_names(Planner *self, GPtrArray *tokens);

/* macros.c */
/* Returns the tokens of each macro's expansion, whose names are still to be restated. */
GPtrArray *restate_macros(Planner *self);
void report_macros(const Planner *self);
/* What the name stands for in the standalone header, or NULL. */
const Macro *macro_in_header(const Planner *self, const char *name);

/* bodies.c: gives the statement its body. Returns runs of tokens whose names must come first. */
GPtrArray *write_body(Planner *self, Statement *statement);

/* guards.c */
GPtrArray *find_blocks(const Model *model);
/* The name of the innermost of `blocks` around the place, or NULL. */
const char *guard_around(const Planner *self, const Header *header, unsigned offset);
void restate_guards(const Planner *self);
void watch_unguarded_headers(const Planner *self);

/* cxx.c. `left_out` holds the names that only C++ has, and that were not read. */
/* A macro that needs one of them gets C's form, or else joins them. */
void settle_cxx_macros(const Model *model, const Model *in_c, GHashTable *left_out);
void name_cxx_left_out(const Planner *self, GHashTable *left_out, GPtrArray *names);
void keep_built_in_as_c(Contents *cxx, const Contents *c, const Model *host);
void give_cxx_the_c_forms(Restatement *plan, int target);

/* requirements.c */
GPtrArray *find_requirements(const Model *model, bool as_cxx);
