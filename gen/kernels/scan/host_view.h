/* Reads a header as the program's compiler will: on its own, without nvcc's macros.
 *
 * A program may include the very header that gave a kernel its type. If C can read that header, it
 * is a shared header: NAME.h includes it instead of defining the type again, and the two views of
 * the type must agree. The types that C does not get from a header go on to cxx_view.h. */
#pragma once

#include "kernels/scan/questions.h"

/* A struct, union, enum or typedef that a parameter reaches. */
typedef struct {
    CXCursor cursor;
    Decl *decl;
    Definition *definition; /* NULL unless it is restated */
    bool examined;
    bool foreign_pointee; /* it is a system header's, and a program may point to its own */
    const char *problem;  /* why it is not */
    GPtrArray *left_out;  /* the enumerators that C does not get */
} Reached;

/* Adds the shared headers to the scan's interface, and marks the definitions that they give. */
void host_view_compare(const KernelScan *scan, GPtrArray *reached);

/* What cxx_view.c has in common with the view from C. */
Parse *parse_for_host(const KernelScan *scan, const char *path, const char *language);
bool parses(Parse *parse);
void finish_parse(const KernelScan *scan, Parse *parse);
bool defines_a_symbol(CXCursor cursor);
const char *meaning_of(CXTranslationUnit unit, CXCursor cursor, const char *file, bool first);

/* Whether cuda.h or standard C has this name. NAME.h and NAME.c include those. */
bool is_reserved_name(const KernelScan *scan, const char *name);
