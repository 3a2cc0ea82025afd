/* Prints a Restatement, as the part of cuda_dyn.h that takes the place of the libraries' headers.
 */
#include "emit/standalone/standalone.h"

#include "base/template.h"
#include "emit/vendor.h"
#include "model/macros.h"
#include "model/syntax.h"

static void append_statement(GString *out, const Statement *statement) {
    const Decl *decl = statement->decl;
    if (statement->forward) {
        append(out, syntax_keyword(decl), " ", decl->name, ";\n", NULL);
    } else if (decl->kind == DECL_VARIABLE) {
        append(out, "CUDA_DYN_MAYBE_UNUSED_ static ", syntax_declare(decl->type, decl->name), " = ",
               decl->body, ";\n", NULL);
    } else if (decl->kind != DECL_FUNCTION) {
        syntax_define(out, decl, statement->defining);
    } else {
        append(out,
               decl->body         ? "static inline "
               : decl->deprecated ? "CUDA_DYN_DEPRECATED_ "
                                  : "",
               NULL);
        syntax_prototype(out, decl);
        if (decl->body)
            append(out, " ", decl->body, g_str_has_suffix(decl->body, "\n") ? "" : "\n", NULL);
        else
            append(out,
                   same(decl->name, decl->symbol)
                       ? ";\n"
                       : pool_printf(" __asm__(\"%s\");\n", decl->symbol),
                   NULL);
    }
}

/* The macro under which alone a source file sees the declaration, or NULL. */
static const char *seen_if(const Decl *decl) {
    if (decl->visibility == SEEN_IN_VARIANT)
        return library_of(decl)->about->variant_macro;
    return decl->kind == DECL_FUNCTION && decl->visibility == SEEN_IN_CXX ? "__cplusplus" : NULL;
}

static char *declarations(const Restatement *plan) {
    GString *out = pool_string();
    const char *open = NULL;
    EACH(Statement, statement, plan->statements) {
        const char *macro = seen_if(statement->decl);
        if (!same(macro, open))
            append(out, open ? "#endif\n" : "", macro ? pool_printf("#ifdef %s\n", macro) : "",
                   NULL);
        open = macro;
        append_statement(out, statement);
    }
    return g_string_append(out, open ? "#endif\n" : "")->str;
}

static char *defines(const Restatement *plan) {
    GString *out = pool_string();
    EACH(Define, define, plan->defines)
        if (define->conditional)
            append(out, "#ifndef ", define->name, "\n#define ", define->definition, "\n#endif\n",
                   NULL);
        else
            append(out, "#define ", define->definition, "\n", NULL);
    return out->str;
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
                if (!rename->target && macro_find(model->macros_by_name, rename->name))
                    append(variant, "#undef ", rename->name, "\n", NULL);
                append_rename(variant, rename, rename->variant_target);
                append_rename(plain, rename, rename->target);
            }
        if (variant->len > 0)
            append(out, "\n#ifdef ", library->about->variant_macro, "\n", variant->str,
                   plain->len ? "#else\n" : "", plain->str, "#endif\n", NULL);
    }
    return out->str;
}

/* `pattern` once for each of `names`, which takes the place of NAME. */
static char *for_each(GPtrArray *names, const char *pattern, const char *separator) {
    GPtrArray *texts = pool_array();
    EACH(const char, name, names)
        g_ptr_array_add(texts, replace_all(pattern, "NAME", name));
    return array_join(texts, separator);
}

static char *any_defined(GPtrArray *names) {
    return names->len ? for_each(names, "defined(NAME)", " || \\\n    ") : "0";
}

static char *undeprecated(const Model *model) {
    GPtrArray *macros = pool_array();
    EACH(Library, library, model->libraries)
        if (library->chosen && library->about->undeprecate_macro)
            array_add_once(macros, library->about->undeprecate_macro);
    return any_defined(macros);
}

static char *all_installed(const Model *model) {
    GPtrArray *tests = pool_array();
    EACH(Directive, directive, model->preamble)
        if (directive->included && directive->included->wanted)
            g_ptr_array_add(tests, pool_printf("__has_include(%s)", strchr(directive->line, '<')));
    return tests->len ? array_join(tests, " && \\\n    ") : "1";
}

char *emit_standalone(const Model *model, const Restatement *plan, const char *vendor) {
    const char *tripwires = "", *decorations = "";
    if (plan->tripwires->len > 0)
        tripwires =
            template_fill("templates/tripwires.h.in", "tags",
                          for_each(plan->tripwires, "#define NAME CUDA_DYN_TRIPWIRE_\n", ""), NULL);
    if (plan->decorated)
        decorations = template_fill(
            "templates/decorations.h.in", "header", plan->decorated->about->headers->pdata[0],
            "lines", for_each(plan->decorations, "#ifndef NAME\n#define NAME\n#endif\n", ""), NULL);
    return template_fill("templates/standalone.h.in", "any-guard", any_defined(plan->signs),
                         "tripwires", tripwires, "decorations", decorations, "all-installed",
                         all_installed(model), "vendor", vendor, "defines", emit_defines(model),
                         "includes", for_each(plan->includes, "#include <NAME>\n", ""), "layout",
                         template_fold("include/layout.h"), "undeprecated", undeprecated(model),
                         "math", plan->uses_math ? embedded_text("templates/math.h.in") : "",
                         "declarations", emit_quietly(declarations(plan)), "macros", defines(plan),
                         "renames", renames(model), "guards",
                         for_each(plan->guards, "#define NAME\n", ""), NULL);
}
