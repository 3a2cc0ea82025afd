/* Restates the macros that pass macro_rules.c, with those that they need, and says which are left
 * out. Each is defined once, as it is after the libraries' headers. */
#include "resolve/standalone/planner.h"

/* The emitter writes these apart, for each stream mode. */
static const Decl *renamed_to(const Planner *self, const char *name) {
    const Rename *rename = g_hash_table_lookup(self->host->renames_by_name, name);
    return !rename ? NULL : rename->target ? rename->target : rename->variant_target;
}

/* A header that a described library includes, but that no description covers. */
static bool is_foreign(const Header *header) {
    const Header *owner = header;
    while (owner->parent && !owner->library && !owner->platform)
        owner = owner->parent;
    return !header->wanted && owner != header && owner->wanted && of_described_library(owner);
}

/* A foreign header that has only macros, such as a config.h, can be restated whole. The macros of
 * any other would be out of step with its declarations, should a program include it later. */
static GHashTable *find_settings(const Model *model) {
    GHashTable *headers = pool_pointers();
    EACH(Header, header, model->headers)
        if (is_foreign(header))
            g_hash_table_add(headers, header);
    EACH(Decl, decl, model->decls)
        g_hash_table_remove(headers, decl->header);
    return headers;
}

static bool is_judged(const Planner *self, const Macro *macro) {
    return (macro->header->wanted || g_hash_table_contains(self->settings, macro->header)) &&
           !renamed_to(self, macro->name) && !macro_is_feature_test(macro);
}

GPtrArray *restate_macros(Planner *self) {
    GHashTable *definitions = pool_pointers();
    GPtrArray *expansions = pool_array();
    self->settings = find_settings(self->model);
    EACH(Macro, macro, self->model->macros) {
        Verdict verdict =
            is_judged(self, macro) ? judge_macro(self->model, self->ignored, macro) : (Verdict){0};
        if (!verdict.definition)
            continue;
        g_hash_table_insert(definitions, macro, (char *)verdict.definition);
        g_hash_table_insert(self->macros, (char *)macro->name, macro);
        g_ptr_array_add(expansions, verdict.expansion);
        EACH(Macro, helper, verdict.helpers)
            if (is_free_to_define(helper) && !helper->guards_to && !renamed_to(self, helper->name))
                g_hash_table_insert(self->macros, (char *)helper->name, helper);
    }
    EACH(Macro, macro, self->model->macros) {
        if (g_hash_table_lookup(self->macros, macro->name) != macro)
            continue;
        const char *definition = g_hash_table_lookup(definitions, macro);
        Define *define = POOL_NEW(Define);
        *define = (Define){
            macro->name, definition ? definition : macro_definition(macro), macro->header,
            !macro->header->wanted || !definition || macro->conditional || *macro->name == '_',
            guard_around(self, macro->header, macro->offset)};
        g_ptr_array_add(self->contents->defines, define);
    }
    return expansions;
}

static void report_idle_globs(const Model *model, GPtrArray *ignored) {
    EACH(const char, glob, ignored) {
        bool matches = false;
        EACH(Macro, macro, model->macros)
            matches |= g_pattern_match_simple(glob, macro->name);
        if (!matches)
            notice("--ignore-macro '%s' matches no macro", glob);
    }
}

static void report_foreign_headers(const Planner *self) {
    GPtrArray *paths = pool_array();
    EACH(Macro, macro, self->model->macros)
        if (!macro->undefined && !macro->guards_to && is_foreign(macro->header) &&
            !g_hash_table_contains(self->settings, macro->header))
            array_add_once(paths, macro->header->path);
    if (paths->len > 0)
        notice(
            "the macros of these headers are left out, unless the description's 'files' names them: %s",
            name_list(paths));
}

/* The manual says what is left out of the built-in libraries, so those need --verbose. */
void report_macros(const Planner *self) {
    bool verbose = messages_are_verbose();
    report_idle_globs(self->model, self->ignored);
    report_foreign_headers(self);
    unsigned foreign = 0;
    EACH(Macro, macro, self->model->macros) {
        foreign += !macro->header->wanted && !is_judged(self, macro);
        if (!is_judged(self, macro) || g_hash_table_lookup(self->macros, macro->name) == macro)
            continue;
        Verdict verdict = judge_macro(self->model, self->ignored, macro);
        if (verbose || (verdict.surprising && of_described_library(macro->header)))
            notice("macro %s is left out: %s", macro->name, verdict.objection);
    }
    if (verbose)
        notice("%u macros are left out: they come from system headers or other libraries", foreign);
}

const Macro *macro_in_header(const Planner *self, const char *name) {
    return is_declared(renamed_to(self, name)) ? macro_find(self->model->macros_by_name, name)
                                               : g_hash_table_lookup(self->macros, name);
}
