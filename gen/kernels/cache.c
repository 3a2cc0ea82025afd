#include "kernels/cache.h"

#include <glib/gstdio.h>

#include "base/output.h"

/* Inputs, their joint digest, kernels, variables, definitions and nvcc's output. Before it in
 * the file comes its own digest. Paths need not be UTF-8, so every string is bytes. */
#define ENTRY_TYPE "(aayayaayaayaayay)"
#define SUFFIX ".entry"

enum { DIGEST_LENGTH = 32 };
enum { INPUTS, INPUTS_DIGEST, KERNELS, VARIABLES, DEFINITIONS, BYTES };

const char *digest_of(const char *bytes, size_t size) {
    return pool_take(g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)bytes, size));
}

Artifact *artifact_new(const char *recipe) {
    Artifact *self = POOL_NEW(Artifact);
    *self = (Artifact){.key = digest_of(recipe, strlen(recipe)),
                       .inputs = pool_array(),
                       .interface = {pool_array(), pool_array(), pool_array()}};
    return self;
}

static const char *entry_path(const char *folder, const Artifact *artifact) {
    return pool_printf("%s/%s" SUFFIX, folder, artifact->key);
}

/* When the file last changed, in microseconds. Unlike mtime, ctime cannot be set. */
static gint64 changed_at(const char *path) {
    GStatBuf file;
    if (g_stat(path, &file) != 0)
        return G_MAXINT64;
#ifdef __linux__
    return (gint64)file.st_ctim.tv_sec * G_USEC_PER_SEC + file.st_ctim.tv_nsec / 1000;
#else
    return (gint64)file.st_mtime * G_USEC_PER_SEC;
#endif
}

/* Sources share hundreds of headers, so each version of a file is read once. */
static const char *digest_of_inputs(GPtrArray *paths) {
    static GHashTable *known;
    if (!known)
        known = pool_names();
    GString *all = pool_string();
    EACH(const char, path, paths) {
        char *version = pool_printf("%" G_GINT64_FORMAT " %s", changed_at(path), path);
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

/* A record is a struct of strings, which is stored as its fields in a row. */
static GVariant *pack(GPtrArray *records, size_t record_size) {
    GByteArray *fields = pool_own(g_byte_array_new(), (GDestroyNotify)g_byte_array_unref);
    EACH(const guint8, record, records)
        g_byte_array_append(fields, record, record_size);
    return g_variant_new_bytestring_array((const char **)fields->data,
                                          fields->len / sizeof(char *));
}

static GPtrArray *strings_at(GVariant *entry, size_t index) {
    g_autoptr(GVariant) child = g_variant_get_child_value(entry, index);
    return array_of(
        pool_own(g_variant_dup_bytestring_array(child, NULL), (GDestroyNotify)g_strfreev));
}

static GPtrArray *unpack(GVariant *entry, size_t index, size_t record_size) {
    GPtrArray *fields = strings_at(entry, index), *records = pool_array();
    for (size_t i = 0, count = record_size / sizeof(char *); i + count <= fields->len; i += count)
        g_ptr_array_add(records, memcpy(pool_alloc(record_size), fields->pdata + i, record_size));
    return records;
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
    g_autoptr(GVariant) entry = g_variant_ref_sink(g_variant_new_from_data(
        G_VARIANT_TYPE(ENTRY_TYPE), data, size - DIGEST_LENGTH, FALSE, NULL, NULL));
    g_autoptr(GVariant) digest = g_variant_get_child_value(entry, INPUTS_DIGEST);
    GPtrArray *inputs = strings_at(entry, INPUTS);
    if (!same(g_variant_get_bytestring(digest), digest_of_inputs(inputs)))
        return false;
    artifact->inputs = inputs;
    artifact->interface = (Interface){unpack(entry, KERNELS, sizeof(Entity)),
                                      unpack(entry, VARIABLES, sizeof(Entity)),
                                      unpack(entry, DEFINITIONS, sizeof(Definition))};
    GVariant *bytes =
        pool_own(g_variant_get_child_value(entry, BYTES), (GDestroyNotify)g_variant_unref);
    artifact->bytes = g_variant_get_fixed_array(bytes, &artifact->size, 1);
    return artifact->bytes != NULL;
}

void cache_store(const char *folder, const Artifact *artifact, gint64 started) {
    const char *inputs_digest = digest_of_inputs(artifact->inputs);
    gint64 now = g_get_real_time();
    EACH(const char, input, artifact->inputs) {
        gint64 changed = changed_at(input);
        if (changed >= started && changed <= now)
            return;
    }
    GVariant *parts[] = {[INPUTS] = g_variant_new_bytestring_array(
                             (const char **)artifact->inputs->pdata, artifact->inputs->len),
                         [INPUTS_DIGEST] = g_variant_new_bytestring(inputs_digest),
                         [KERNELS] = pack(artifact->interface.kernels, sizeof(Entity)),
                         [VARIABLES] = pack(artifact->interface.variables, sizeof(Entity)),
                         [DEFINITIONS] = pack(artifact->interface.definitions, sizeof(Definition)),
                         [BYTES] = g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, artifact->bytes,
                                                             artifact->size, 1)};
    g_autoptr(GVariant) entry = g_variant_ref_sink(g_variant_new_tuple(parts, G_N_ELEMENTS(parts)));
    size_t size = g_variant_get_size(entry);
    g_autofree char *file = g_malloc(DIGEST_LENGTH + size);
    g_variant_store(entry, file + DIGEST_LENGTH);
    memcpy(file, digest_of(file + DIGEST_LENGTH, size), DIGEST_LENGTH);
    GPtrArray *outputs = pool_array();
    output_add(outputs, entry_path(folder, artifact), file, DIGEST_LENGTH + size, "");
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
