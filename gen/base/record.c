#include "base/record.h"

#include "base/output.h"

/* A record's file is a seal and then this: each path with its stamp, and the result. */
#define BODY "(a(ayay)v)"

enum { SEAL_LENGTH = 64 };

typedef const char *Stamp(const char *path);

/* It fits neither another recipe nor a damaged body. */
static const char *seal_of(const char *recipe, const char *body, size_t size) {
    return pool_printf("%s%s", digest_of_text(pool_printf(CUDA_DYN_VERSION " %s", recipe)),
                       digest_of(body, size));
}

static const char *stamp_by_time(const char *path) {
    return decimal(change_time(path));
}

/* Sources share hundreds of headers, so each version of a file is read once. */
static const char *stamp_by_contents(const char *path) {
    static GHashTable *known;
    known = known ? known : pool_names();
    char *version = pool_printf("%s %s", stamp_by_time(path), path);
    const char *digest = g_hash_table_lookup(known, version);
    if (!digest) {
        g_autofree char *text = NULL;
        size_t size = 0;
        digest = g_file_get_contents(path, &text, &size, NULL) ? digest_of(text, size) : "absent";
        g_hash_table_insert(known, version, (char *)digest);
    }
    return digest;
}

bool changed_since(const char *path, gint64 started) {
    gint64 changed = change_time(path);
    return changed >= started && changed <= g_get_real_time();
}

static GVariant *read_record(const char *path, const char *recipe, Stamp *stamp_of,
                             GPtrArray *files) {
    char *text = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &text, &size, NULL))
        return NULL;
    pool_take(text);
    if (size < SEAL_LENGTH ||
        !g_str_has_prefix(text, seal_of(recipe, text + SEAL_LENGTH, size - SEAL_LENGTH)))
        return NULL;
    GVariant *result = NULL;
    g_autoptr(GVariantIter) stamps = NULL;
    g_variant_get(pool_variant(g_variant_new_from_data(G_VARIANT_TYPE(BODY), text + SEAL_LENGTH,
                                                       size - SEAL_LENGTH, FALSE, NULL, NULL)),
                  BODY, &stamps, &result);
    pool_variant(result);
    for (char *file, *stamp; g_variant_iter_next(stamps, "(^&ay^&ay)", &file, &stamp);) {
        if (!same(stamp, stamp_of(file)))
            return NULL;
        g_ptr_array_add(files, file);
    }
    return result;
}

static void write_record(const char *path, const char *recipe, Stamp *stamp_of, GPtrArray *inputs,
                         GPtrArray *outputs, GVariant *result, gint64 started) {
    GVariantBuilder stamps;
    g_variant_builder_init(&stamps, G_VARIANT_TYPE("a(ayay)"));
    EACH(const char, input, inputs) {
        const char *stamp = stamp_of(input);
        g_variant_builder_add(&stamps, "(^ay^ay)", input,
                              changed_since(input, started) ? "out of date" : stamp);
    }
    EACH(const char, output, outputs)
        g_variant_builder_add(&stamps, "(^ay^ay)", output, stamp_of(output));
    g_autoptr(GVariant) body = g_variant_ref_sink(g_variant_new(BODY, &stamps, result));
    const char *bytes = g_variant_get_data(body);
    size_t size = g_variant_get_size(body);
    g_autoptr(GString) text =
        g_string_append_len(g_string_new(seal_of(recipe, bytes, size)), bytes, (gssize)size);
    GPtrArray *files = pool_array();
    output_add(files, path, text->str, text->len, "");
    output_write(files, inputs, NULL);
}

bool record_is_current(const char *path, const char *recipe) {
    return read_record(path, recipe, stamp_by_time, pool_array()) != NULL;
}

void record_write(const char *path, const char *recipe, GPtrArray *inputs, GPtrArray *outputs,
                  gint64 started) {
    write_record(path, recipe, stamp_by_time, inputs, outputs, g_variant_new("()"), started);
}

GVariant *record_read_result(const char *path, const char *recipe, const char *type,
                             GPtrArray *inputs) {
    GVariant *result = read_record(path, recipe, stamp_by_contents, inputs);
    return result && same(g_variant_get_type_string(result), type) ? result : NULL;
}

void record_write_result(const char *path, const char *recipe, GPtrArray *inputs, GVariant *result,
                         gint64 started) {
    write_record(path, recipe, stamp_by_contents, inputs, pool_array(), result, started);
}
