#include "resolve/unbound.h"

#include "model/macros.h"
#include "model/owner.h"
#include "model/toolkit.h"
#include "resolve/abi.h"
#include "resolve/entry_points.h"
#include "resolve/exports.h"
#include "resolve/link_names.h"
#include "resolve/linkage.h"
#include "resolve/objects.h"

const Library *presumed_owner(const Model *model, const char *name) {
    const Decl *decl = g_hash_table_lookup(model->names, name);
    if (decl)
        return library_of(decl);
    const Description *about = library_of_symbol(model->descriptions, name);
    return about ? model_library(model, about->name) : NULL;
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

static void report_lacking(const Model *model, const char *api, GPtrArray *names) {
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
        report_lacking(model, api, g_hash_table_lookup(lacking, api));
}

/* Those of C, without the names that are private by their form. */
static GHashTable *exports_without_stub(const Model *model, const Library *library,
                                        const char *file) {
    GHashTable *exports = file ? exports_of(file) : NULL, *rest = pool_names();
    g_autoptr(GList) names = exports ? g_hash_table_get_keys(exports) : NULL;
    for (const GList *item = names; item; item = item->next) {
        char *name = item->data;
        if (*name != '_' && !strchr(name, '@') && !g_hash_table_contains(model->names, name) &&
            !g_hash_table_contains(model->field_names, name) &&
            !macro_find(model->macros_by_name, name) &&
            (!library->about->built_in || presumed_owner(model, name) == library))
            g_hash_table_add(rest, name);
    }
    EACH(Decl, decl, model->decls)
        if (decl->symbol)
            g_hash_table_remove(rest, decl->symbol);
    return rest;
}

/* Moves the exports that the text names to `found`. Returns whether there were any. */
static bool take_named(GHashTable *exports, const char *text, size_t size, GPtrArray *found) {
    guint before = found->len;
    GString *name = pool_string();
    for (const char *at = text;
         at && g_hash_table_size(exports) > 0 && next_name(&at, text + size, name);)
        if (g_hash_table_remove(exports, name->str))
            g_ptr_array_add(found, pool_copy(name->str, name->len));
    return found->len > before;
}

static void report_conditional(const Model *model, const Library *library, GHashTable *exports) {
    GPtrArray *names = pool_array();
    EACH(Header, header, model->headers)
        if (header->library == library)
            take_named(exports, header->text, header->size, names);
    if (names->len > 0)
        notice("%s exports these, but they get no stub, as its headers declare them only after "
               "another header or under a macro. Name that in the description's include-first, or "
               "with -D: %s",
               library->file, name_list(names));
}

/* Those that begin with the main header's name, or all where there are few others. */
static GPtrArray *headers_beside(const char *main, bool built_in) {
    enum { FEW = 64 };
    const char *folder = folder_of(main), *name = base_name(main);
    GPtrArray *all = pool_array(), *depths = array_split("*.h */*.h */*/*.h", " ");
    bool few = !built_in;
    EACH(const char, glob, depths) {
        GPtrArray *paths = few ? glob_under(folder, glob) : NULL;
        few = few && paths->len <= FEW;
        if (!few)
            paths = glob_under(folder, pool_printf("%.*s%s", (int)strcspn(name, "."), name, glob));
        g_ptr_array_extend(all, paths, NULL, NULL);
        if (built_in && glob_index == 1) /* deeper lie the thousands of cuda/std */
            break;
    }
    array_sort(all);
    return all;
}

/* A list of headers goes stale when the library adds one, or moves functions to a new one. */
static void report_other_headers(const Model *model, const Library *library, GHashTable *exports,
                                 const char *file) {
    const char *main = find_header(model->include_dirs, main_header(model, library));
    GPtrArray *paths = main ? headers_beside(main, library->about->built_in) : pool_array();
    GPtrArray *names = pool_array(), *headers = pool_array();
    EACH(const char, path, paths) {
        g_autoptr(GMappedFile) text = g_mapped_file_new(path, FALSE, NULL);
        if (text && !owner_of(model, &(Header){.path = path, .parent = model->headers->pdata[0]}) &&
            take_named(exports, g_mapped_file_get_contents(text), g_mapped_file_get_length(text),
                       names))
            g_ptr_array_add(headers, (char *)path + strlen(folder_of(main)) + 1);
    }
    if (names->len > 0)
        notice("%s exports %s, which get no stub. They are in %s, which %s", file, name_list(names),
               name_list(headers),
               library->about->built_in
                   ? "this cuda-dyn does not know of. Upgrade it, or pass a description that does."
                   : "the description does not list. Add them to 'headers', where * is allowed.");
}

/* Libraries also export names for their own use, so the rest counts only if it is nearly all. */
static void report_most_unbound(const Model *model, const Library *library, GHashTable *exports) {
    guint bound = 0;
    EACH(Decl, decl, model->decls)
        bound += decl->symbol && library_of(decl) == library;
    if (g_hash_table_size(exports) <= 4 * bound)
        return;
    GPtrArray *names = array_of(pool_own(g_hash_table_get_keys_as_array(exports, NULL), g_free));
    array_sort(names);
    notice("%s exports %u names that its headers do not declare, and only %u that they do. If a "
           "header is missing from the description, add it: %s",
           library->file, names->len, bound, name_list(names));
}

static void report_exports_without_stub(const Model *model, const Library *library) {
    const char *file = library->about->built_in ? library_file(model, library) : library->file;
    GHashTable *exports = exports_without_stub(model, library, file);
    if (!library->about->built_in)
        report_conditional(model, library, exports);
    if (g_hash_table_size(exports) > 0)
        report_other_headers(model, library, exports, file);
    if (!library->about->built_in && model->request->text) /* a HEADER may want only a part */
        report_most_unbound(model, library, exports);
}

static void report_unexported(const Model *model, const Library *library) {
    GPtrArray *names = pool_array();
    EACH(Decl, decl, model->decls)
        if (library_of(decl) == library && decl->unexported &&
            (decl->chosen || (decl->kind == DECL_VARIABLE && !model->is_subset)))
            g_ptr_array_add(names, (char *)decl->name);
    if (names->len > 0)
        notice(
            "%s does not export these, which its headers declare: %s. If you link one from elsewhere, --exclude it, or its stub takes the calls.",
            library->file, name_list(names));
}

static void report_limits(const Model *model) {
    GPtrArray *pinned = pool_array(), *unprototyped = pool_array(), *variadic = pool_array();
    EACH(Decl, decl, model->decls) {
        if (decl->chosen && has_version_from_header(decl))
            g_ptr_array_add(pinned, (char *)decl->symbol_version);
        if (decl->chosen && decl->symbol && decl->unprototyped)
            g_ptr_array_add(unprototyped, (char *)decl->name);
        if (decl->chosen && decl->symbol && decl->type->variadic)
            g_ptr_array_add(variadic, (char *)decl->name);
    }
    if (pinned->len > 0)
        notice("a shared library that includes the library's own headers needs a version script "
               "with the versions of: %s",
               name_list(pinned));
    if (unprototyped->len > 0)
        notice("declared without a prototype, so arguments pass only under GCC and Clang on "
               "x86-64 and AArch64: %s",
               name_list(unprototyped));
    if (variadic->len > 0)
        notice("variadic, so bound only under GCC and Clang on x86-64 and AArch64: %s",
               name_list(variadic));
}

void report_unbound(const Model *model) {
    GHashTable *strangers = pool_pointers();
    EACH(Unbound, unbound, model->unbound) {
        const Decl *decl = unbound->decl;
        if (!unbound->reason && g_hash_table_add(strangers, decl->header))
            notice("%s and the other functions of %s are not bound: no description names that "
                   "header",
                   decl->name, decl->header->path);
        else if (unbound->reason && library_of(decl)->chosen)
            notice("%s is not bound: %s", decl->name, unbound->reason);
    }
    EACH(Library, library, model->libraries) {
        if (library->chosen && library->file)
            report_unexported(model, library);
        if (library->chosen && !model->is_subset)
            report_exports_without_stub(model, library);
    }
    report_limits(model);
}
