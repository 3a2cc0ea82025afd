/* What the files of this folder share. parameters.c leads: it parses each architecture's view, has
 * types.c restate the highest one's types in C, and has agreement.c compare the others with it.
 * c_view.c and cxx_view.c then read the user's headers as a program's compiler will. */
#pragma once

#include "kernels/scan/kernel_scan.h"
#include "scan/parse.h"

static inline bool is_users(const KernelScan *scan, CXCursor cursor) {
    return is_users_file(scan, file_of(cursor));
}

/* entries.c */

/* Lists the kernels and variables of all targets. */
void entries_read(const KernelScan *scan);
/* The symbol as C++ mangles it, without what relocatable code puts before it. */
const char *plain_symbol(const char *symbol);

/* instances.c: their names. `functions` has the declaration of each of the scan's kernels. */
GPtrArray *instances_lacking(const KernelScan *scan, const CXCursor *functions);

/* types.c */

/* A struct, union, enum or typedef that a parameter reaches. */
typedef struct {
    CXCursor cursor;
    Decl *decl;
    Definition *definition; /* NULL unless it is restated */
    const char *problem;    /* why it is not */
    bool examined;
    bool foreign_pointee; /* it is a system header's, and a program may point to its own */
    GPtrArray *left_out;  /* the enumerators that C does not get */
} Reached;

typedef struct {
    const KernelScan *scan;
    GPtrArray *reached;
    GHashTable *reached_by_decl;
    GHashTable *taken;  /* names in C */
    GArray *pointed_to; /* structs that are still to be defined */
    const char *problem;
    unsigned depth;
} Translator;

Translator *translator_new(const KernelScan *scan);
/* NULL if C cannot express it; `problem` then says why, as in "holds a reference". */
Type *restate_parameter(Translator *self, CXType type, int64_t *size);
/* Defines the structs that have so far only been pointed to, settles what comes from shared
 * headers, and notes what is left out. */
void translator_finish(Translator *self);

/* layout.c */

/* Why a copy of its fields would not be the whole of the record, or NULL. */
const char *record_obstacle(CXCursor record, GArray *fields, bool users_own);
/* Gives the record and its members the packing and alignment that put each field where it is in
 * C++. Returns whether there are any such. */
bool record_reproduce_layout(Decl *record, CXType type, GArray *fields);

/* agreement.c */

typedef struct {
    const KernelScan *scan;
    const char *first, *second; /* the views, as in "on sm_90" and "in C" */
    GPtrArray *checks;          /* NULL unless the second view is a program's */
    GHashTable *seen;
    GPtrArray *queue;
    const char *problem;  /* the first difference */
    bool checks_one_type; /* the second view is C++'s, where other types may have private fields */
} Agreement;

Agreement *agreement_new(const KernelScan *scan, const char *first, const char *second,
                         GPtrArray *checks);
/* Each returns a difference, such as "P.n is int on sm_90, but float on sm_80", or NULL. */
const char *compare_kernels(Agreement *self, CXCursor first, CXCursor second);
const char *compare_declarations(Agreement *self, CXCursor a, CXCursor b);

/* host_parse.c */
Parse *parse_for_host(const KernelScan *scan, const char *path, const char *language);
bool parses(Parse *parse);
void finish_parse(const KernelScan *scan, Parse *parse);
bool defines_a_symbol(CXCursor cursor);
const char *meaning_of(CXTranslationUnit unit, CXCursor cursor, const char *file, bool first);

/* c_view.c */

/* Adds the shared headers to the scan's interface, and marks the definitions that they give. */
void c_view_compare(const KernelScan *scan, GPtrArray *reached);
/* Whether cuda.h or standard C has this name. NAME.h and NAME.c include those. */
bool is_reserved_name(const KernelScan *scan, const char *name);

/* cxx_view.c. `headers` are the real paths of those that define any reached type. */
void cxx_view_compare(const KernelScan *scan, GPtrArray *headers, GPtrArray *types);
