/* Strings, and arrays of them. Every result belongs to the pool. */
#pragma once

#include "base/pool.h"

static inline bool same(const char *a, const char *b) {
    return g_strcmp0(a, b) == 0;
}

/* A NULL-terminated vector, or NULL, as an array. */
GPtrArray *array_of(char **vector);
/* Empty for NULL. */
GPtrArray *array_of_one(const void *item);
/* The pieces between any of the `separators`, empty ones included. */
GPtrArray *array_split(const char *text, const char *separators);
bool array_has(GPtrArray *strings, const char *text);
void array_add_once(GPtrArray *strings, const char *text);
void array_sort(GPtrArray *strings);
char *array_join(GPtrArray *strings, const char *separator);
/* A glob has * and ?. Case counts, on Windows too. */
bool glob_matches(const char *glob, const char *text);
bool any_glob_matches(GPtrArray *globs, const char *text);
char *replace_all(const char *text, const char *old, const char *replacement);
/* The same for a regular expression, whose groups `replacement` may use. */
const char *replace_matches(const char *text, const char *pattern, const char *replacement);

/* MD5, in hexadecimal. */
const char *digest_of(const char *bytes, size_t size);
const char *digest_of_text(const char *text);

/* Why `name` cannot name a library or a loader, as a message, or NULL. */
const char *objection_to_lower_name(const char *name);

/* `text` as a C string literal, quotes included. */
char *c_literal(const char *text);
const char *json_string(const char *text);

/* Appends each text. */
void append(GString *out, ...) G_GNUC_NULL_TERMINATED;
char *decimal(int64_t value);
