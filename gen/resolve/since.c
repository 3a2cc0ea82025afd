/* Finds the CUDA version that introduced each function. */
#include "resolve/steps.h"

/* PFN_<name>_v<version>[_<variant>] says when each of a function's versions came. */
static GHashTable *read_first_versions(const Model *model, const Library *library) {
    GHashTable *versions = pool_names();
    GPtrArray *headers = library->about->since_headers;
    EACH(const char, header, headers) {
        const char *path = model_find_header(model, header);
        size_t size = 0;
        const char *at = path ? read_input(path, "header", 64, &size) : "";
        while ((at = strstr(at, "*PFN_"))) {
            at += strlen("*PFN_");
            char *name = pool_copy(at, strcspn(at, ")")), *mark = g_strrstr(name, "_v"), *variant;
            if (!mark)
                continue;
            gint64 version = g_ascii_strtoll(mark + 2, &variant, 10);
            memmove(mark, variant, strlen(variant) + 1);
            GPtrArray *list = g_hash_table_lookup(versions, name);
            if (!list)
                g_hash_table_insert(versions, name, list = pool_array());
            guint place = 0;
            while (place < list->len && GPOINTER_TO_INT(list->pdata[place]) < version)
                place++;
            g_ptr_array_insert(list, (gint)place, GINT_TO_POINTER((int)version));
        }
    }
    return versions;
}

/* name_v3_ptsz came with the third version of name, or with name's first _ptsz if that is later. */
static int first_version_of(GHashTable *versions, const char *symbol) {
    const char *base = pool_copy(symbol, strcspn(symbol, "_"));
    char *variant = (char *)symbol + strlen(base);
    guint ordinal =
        g_str_has_prefix(variant, "_v") ? g_ascii_strtoull(variant + 2, &variant, 10) : 1;
    GPtrArray *plain = g_hash_table_lookup(versions, base);
    GPtrArray *varied =
        *variant ? g_hash_table_lookup(versions, pool_printf("%s%s", base, variant)) : NULL;
    int since = plain ? GPOINTER_TO_INT(plain->pdata[CLAMP(ordinal, 1, plain->len) - 1]) : 0;
    return MAX(since, varied ? GPOINTER_TO_INT(varied->pdata[0]) : 0);
}

void resolve_first_versions(const Model *model, const Library *library) {
    GHashTable *versions = read_first_versions(model, library);
    if (g_hash_table_size(versions) > 0)
        EACH(Decl, decl, model->decls)
            if (decl->symbol && library_of(decl) == library)
                decl->since = first_version_of(versions, decl->symbol);
}
