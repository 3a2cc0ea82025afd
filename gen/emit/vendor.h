/* The lines with which emitted files include the libraries' own headers. */
#pragma once

#include "model/model.h"

/* The #include `lines`, kept quiet, then an #error for headers of another major version. */
char *emit_vendor_includes(const Model *model, const char *lines);
/* The test of whether an #include would find its header. */
char *emit_has_include(const Directive *directive);
/* HEADER's #define lines. */
char *emit_defines(const Model *model);

/* A pair for several toolkits is compiled on other people's machines, which may lack a library's
 * headers. For any other pair, these three add nothing.
 *
 * One of HEADER's lines; an #include is skipped if its header is absent. */
const char *emit_directive(const Model *model, const Directive *directive);
/* What must follow those lines, to note which libraries were absent. */
char *emit_absences(const Model *model);
/* `text`, which needs the library's declarations, under the condition that it has them. */
const char *emit_unless_absent(const Model *model, const Library *library, const char *text);

/* `text` between pragmas that silence deprecation warnings. */
char *emit_quietly(const char *text);
