/* Reads descriptions against a scanned model: versions, statuses and renames. */
#ifndef LIBRARY_H
#define LIBRARY_H

#include "model.h"

void libraries_resolve(Model *model);

/* From the scanned macros, or else from the text of its version header. -1 if neither says. */
int library_major(const Model *model, Library *library);

/* The first macro in the library's version expression, or NULL. */
const char *library_version_macro(const Library *library);

/* A call that asks a library for a version: "FUNCTION SHAPE [MAJOR_UNIT MINOR_UNIT]" in the
 * description. Returns it as the runtime wants it, or NULL if the key is not there. */
const char *library_version_call(const Model *model, const Library *library, const char *group,
                                 const char *key);

/* The steps of libraries_resolve(), and what they share. */

void resolve_names(Model *model);
void resolve_status(const Model *model, Library *library);
void resolve_first_versions(const Model *model, const Library *library);

/* The exported function that users call by this name, or NULL. */
Decl *function_named(const Model *model, const char *name);
/* i for an integer or enum, p for a pointer, v for void. */
char letter_for(const Type *type);
/* A signature in short: the result's letter, a colon, and each parameter's letter. */
const char *outline_of(const Decl *function);
G_NORETURN void fail_unknown_name(const Model *model, const Library *library, const char *group,
                                  const char *key, const char *name, const char *what);

#endif
