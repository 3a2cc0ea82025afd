#include "kernels/cache.h"

#include <glib/gstdio.h>

#include "base/output.h"
#include "kernels/header_search.h"

#define SUFFIX ".entry"

enum { DIGEST_LENGTH = 32 }; /* an entry begins with the digest of its rest */

Artifact *artifact_new(const char *recipe) {
    Artifact *self = POOL_NEW(Artifact);
    recipe = pool_printf(SERIAL_FORMAT " %s", recipe);
    *self = (Artifact){digest_of(recipe, strlen(recipe)), .inputs = pool_array(),
                       .interface = interface_new()};
    return self;
}

static const char *entry_path(const char *folder, const Artifact *artifact) {
    return pool_printf("%s/%s" SUFFIX, folder, artifact->key);
}

/* Sources share hundreds of headers, so each version of a file is read once. */
static const char *digest_of_inputs(GPtrArray *paths, GPtrArray *findable) {
    static GHashTable *known;
    if (!known)
        known = pool_names();
    GString *all = g_string_append(pool_string(), array_join(findable, "\n"));
    EACH(const char, path, paths) {
        char *version = pool_printf("%" G_GINT64_FORMAT " %s", change_time(path), path);
        const char *digest = g_hash_table_lookup(known, version);
        if (!digest) {
            g_autofree char *text = NULL;
            size_t size = 0;
            digest = g_file_get_contents(path, &text, &size, NULL) ? digest_of(text, size) : "-";
            g_hash_table_insert(known, version, (char *)digest);
        }
        g_string_append(all, digest);
    }
    return digest_of(all->str, all->len);
}

bool cache_load(const char *folder, Artifact *artifact) {
    char *file = NULL;
    size_t size = 0;
    if (!g_file_get_contents(entry_path(folder, artifact), &file, &size, NULL))
        return false;
    const char *data = pool_take(file) + DIGEST_LENGTH;
    if (size <= DIGEST_LENGTH ||
        memcmp(file, digest_of(data, size - DIGEST_LENGTH), DIGEST_LENGTH) != 0)
        return false;
    Artifact stored = {.key = artifact->key};
    deserialize(&stored, data);
    if (!same(stored.inputs_digest, digest_of_inputs(stored.inputs, header_search_repeat(&stored))))
        return false;
    *artifact = stored;
    return true;
}

static bool any_changed_since(GPtrArray *paths, gint64 started) {
    gint64 now = g_get_real_time();
    EACH(const char, path, paths) {
        gint64 changed = change_time(path);
        if (changed >= started && changed <= now)
            return true;
    }
    return false;
}

void cache_store(const Settings *settings, Artifact *artifact, gint64 started) {
    header_search_record(artifact, settings);
    GPtrArray *findable = header_search_repeat(artifact);
    artifact->inputs_digest = digest_of_inputs(artifact->inputs, findable);
    if (any_changed_since(artifact->inputs, started) || any_changed_since(findable, started))
        return;
    GString *entry = serialize(artifact);
    g_string_prepend(entry, digest_of(entry->str, entry->len));
    GPtrArray *outputs = pool_array();
    output_add(outputs, entry_path(settings->cache, artifact), entry->str, entry->len, "");
    output_write(outputs, pool_array(), NULL);
}

void cache_vouch_for_products(const char *folder) {
    GPtrArray *entries = glob_under(folder, "*" SUFFIX);
    EACH(const char, path, entries) {
        g_autofree char *file = NULL;
        size_t size = 0;
        if (!g_file_get_contents(path, &file, &size, NULL) || size <= DIGEST_LENGTH)
            continue;
        g_autoptr(GVariant) entry = g_variant_ref_sink(
            g_variant_new_from_data(G_VARIANT_TYPE("(aayayaayaayaayay)"), /* as in 0.1.0 */
                                    file + DIGEST_LENGTH, size - DIGEST_LENGTH, FALSE, NULL, NULL));
        g_autoptr(GVariant) product = g_variant_get_child_value(entry, 5);
        output_vouch_for(g_variant_get_data(product), g_variant_get_size(product));
    }
}

void cache_prune(const char *folder, GPtrArray *artifacts) {
    GPtrArray *kept = pool_array(), *entries = glob_under(folder, "*" SUFFIX);
    EACH(Artifact, artifact, artifacts)
        g_ptr_array_add(kept, pool_printf("%s" SUFFIX, artifact->key));
    EACH(const char, path, entries) {
        const char *name = base_name(path);
        if (strspn(name, "0123456789abcdef") == DIGEST_LENGTH && !array_has(kept, name))
            g_remove(path);
    }
}
