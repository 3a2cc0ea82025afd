/* A view is one parse, being read into the model. The first view is the header as C. The second
 * is C++ with the variant macros defined, and adds only what the first lacks. */
#pragma once

#include "model/model.h"
#include "model/targets.h"
#include "scan/parse.h"

#define C_LIBRARY_IN_CXX                                                                           \
    "cassert cerrno cfloat cinttypes climits cmath cstdarg cstddef cstdint cstdio cstdlib cstring ctime cwchar"

/* The descriptions' preludes, which exist only in memory. */
#define PRELUDE_PATH IN_MEMORY "[library] prelude"

typedef struct {
    Model *model;
    CXTranslationUnit unit;
    bool is_cxx;
    const Target *target;    /* NULL unless the view is of another target */
    const Model *in_c;       /* if this is the target's reading as C++, which is a first view too */
    GHashTable *only_in_cxx; /* names that such a reading passes over */
    const char *obstacle;    /* why it is of no use, or NULL */
    bool main_is_synthetic;
    bool restating;              /* read what only a standalone header needs, too */
    GHashTable *headers_by_path; /* shared between the views */
    GHashTable *headers;         /* by CXFile */
    GHashTable *decls;           /* by canonical declaration */
    GHashTable *parameter_types; /* by CXType */
    GHashTable *symbol_versions; /* "symbol@VERSION", by the name that .symver gives it */
    GPtrArray *packings;
    GArray *incomplete; /* records whose fields are still to be read */
    unsigned depth;
    GHashTable *conditions; /* by header, for conditions.c */
} View;

View *view_new(Model *model, const Parse *parse, bool is_cxx, const View *earlier);

static inline GHashTable *view_macros(const View *self) {
    return self->is_cxx ? self->model->variant_macros : self->model->macros_by_name;
}

/* scan.c */
Parse *view_prepare_target(const ScanRequest *request, bool as_cxx); /* not started yet */
void view_read(View *view);

/* further.c */
/* A parse of the request's file as C++, followed by the further headers. */
Parse *further_parse_new(const ScanRequest *request);
/* Marks the headers that only that ending brought in, and says if they had errors. */
void further_settle(Model *model, const Parse *parse);

/* headers.c: files, who owns them, and their macros. */
void view_read_preprocessor(View *self, GArray *cursors);
Header *view_locate(View *self, CXCursor cursor, unsigned *offset);

/* directives.c */
void view_read_directives(View *self);
/* What that file's own #pragma pack lines say there, or 0. Macros and other files may say more. */
int view_written_pack(const View *self, Place place);

/* counterparts.c, for a view that has `in_c` */
bool view_has_counterpart(View *self, CXCursor cursor, const Header *header);
void view_require_plain_c(View *self, CXCursor type);
bool view_is_hidden_from_c(const View *self, Place place);

/* conditions.c */
/* What the conditionals around an #include ask about the system, as an #if would, or NULL for
 * nothing. */
const char *view_systems_at(View *self, const Header *header, unsigned offset);

/* written.c */
void view_read_written(View *self, Decl *decl, CXCursor definition);

/* types.c */
Type *view_type(View *self, CXType type);
/* A function's type, with its parameters' names. */
Type *view_function_type(View *self, CXCursor function);
/* The typedef, struct, union or enum that a cursor declares. */
Decl *view_type_decl(View *self, CXCursor cursor);
Decl *view_new_decl(View *self, DeclKind kind, const char *name, CXCursor cursor);
/* The expression of the cursor's alignment attribute. */
const char *view_alignment(CXCursor cursor);
/* Reads the fields of each record met so far. */
void view_complete_records(View *self);

/* decls.c */
void view_read_decls(View *self, GArray *cursors);
