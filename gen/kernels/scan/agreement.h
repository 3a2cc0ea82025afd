/* Compares two views of one type, such as two architectures' or the device's and the host's.
 * Everything that the type reaches is compared, through pointers too: the place, width and kind of
 * each field, and the value of each enumerator.
 *
 * What counts is how the bytes are read, not how the type is spelled. So the host may have a
 * uint16_t where the device has a __half, or an address in an integer where it has a pointer, and
 * a field may have another name as long as it has not changed places with its neighbour.
 *
 * When the second view is C's, the same walk also writes down what it found as checks. NAME.h
 * repeats those, because the program's compiler may be given other macros than we were. */
#pragma once

#include "kernels/scan/questions.h"

typedef struct {
    const KernelScan *scan;
    const char *first, *second; /* the views, as in "on sm_90" and "in C" */
    GPtrArray *checks;          /* NULL unless the second view is a program's */
    GHashTable *seen;
    GPtrArray *queue;
    const char *problem;  /* the first difference */
    bool checks_one_type; /* the second view is C++'s, where other types may have private fields */
} Agreement;

Agreement *agreement_new(const KernelScan *scan, const char *first, const char *second,
                         GPtrArray *checks);

/* Each returns a difference, such as "P.n is int on sm_90, but float on sm_80", or NULL. */
const char *compare_kernels(Agreement *self, CXCursor first, CXCursor second);
const char *compare_declarations(Agreement *self, CXCursor a, CXCursor b);
