/* Chooses what a standalone header restates, and puts it together. */
#include "base/template.h"
#include "emit/emit.h"
#include "emit/standalone/macro_rules.h"
#include "emit/standalone/restate.h"
#include "emit/standalone/restate_macros.h"
#include "model/syntax.h"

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

static bool is_declared(const Decl *function) {
    return function && function->chosen && function->visibility != SEEN_ELSEWHERE;
}

/* The types that they need stand outside the condition, since others may share them. */
static void restate_variants(Restater *restater) {
    EACH(Library, library, restater->model->libraries) {
        const char *macro = library->about->variant_macro;
        GPtrArray *variants = pool_array();
        EACH(Decl, decl, restater->model->decls)
            if (macro && is_declared(decl) && decl->visibility == SEEN_IN_VARIANT &&
                library_of(decl) == library) {
                restate_signature(restater, decl);
                g_ptr_array_add(variants, decl);
            }
        restate_pending(restater);
        if (variants->len == 0)
            continue;
        append(restater->out, "\n#ifdef ", macro, "\n", NULL);
        EACH(Decl, decl, variants)
            restate(restater, decl);
        g_string_append(restater->out, "#endif\n");
    }
}

static void append_rename(GString *out, const Rename *rename, const Decl *target) {
    if (is_declared(target))
        append(out, "#define ", rename->name, " ", target->name, "\n", NULL);
}

static char *renames(const Model *model) {
    GString *out = pool_string();
    EACH(Rename, rename, model->renames)
        if (!is_declared(rename->variant_target))
            append_rename(out, rename, rename->target);
    EACH(Library, library, model->libraries) {
        GString *variant = pool_string(), *plain = pool_string();
        EACH(Rename, rename, model->renames)
            if (is_declared(rename->variant_target) &&
                library_of(rename->variant_target) == library) {
                append_rename(variant, rename, rename->variant_target);
                append_rename(plain, rename, rename->target);
            }
        if (variant->len > 0)
            append(out, "\n#ifdef ", library->about->variant_macro, "\n", variant->str,
                   plain->len ? "#else\n" : "", plain->str, "#endif\n", NULL);
    }
    return out->str;
}

static bool guards_restated(const Model *model, const Restater *restater, Macro *macro) {
    bool alone = false;
    if (macro->undefined || macro->function_like || macro->header->platform)
        return false;
    macro_parse(macro);
    if (macro->body->len > 0 || !macro_is_conditional(macro, &alone) || alone)
        return false;
    const char *end = strstr(macro->header->text + macro->offset, "#endif");
    EACH(Decl, decl, model->decls)
        if (decl->header == macro->header && decl->offset > macro->offset &&
            macro->header->text + decl->offset < end &&
            g_hash_table_contains(restater->declared, decl))
            return true;
    return false;
}

