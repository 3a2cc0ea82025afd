/* A kernel's author may call an enumerator ERROR or a struct Rectangle, and a program may include
 * <windows.h>, which has those too. To rename them everywhere would burden every other program.
 *
 * So NAME.h keeps the names, and puts aside any macro that could hide one while it declares them.
 * That needs no list: it covers every name in capitals, whoever defines it. Afterwards the macro
 * is back, and a declaration of <windows.h> cannot be put aside at all. So for the likely names,
 * which two lists hold, there is also an alternative, such as ERROR_, that works everywhere. */
#pragma once

#include "kernels/interface.h"

typedef struct {
    const char *name;
    const char *alternative;      /* NULL for a field, and for a name that is on neither list */
    bool declared_by_windows;     /* so on Windows there is only the alternative */
    const Definition *definition; /* that has the name; NULL if it is only declared */
    const Member *enumerator;     /* NULL for the type's own name */
} HiddenName;

/* `taken` holds every name of NAME.h's own scope, and gets the alternatives. */
GPtrArray *hidden_names_find(const Interface *interface, GHashTable *taken);

/* Whether a program that we know nothing of is likely to have a macro of this name. */
bool may_be_a_macro(const char *name);
