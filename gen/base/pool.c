#include "base/pool.h"

typedef struct {
    void *object;
    GDestroyNotify destroy;
} Owned;

enum { POOL_BLOCK = 256 * 1024 };

static GArray *owned;
static char *block;
static size_t block_left;

void *pool_own(void *object, GDestroyNotify destroy) {
    if (!owned)
        owned = g_array_new(FALSE, FALSE, sizeof(Owned));
    Owned entry = {object, destroy};
    g_array_append_val(owned, entry);
    return object;
}

void *pool_alloc(size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (size > POOL_BLOCK / 16)
        return pool_own(g_malloc0(size), g_free);
    if (size > block_left || !block) {
        block = pool_own(g_malloc0(POOL_BLOCK), g_free);
        block_left = POOL_BLOCK;
    }
    block_left -= size;
    block += size;
    return block - size;
}

char *pool_take(char *text) {
    return pool_own(text, g_free);
}

char *pool_copy(const char *text, size_t length) {
    return memcpy(pool_alloc(length + 1), text, length);
}

char *pool_printf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return pool_take(text);
}

GPtrArray *pool_array(void) {
    return pool_own(g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

static void free_string(void *string) {
    g_string_free(string, TRUE);
}

GString *pool_string(void) {
    return pool_own(g_string_new(NULL), free_string);
}

GHashTable *pool_names(void) {
    return pool_own(g_hash_table_new(g_str_hash, g_str_equal), (GDestroyNotify)g_hash_table_unref);
}

GHashTable *pool_pointers(void) {
    return pool_own(g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
}

GVariant *pool_variant(GVariant *value) {
    return pool_own(g_variant_take_ref(value), (GDestroyNotify)g_variant_unref);
}

void pool_release(void) {
    if (!owned)
        return;
    for (guint i = owned->len; i-- > 0;)
        g_array_index(owned, Owned, i).destroy(g_array_index(owned, Owned, i).object);
    g_array_free(g_steal_pointer(&owned), TRUE);
    block = NULL;
}
