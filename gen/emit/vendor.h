/* The lines with which emitted files include the libraries' own headers. */
#pragma once

#include "model/model.h"

/* The #include `lines`, kept quiet, then an #error for headers of another major version. */
char *emit_vendor_includes(const Model *model, const char *lines);
/* HEADER's #define lines. */
char *emit_defines(const Model *model);
/* `text` between pragmas that silence deprecation warnings. */
char *emit_quietly(const char *text);
