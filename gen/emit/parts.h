/* The parts that header.c, source.c and members.c put together. */
#pragma once

#include "emit/emit.h"

/* function_macros.c */
typedef struct {
    /* Goes before the libraries' headers. After 200,000 lines, GCC runs out of its compact form for
     * a token's place, and reads more slowly. */
    const char *always;
    const char *conditional; /* on what those headers define */
} FunctionMacros;

FunctionMacros emit_function_macros(const Emission *emission);
/* For CUDA_DYN_MUST_USE. */
char *emit_must_use(const Emission *emission);

/* data.c */
const char *emit_data_macros(const Model *model);
/* A line of cuda_dyn.c's list. */
const char *emit_data_entry(const Decl *variable);

/* definitions.c */
/* For cuda_dyn.h, whose users may want the definitions: lets the linker keep any one copy of those
 * that `includes` bring in. */
const char *emit_sharing_definitions(const Model *model, const char *includes);

/* For cuda_dyn.c, which has no use for those of `library`: macros that give them other names. */
const char *emit_renamed_definitions(const Model *model, const Library *library);

/* identity.c */
/* For cuda_dyn.h, and for cuda_dyn.c. */
const char *emit_identity_references(const Model *model);
const char *emit_identity_definitions(const Model *model);

/* standalone.c */
/* The macro by which a standalone header learns that it is to use the installed headers. */
#define FOLLOWS_HEADERS "CUDA_DYN_FOLLOWS_HEADERS_"

/* `vendor` is what a source file gets instead if it has included the libraries' own headers. */
char *emit_standalone(const Model *model, const Restatement *plan, const char *vendor);
