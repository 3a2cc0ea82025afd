/* The loader cut into the members of static libraries, so that a program gets only what it calls.
 *
 * Each member is a small C file that includes the runtime's own files by their paths. The loader's
 * members depend on no header, so they can be compiled during the scan. A library has two: its
 * state, which other libraries may lead to, and the stubs that emit/pattern.h does not make. */
#pragma once

#include "model/model.h"

typedef struct {
    const char *name; /* with no extension */
    const char *text;
} MemberSource;

/* An array of MemberSource. */
GPtrArray *emit_loader_members(bool has_other_toolkit);
/* For the runtime's archive alone: in another's, it would come ahead of a static runtime. */
MemberSource emit_registration_member(void);
MemberSource emit_table_member(const Model *model);
/* Apart from the table, as cuda_dyn.h asks for it, and the table leads to every library. */
MemberSource emit_identity_member(const Model *model);

/* `libraries` are one, or several files of one API such as NPP. */
MemberSource emit_state_member(GPtrArray *libraries);
/* Has the stubs of `decls`, and those libraries' error strings and failure reports. */
MemberSource emit_stubs_member(const Model *model, GPtrArray *libraries, GPtrArray *decls);
/* What shows that a link took one of the library's stubs. */
MemberSource emit_use_member(const Model *model, Library *library);
