/* The pool owns whatever lives as long as a command: the model, and every string and container
 * made on the way. Nothing is freed singly, so no function has to say who owns its result.
 * Only the main thread may use it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

void *pool_alloc(size_t size) G_GNUC_MALLOC;
#define POOL_NEW(Type) ((Type *)pool_alloc(sizeof(Type)))
void *pool_own(void *object, GDestroyNotify destroy);
char *pool_take(char *text);
char *pool_copy(const char *text, size_t length);
char *pool_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);
GPtrArray *pool_array(void);
GString *pool_string(void);
GHashTable *pool_names(void);            /* keyed by string */
GHashTable *pool_pointers(void);         /* keyed by address */
GVariant *pool_variant(GVariant *value); /* takes its reference, floating or not */
void pool_release(void);

/* Runs the statement that follows for each `name` in a GPtrArray, which may grow meanwhile. */
#define EACH(Type, name, array)                                                                    \
    for (guint name##_index = 0, name##_once = 1; name##_once && name##_index < (array)->len;      \
         name##_index++)                                                                           \
        for (Type *name = (name##_once = 0, (array)->pdata[name##_index]); !name##_once;           \
             name##_once = 1)
