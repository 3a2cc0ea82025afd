/* Turns an artifact into bytes for the cache, and back. Each struct has one function, which names
 * its fields once and serves both directions, so the writer and the reader cannot drift apart. */
#pragma once

#include "kernels/interface.h"

#define SERIAL_FORMAT "5" /* part of each key; raise it whenever serialize.c changes */

typedef struct {
    const char *key;
    const char *bytes; /* NULL until it is built */
    size_t size;
    GPtrArray *inputs;
    GPtrArray *header_names, *header_folders; /* what the preprocessor may have sought, and where */
    const char *inputs_digest;
    Interface interface;
} Artifact;

GString *serialize(Artifact *artifact);
void deserialize(Artifact *artifact, const char *bytes);
