/* Plans what C++ gets from a described library whose headers tell the languages apart. The built-in
 * libraries' C++ is too much to restate, so theirs is C's text, with what the C++ view adds. */
#include "resolve/standalone/planner.h"

static bool needs_any(const Macro *macro, const Model *model, GHashTable *left_out) {
    GPtrArray *body = macro_body(macro), *parameters = macro_parameters(macro);
    EACH(Token, token, body)
        if (same(token->text, "std") ||
            (g_hash_table_contains(left_out, token->text) && !array_has(parameters, token->text) &&
             !g_hash_table_contains(model->names, token->text) &&
             !g_hash_table_contains(model->tags, token->text)))
            return true;
    return false;
}

void settle_cxx_macros(const Model *model, const Model *in_c, GHashTable *left_out) {
    EACH(Macro, macro, model->macros) {
        if (!of_described_library(macro->header) || !needs_any(macro, model, left_out))
            continue;
        const Macro *twin = macro_find(in_c->macros_by_name, macro->name);
        if (twin) {
            macro->header = twin->header, macro->offset = twin->offset;
            macro->function_like = twin->function_like;
        } else if (!macro->undefined) {
            macro->undefined = true;
            g_hash_table_add(left_out, (char *)macro->name);
        }
    }
}

void name_cxx_left_out(const Planner *self, GHashTable *left_out, GPtrArray *names) {
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(left_out), (GCompareFunc)strcmp);
    for (const GList *name = sorted; name; name = name->next) {
        const Decl *decl = g_hash_table_lookup(self->model->names, name->data),
                   *tag = g_hash_table_lookup(self->model->tags, name->data);
        const Decl *function = g_hash_table_lookup(self->host->names, name->data);
        bool is_bound = function && function->visibility != SEEN_IN_C && is_declared(function);
        if (!tag && !(decl && decl->kind == DECL_TYPEDEF) && !is_bound)
            array_add_once(names, name->data);
    }
}

static const Header *header_of_statement(const void *statement) {
    return ((const Statement *)statement)->decl->header;
}

static const Header *header_of_define(const void *define) {
    return ((const Define *)define)->header;
}

static GPtrArray *joined(GPtrArray *of_c, GPtrArray *of_cxx,
                         const Header *header_of(const void *)) {
    GPtrArray *items = pool_array();
    EACH(void, item, of_c)
        if (!of_described_library(header_of(item)))
            g_ptr_array_add(items, item);
    EACH(void, item, of_cxx)
        if (of_described_library(header_of(item)))
            g_ptr_array_add(items, item);
    return items;
}

void keep_built_in_as_c(Contents *cxx, const Contents *c, const Model *host) {
    bool any = false;
    EACH(Library, library, host->libraries)
        any |= library->present && library->about->built_in;
    if (!any)
        return;
    cxx->declarations = joined(c->declarations, cxx->declarations, header_of_statement);
    cxx->definitions = joined(c->definitions, cxx->definitions, header_of_statement);
    cxx->defines = joined(c->defines, cxx->defines, header_of_define);
    cxx->guards = joined(c->guards, cxx->guards, header_of_define);
    EACH(const char, name, c->includes)
        array_add_once(cxx->includes, name);
}

void give_cxx_the_c_forms(Restatement *plan, int target) {
    Contents *cxx = &plan->contents[TARGET_COUNT + target];
    *cxx = plan->contents[target];
    cxx->requirements = pool_array();
    EACH(Requirement, requirement, plan->contents[target].requirements)
        if (!requirement->of_language)
            g_ptr_array_add(cxx->requirements, requirement);
}
