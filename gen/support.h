/* Messages, memory and files: what every stage of the generator uses. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Prints "cuda-dyn: error: ..." and exits with 1. Outputs are written last, so none is touched. */
G_NORETURN void fail(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* The same, as "WHERE: error: ...". */
G_NORETURN void fail_at(const char *where, const char *format, ...) G_GNUC_PRINTF(2, 3);
void notice(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The pool owns what lives as long as a command. Main thread only. */
void *pool_alloc(size_t size) G_GNUC_MALLOC;
#define POOL_NEW(Type) ((Type *)pool_alloc(sizeof(Type)))
void *pool_own(void *object, GDestroyNotify destroy);
char *pool_take(char *text);
char *pool_copy(const char *text, size_t length);
char *pool_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);
GPtrArray *pool_array(void);
GString *pool_string(void);
GHashTable *pool_names(void);    /* keyed by string */
GHashTable *pool_pointers(void); /* keyed by address */
void pool_release(void);

/* Runs the statement that follows for each `name` in a GPtrArray, which may grow meanwhile. */
#define EACH(Type, name, array)                                                                    \
    for (guint name##_index = 0, name##_once = 1; name##_once && name##_index < (array)->len;      \
         name##_index++)                                                                           \
        for (Type *name = (name##_once = 0, (array)->pdata[name##_index]); !name##_once;           \
             name##_once = 1)

static inline bool same(const char *a, const char *b) {
    return g_strcmp0(a, b) == 0;
}

/* A NULL-terminated vector, or NULL, as an array. */
GPtrArray *array_of(char **vector);
/* The pieces between any of the `separators`, empty ones included. */
GPtrArray *array_split(const char *text, const char *separators);
bool array_has(GPtrArray *strings, const char *text);
void array_add_once(GPtrArray *strings, const char *text);
char *array_join(GPtrArray *strings, const char *separator);
bool any_glob_matches(GPtrArray *globs, const char *text);
char *replace_all(const char *text, const char *old, const char *replacement);

/* Why `name` cannot name a library or a loader, as a message, or NULL. */
const char *objection_to_lower_name(const char *name);

/* " Did you mean 'x'?" for the nearest of `names`, or "" if there are none. */
const char *suggestion(const char *wrong, GPtrArray *names);

/* `text` as a C string literal, quotes included. */
char *c_literal(const char *text);
const char *json_string(const char *text);

/* Appends each text. Several times faster than g_string_append_printf. */
void append(GString *out, ...) G_GNUC_NULL_TERMINATED;
char *decimal(int64_t value);

/* Reads a regular file of at most `limit_mib`, or fails, calling the file `what`. */
char *read_input(const char *path, const char *what, unsigned limit_mib, size_t *size);
/* The same for text: drops a UTF-8 byte order mark and refuses anything binary. */
char *read_text_input(const char *path, const char *what, unsigned limit_mib);

const char *folder_of(const char *path);
const char *base_name(const char *path);
/* The absolute path with every link followed, or NULL if nothing is there. */
const char *resolve_path(const char *path);

/* The existing paths that match base/pattern, newest version first. */
GPtrArray *glob_under(const char *base, const char *pattern);

/* A file of this repository that is built into the program, by its path from the root. */
typedef struct {
    const char *path;
    const char *text;
} Embedded;
extern const Embedded embedded_files[]; /* ends with a NULL path */
const char *embedded_text(const char *path);

#endif
