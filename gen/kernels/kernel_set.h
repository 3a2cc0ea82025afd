/* A kernel set is everything that NAME.h and NAME.c say: the interfaces of all sources, here called
 * its parts, joined under names that are free in C. */
#pragma once

#include "kernels/artifacts.h"

/* A name of NAME.h that a program's macro may hide. */
typedef struct {
    const char *name;
    const char *alternative;      /* NULL for a field, and for a name that <windows.h> lacks */
    bool declared_by_windows;     /* so on Windows there is only the alternative */
    const Definition *definition; /* that has the name; NULL if it is only declared */
    const Member *enumerator;     /* NULL for the type's own name */
} HiddenName;

typedef struct {
    const Interface *interface;
    GPtrArray *hidden_names;
    const char *link_name; /* begins the symbols of NAME.c, and is no other set's */
    GPtrArray *modules;    /* the Artifact of each */
    GPtrArray *architectures;
    int nvcc_version;
} KernelSet;

/* names.c */
const KernelSet *names_settle(GPtrArray *modules, const Nvcc *nvcc, GPtrArray *architectures,
                              const Settings *settings);

/* type_names.c. `taken` holds the launchers' names, and gets all the others. */
void type_names_settle(Interface *joined, GPtrArray *parts, const Settings *settings,
                       GHashTable *taken);
/* "a_" for a.cu. */
const char *stem_prefix(const KernelSource *source);

/* cxx_headers.c: chooses the headers that can stand beside the settled names. `functions` holds the
 * launchers'. */
void cxx_headers_join(Interface *joined, GPtrArray *parts, GHashTable *functions);
/* The names that NAME.h has to declare for the type: its own, and those of its enumerators. */
bool cxx_type_needs_alias(const CxxType *type);
GPtrArray *cxx_type_constants(const CxxType *type);

/* foreign_names.c */
bool is_of_the_c_library(const char *name);
bool is_of_the_loader(const char *name);
/* Whether a program that we know nothing of is likely to have a macro of this name. */
bool may_be_a_macro(const char *name);
/* `taken` holds every name of NAME.h's own scope, and gets the alternatives. */
GPtrArray *hidden_names_find(const Interface *interface, GHashTable *taken);

/* declarations.c. The output folder must exist, since headers are included by their path from it.
 */
const char *declarations_text(const KernelSet *set, const Settings *settings);
/* Gives the program back the macros that the declarations have put aside. */
const char *declarations_end_text(const KernelSet *set);

/* launchers.c */
void launchers_add(GPtrArray *outputs, const Settings *settings, const KernelSet *set);
/* Fails if NAME.h or NAME.c is there already and is someone's own work. */
void launchers_check_place(const Settings *settings);