/* The include guards of the headers that are restated, and guards of single declarations. */
static GPtrArray *guards(const Model *model, const Restater *restater) {
    GHashTable *touched = pool_pointers();
    EACH(Decl, decl, model->decls)
        if (g_hash_table_contains(restater->declared, decl) && decl->visibility == SEEN_IN_C)
            g_hash_table_add(touched, decl->header);
    GPtrArray *names = pool_array();
    EACH(Macro, macro, model->macros) {
        const Header *header = macro->header;
        bool in_use = header->wanted || (header->library && g_hash_table_contains(touched, header));
        if (in_use && (macro == header->first_macro ? include_guard(header) != NULL
                                                    : guards_restated(model, restater, macro)))
            array_add_once(names, macro->name);
    }
    return names;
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
static char *watch_unguarded(const Model *model, const Restater *restater, GPtrArray *signs) {
    GString *tripwires = pool_string();
    GHashTable *seen = pool_pointers();
    EACH(Header, header, model->headers)
        if (header->wanted && header->in_c_view && !include_guard(header) && header->first_macro &&
            !header->first_macro->undefined && !header->first_macro->platform_name &&
            header->described)
            array_add_once(signs, header->first_macro->name);
    EACH(Decl, decl, model->decls) {
        const Header *header = decl->header;
        if (header->wanted && header->in_c_view && g_hash_table_add(seen, (void *)header) &&
            !include_guard(header) && is_record(decl) && !decl->members &&
            g_hash_table_contains(restater->declared, decl) &&
            !g_hash_table_contains(model->names, decl->name) &&
            !is_spelled_by_function(model, decl))
            append(tripwires, "#define ", decl->name, " CUDA_DYN_TRIPWIRE_\n", NULL);
    }
    return tripwires->len ? template_fill("templates/tripwires.h.in", "tags", tripwires->str, NULL)
                          : "";
}

/* CUDAAPI and its kin, for a header of the toolkit that was not scanned, such as cudaTypedefs.h. */
static char *decorations(const Model *model, GPtrArray *guard_names) {
    GString *lines = pool_string();
    const Header *sign = NULL;
    EACH(Macro, macro, model->macros) {
        const Header *header = macro->header;
        if (!header->wanted || !header->library || header->library->about->kind == KIND_SYSTEM ||
            macro->undefined || macro->function_like || array_has(guard_names, macro->name))
            continue;
        GPtrArray *expansion =
            macros_expand(model->macros_by_name, tokenize_string(macro->name), NULL);
        if (!expansion || expansion->len > 0)
            continue;
        append(lines, "#ifndef ", macro->name, "\n#define ", macro->name, "\n#endif\n", NULL);
        sign = sign ? sign : header;
    }
    return sign ? template_fill("templates/decorations.h.in", "header",
                                (char *)sign->library->about->headers->pdata[0], "lines",
                                lines->str, NULL)
                : "";
}

static char *any_defined(GPtrArray *names) {
    GPtrArray *tests = pool_array();
    EACH(const char, name, names)
        g_ptr_array_add(tests, pool_printf("defined(%s)", name));
    return tests->len ? array_join(tests, " || \\\n    ") : "0";
}

static char *lines_of(const char *before, GPtrArray *items, const char *after) {
    GString *out = pool_string();
    EACH(const char, item, items)
        append(out, before, item, after, NULL);
    return out->str;
}

static char *all_installed(const Model *model) {
    GPtrArray *tests = pool_array();
    EACH(Directive, directive, model->preamble)
        if (directive->included && directive->included->wanted)
            g_ptr_array_add(tests, pool_printf("__has_include(%s)", strchr(directive->line, '<')));
    return tests->len ? array_join(tests, " && \\\n    ") : "1";
}

static void report_foreign_includes(const Model *model) {
    EACH(Directive, directive, model->preamble) {
        const Header *header = directive->included;
        if (header && !header->library && !header->platform)
            notice("%s is of no known library and is not restated; include it where it is needed",
                   strchr(directive->line, '<'));
    }
}

char *emit_standalone(const Emission *emission, const char *vendor) {
    const Model *model = emission->model;
    Restater restater = restater_new(model);
    report_foreign_includes(model);
    EACH(Decl, decl, model->decls)
        if (is_restated_anyway(model, decl))
            restate(&restater, decl);
    GPtrArray *undeprecating = pool_array();
    EACH(Library, library, model->libraries) {
        const char *macro = library->about->undeprecate_macro;
        if (library->chosen && macro)
            array_add_once(undeprecating, macro);
        if (library->chosen && library->status)
            restate_names(&restater, tokenize_string(library->status->spelling));
    }
    EACH(Decl, decl, model->decls)
        if (is_declared(decl) && decl->visibility != SEEN_IN_VARIANT)
            restate(&restater, decl);
    const char *macros = restate_macros(emission, &restater);
    restate_pending(&restater);
    restate_variants(&restater);
    GPtrArray *guard_names = guards(model, &restater), *signs = pool_array();
    g_ptr_array_extend(signs, guard_names, NULL, NULL);
    const char *tripwires = watch_unguarded(model, &restater, signs);
    return template_fill(
        "templates/standalone.h.in", "any-guard", any_defined(signs), "tripwires", tripwires,
        "decorations", decorations(model, guard_names), "all-installed", all_installed(model),
        "vendor", vendor, "defines", emit_defines(model), "includes",
        lines_of("#include <", restater.includes, ">\n"), "layout",
        template_fold("include/layout.h"), "undeprecated", any_defined(undeprecating), "math",
        restater.uses_math ? embedded_text("templates/math.h.in") : "", "declarations",
        emit_quietly(restater.out->str), "macros", macros, "renames", renames(model), "guards",
        lines_of("#define ", guard_names, "\n"), NULL);
}
