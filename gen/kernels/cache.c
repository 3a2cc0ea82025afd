/* Keeps each artifact in a record (base/record.h), which watches the files that nvcc read. An entry
 * also holds the search for headers, and serves only while that finds the same files. */
#include <glib/gstdio.h>

#include "base/record.h"
#include "kernels/artifacts.h"

#define SUFFIX ".entry"

/* The code, the interface, the search's names and folders, and the files that it found. */
#define ENTRY "(ayavaayaayaay)"

static const char *entry_name(const Artifact *artifact) {
    return pool_printf("%s" SUFFIX, digest_of_text(artifact->recipe));
}

static const char *entry_path(const Settings *settings, const Artifact *artifact) {
    return pool_printf("%s/%s", settings->cache, entry_name(artifact));
}

static GVariant *paths_to_variant(GPtrArray *paths) {
    return g_variant_new_bytestring_array((const char *const *)paths->pdata, paths->len);
}

static GPtrArray *paths_from_variant(GVariant *paths) {
    return array_of(pool_own(g_variant_get_bytestring_array(paths, NULL), g_free));
}

bool cache_load(const Settings *settings, Artifact *artifact) {
    GPtrArray *inputs = pool_array();
    GVariant *entry =
        record_read_result(entry_path(settings, artifact), artifact->recipe, ENTRY, inputs);
    if (!entry)
        return false;
    g_autoptr(GVariant) code = NULL, interface = NULL, names = NULL, folders = NULL, found = NULL;
    g_variant_get(entry, "(*****)", &code, &interface, &names, &folders, &found);
    HeaderSearch search = {paths_from_variant(names), paths_from_variant(folders)};
    if (!g_variant_equal(found, pool_variant(paths_to_variant(header_search_repeat(&search)))))
        return false;
    artifact->bytes = g_variant_get_fixed_array(code, &artifact->size, 1);
    artifact->inputs = inputs;
    interface_from_variant(artifact->interface, interface);
    return true;
}

void cache_store(const Settings *settings, Artifact *artifact, gint64 started) {
    HeaderSearch search = header_search_infer(artifact->inputs, settings);
    GPtrArray *found = header_search_repeat(&search);
    EACH(const char, header, found)
        if (changed_since(header, started)) /* it may have come too late for nvcc */
            return;
    GVariant *entry = g_variant_new(
        "(*****)",
        g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, artifact->bytes, artifact->size, 1),
        interface_to_variant(artifact->interface), paths_to_variant(search.names),
        paths_to_variant(search.folders), paths_to_variant(found));
    record_write_result(entry_path(settings, artifact), artifact->recipe, artifact->inputs, entry,
                        started);
}

void cache_prune(const Settings *settings, GPtrArray *artifacts) {
    GPtrArray *kept = pool_array(), *entries = glob_under(settings->cache, "*" SUFFIX);
    EACH(const Artifact, artifact, artifacts)
        g_ptr_array_add(kept, (char *)entry_name(artifact));
    EACH(const char, path, entries)
        if (g_regex_match_simple("^[0-9a-f]{32}\\.", base_name(path), G_REGEX_RAW, 0) &&
            !array_has(kept, base_name(path)))
            g_remove(path);
}
