/* Prints the model's types and declarations as C that is also C++. The alignment and packing
 * macros that it uses come from include/layout.h. */
#pragma once

#include "model/model.h"

/* "int (*name)[4]". With "" for the name, just the type. An anonymous struct, union or enum that
 * no typedef names is written out in place. */
char *syntax_declare(const Type *type, const char *name);

/* Appends a function's prototype, with C++'s default arguments and without the semicolon. */
void syntax_prototype(GString *out, const Decl *function);

/* "int (*)(float *, size_t)": a pointer to the function, without parameter names. */
char *syntax_pointer_to(const Type *function);

/* Appends a typedef, struct, union or enum's whole definition. With `defining`, a typedef writes
 * out that struct, union or enum, which it must name, in place. */
void syntax_define(GString *out, const Decl *decl, const Decl *defining);

/* What gives a declaration that alignment, or "" for NULL. */
const char *syntax_alignment(const char *expression);

/* "struct", "union" or "enum". */
const char *syntax_keyword(const Decl *tag);

/* Whether the printer writes this struct, union or enum out where it is used. */
bool syntax_is_inline(const Decl *tag);
