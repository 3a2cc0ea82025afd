/* Reads a linked file, and decides for each CUDA library that it needs whether stubs can take its
 * place, and for which symbols. The linker has done the work: the file says what it needs, and the
 * linker's trace where that lies. */
#pragma once

#include "base/binary.h"
#include "model/description.h"
#include "switch/settings.h"

typedef struct {
    const char *name;         /* as the output needs it: "libcudart.so.13" */
    const char *link_name;    /* "cudart" */
    const Description *about; /* NULL if it is known only by its archive, or not at all */
    Binary *file;             /* NULL for a DLL, and for one that came through a switched library */
    GPtrArray *symbols;       /* those that it supplies */
    GPtrArray *exported;      /* those of them that a shared library expects of the output */
    bool is_inner;            /* only another CUDA library has a use for it */
    bool is_called_below; /* a switched library calls it, and the output has a run path for it */
    const char *stays;    /* why it stays linked, or NULL */
} Linked;

typedef struct {
    Binary *output;
    GPtrArray *inputs;    /* the paths that the linker read */
    GPtrArray *shared;    /* the Binary of each shared library among them */
    GPtrArray *libraries; /* of Linked */
    /* Stubs hide from the linker that a CUDA function is wanted, which would lose a definition that
     * stands ahead of CUDA's. */
    GPtrArray *tools; /* the paths of the libraries with one, which must stay linked */
    GPtrArray *mocks; /* the names of the program's own, which it must export */
} Plan;

/* `words` are the linker's arguments. */
Plan plan_link(Binary *output, GPtrArray *inputs, GPtrArray *words, const LinkSettings *settings);

/* Whether one of these shared libraries may rely on the CUDA that another needed until it was
 * switched. GNU ld refuses such a link. */
bool plan_may_inherit(GPtrArray *inputs, const LinkSettings *settings);

/* The library stays, and so does whatever it needs. */
void plan_keep(const Plan *self, Linked *library, const char *reason);

/* Those that are to be switched, and need stubs for it. */
GPtrArray *plan_stubbed(const Plan *self);
