/* Parses a user's header as the program's compiler will. The views from C and from C++ share this.
 */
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

Parse *parse_for_host(const KernelScan *scan, const char *path, const char *language);
bool parses(Parse *parse);
void finish_parse(const KernelScan *scan, Parse *parse);
bool defines_a_symbol(CXCursor cursor);
const char *meaning_of(CXTranslationUnit unit, CXCursor cursor, const char *file, bool first);
