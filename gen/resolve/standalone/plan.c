/* Chooses the declarations that a standalone header restates, and finds how it can tell that a
 * source file has the libraries' own headers too. */
#include "model/macros.h"
#include "model/syntax.h"
#include "resolve/standalone/planner.h"

/* Constants always come along; a subset has only the other types that its functions reach. */
static bool is_restated_anyway(const Model *model, const Decl *decl) {
    if (!decl->header->wanted || decl->visibility != SEEN_IN_C || decl->kind == DECL_FUNCTION)
        return false;
    if (decl->kind == DECL_TYPEDEF && type_tag(decl->type) && !is_record(type_tag(decl->type)))
        return true;
    if (decl->kind == DECL_ENUM && syntax_is_inline(decl))
        return decl->uses == 0;
    return decl->kind == DECL_ENUM || decl->kind == DECL_VARIABLE ||
           (!model->is_subset && !syntax_is_inline(decl));
}

static void restate_declarations(Planner *self) {
    EACH(Decl, decl, self->model->decls)
        if (is_restated_anyway(self->model, decl))
            restate(self, decl);
    EACH(Library, library, self->model->libraries)
        if (library->chosen && library->status)
            restate_names(self, tokenize_string(library->status->spelling));
    /* Types first, so that functions under one condition stand together. */
    EACH(Decl, decl, self->model->decls)
        if (is_declared(decl))
            restate_signature(self, decl);
    EACH(Decl, decl, self->model->decls)
        if (is_declared(decl))
            restate(self, decl);
}

static bool guards_restated(const Model *model, const Planner *self, const Macro *macro) {
    bool alone = false;
    if (macro->undefined || macro->function_like || macro->header->platform)
        return false;
    if (macro_body(macro)->len > 0 || !macro_is_conditional(macro, &alone) || alone)
        return false;
    const char *end = strstr(macro->header->text + macro->offset, "#endif");
    EACH(Decl, decl, model->decls)
        if (decl->header == macro->header && decl->offset > macro->offset &&
            macro->header->text + decl->offset < end && g_hash_table_contains(self->declared, decl))
            return true;
    return false;
}

/* The include guards of the headers that are restated, and guards of single declarations. */
static void find_guards(const Model *model, const Planner *self) {
    GHashTable *touched = pool_pointers();
    EACH(Decl, decl, model->decls)
        if (g_hash_table_contains(self->declared, decl) && decl->visibility == SEEN_IN_C)
            g_hash_table_add(touched, decl->header);
    EACH(Macro, macro, model->macros) {
        const Header *header = macro->header;
        bool in_use = header->wanted || (header->library && g_hash_table_contains(touched, header));
        if (in_use && (macro == header->first_macro ? include_guard(header) != NULL
                                                    : guards_restated(model, self, macro)))
            array_add_once(self->plan->guards, macro->name);
    }
    g_ptr_array_extend(self->plan->signs, self->plan->guards, NULL, NULL);
}

static bool is_spelled_by_function(const Model *model, const Decl *tag) {
    const char *spelling = pool_printf(" %s ", tag->name);
    EACH(Decl, decl, model->decls)
        if (decl->chosen && decl->header == tag->header &&
            strstr(syntax_pointer_to(decl->type), spelling))
            return true;
    return false;
}

/* A header under #pragma once has no guard to set. A macro of its own tells that it came first.
 * If it comes later, the tag of its first opaque handle, which programs do not write, trips. */
static void watch_unguarded(const Model *model, const Planner *self) {
    GHashTable *seen = pool_pointers();
    EACH(Header, header, model->headers)
        if (header->wanted && header->in_c_view && !include_guard(header) && header->first_macro &&
            !header->first_macro->undefined && !header->first_macro->platform_name &&
            header->described)
            array_add_once(self->plan->signs, header->first_macro->name);
    EACH(Decl, decl, model->decls) {
        const Header *header = decl->header;
        if (header->wanted && header->in_c_view && g_hash_table_add(seen, (void *)header) &&
            !include_guard(header) && is_record(decl) && !decl->members &&
            g_hash_table_contains(self->declared, decl) &&
            !g_hash_table_contains(model->names, decl->name) &&
            !is_spelled_by_function(model, decl))
            g_ptr_array_add(self->plan->tripwires, (char *)decl->name);
    }
}

/* CUDAAPI and its kin, for a header of the toolkit that was not scanned, such as cudaTypedefs.h. */
static void find_decorations(const Model *model, Restatement *plan) {
    EACH(Macro, macro, model->macros) {
        const Header *header = macro->header;
        if (!header->wanted || !header->library || header->library->about->kind == KIND_SYSTEM ||
            macro->undefined || macro->function_like || array_has(plan->guards, macro->name))
            continue;
        GPtrArray *expansion =
            macros_expand(model->macros_by_name, tokenize_string(macro->name), NULL, NULL);
        if (!expansion || expansion->len > 0)
            continue;
        g_ptr_array_add(plan->decorations, (char *)macro->name);
        plan->decorated = plan->decorated ? plan->decorated : header->library;
    }
}

static void report_foreign_includes(const Model *model) {
    EACH(Directive, directive, model->preamble) {
        const Header *header = directive->included;
        if (header && !header->library && !header->platform)
            notice("%s is of no known library and is not restated; include it where it is needed",
                   strchr(directive->line, '<'));
    }
}

const Restatement *restatement_plan(Model *model, GPtrArray *ignored, bool verbose) {
    Restatement *plan = POOL_NEW(Restatement);
    *plan = (Restatement){.includes = pool_array(),
                          .statements = pool_array(),
                          .defines = pool_array(),
                          .guards = pool_array(),
                          .signs = pool_array(),
                          .tripwires = pool_array(),
                          .decorations = pool_array()};
    Planner self = {model, plan, pool_pointers(), pool_pointers(), .pending = pool_array()};
    report_foreign_includes(model);
    restate_declarations(&self);
    restate_macros(&self, ignored, verbose);
    EACH(Decl, record, self.pending)
        restate(&self, record);
    find_guards(model, &self);
    watch_unguarded(model, &self);
    find_decorations(model, plan);
    return plan;
}
