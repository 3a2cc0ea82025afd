#include "resolve/unsupplied.h"

#include "model/macros.h"
#include "resolve/abi.h"
#include "resolve/entry_points.h"
#include "resolve/objects.h"

const Library *presumed_owner(const Model *model, const char *name) {
    const Decl *decl = g_hash_table_lookup(model->names, name);
    if (decl)
        return library_of(decl);
    const Library *owner = NULL;
    size_t longest = 0;
    EACH(Library, library, model->libraries)
        EACH(const char, prefix, library->about->symbol_prefixes) {
            size_t length = strlen(prefix);
            if (length > longest && g_str_has_prefix(name, prefix) &&
                g_ascii_isupper(name[length])) {
                owner = library;
                longest = length;
            }
        }
    return owner;
}

static bool is_defined_by(GPtrArray *inputs, const char *name) {
    EACH(Uses, uses, inputs)
        if (g_hash_table_contains(uses->defined, name))
            return true;
    return false;
}

/* A source's own helpers often have CUDA's prefixes, and nothing tells them from its functions.
 * So it is only held to libraries that are left out altogether. */
static bool source_lacks(const Model *model, const Library *owner, const char *name) {
    const Decl *decl = g_hash_table_lookup(model->names, name);
    return !owner->chosen && !macro_find(model->macros_by_name, name) && (!decl || decl->symbol);
}

static bool any_is_chosen(const Model *model, const char *api) {
    EACH(Library, library, model->libraries)
        if (library->chosen && same(description_api(library->about), api))
            return true;
    return false;
}

static void report(const Model *model, const char *api, GPtrArray *names) {
    if (any_is_chosen(model, api))
        notice("--used-by: no stub for %s: the scanned headers of %s declare no such function. "
               "Generate from the headers that the files were built with, or link that library.",
               name_list(names), api);
    else
        notice("--used-by: no stub for %s: %s is not bound. Add it to --libs or to HEADER, or "
               "link that library.",
               name_list(names), api);
}

void report_unsupplied(const Model *model, GPtrArray *inputs) {
    GHashTable *settled = functions_by_symbol(model), *lacking = pool_names();
    GPtrArray *apis = pool_array();
    EACH(Uses, uses, inputs)
        EACH(char, name, uses->names) {
            const Library *owner = presumed_owner(model, name);
            if (!owner || is_defined_by(inputs, name) ||
                (owner->chosen && registers_kernels(name)) ||
                ((uses->from_source || uses->partial) && !source_lacks(model, owner, name)) ||
                !g_hash_table_add(settled, name))
                continue;
            char *api = (char *)description_api(owner->about);
            if (!g_hash_table_contains(lacking, api)) {
                g_hash_table_insert(lacking, api, pool_array());
                g_ptr_array_add(apis, api);
            }
            g_ptr_array_add(g_hash_table_lookup(lacking, api), name);
        }
    EACH(const char, api, apis)
        report(model, api, g_hash_table_lookup(lacking, api));
}
