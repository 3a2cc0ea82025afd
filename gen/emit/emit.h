/* Model in, text out. */
#ifndef EMIT_EMIT_H
#define EMIT_EMIT_H

#include "model/model.h"

typedef struct {
    Model *model;
    Model *other; /* of --also-toolkit, or NULL */
    const char *prefix;
    bool standalone;
    GPtrArray *ignored_macros; /* globs */
    bool verbose;
} Emission;

char *emit_header(const Emission *emission);
char *emit_source(const Emission *emission);

/* What the two share. */

/* The loader's own declarations, which stand in both files. */
char *emit_interface(const Model *model);
/* The #include `lines`, kept quiet, then an #error for headers of another major version. */
char *emit_vendor_includes(const Model *model, const char *lines);
/* HEADER's #define lines. */
char *emit_defines(const Model *model);
/* `text` between pragmas that silence deprecation warnings. */
char *emit_quietly(const char *text);

/* The libraries' declarations, restated. `vendor` is what to use instead in a source file that
 * has included their own headers already. */
char *emit_standalone(const Emission *emission, const char *vendor);

#endif
