/* Writes cuda_dyn.h. What it adds for each function is a macro, which costs an including file
 * next to nothing and needs nothing from the headers until it is used. */
#include "base/template.h"
#include "emit/emit.h"
#include "emit/standalone/standalone.h"
#include "emit/vendor.h"
#include "model/macros.h"
#include "model/syntax.h"

static char *vendor_includes(const Emission *emission) {
    const Model *model = emission->model;
    GString *out = pool_string();
    EACH(Directive, directive, model->preamble) {
        const Header *header = directive->included;
        const Library *library = header ? header->library : NULL;
        if (library && header->described && !library->chosen && !header->wanted &&
            emission->restatement)
            continue;
        const char *unless = library && description_header_at(library->about, header->path)
                                 ? library->about->unless_macro
                                 : NULL;
        if (unless)
            g_string_append_printf(out, "#ifndef %s\n%s\n#endif\n", unless, directive->line);
        else
            g_string_append_printf(out, "%s\n", directive->line);
    }
    return emit_vendor_includes(model, out->str);
}

static char *library_constants(const Model *model) {
    GString *out = pool_string();
    EACH(Library, library, model->libraries)
        if (library->chosen)
            g_string_append_printf(out, "#define CUDA_DYN_%s %d\n", library->about->upper_name,
                                   library->about->id);
    return out->str;
}

static char *failure_declarations(const Model *model) {
    GString *out = pool_string();
    EACH(Library, library, model->libraries)
        if (library->chosen && library->status)
            g_string_append_printf(out, "CUDA_DYN_FAILED_(cuda_dyn_failed_%s_);\n",
                                   library->about->name);
    return out->str;
}

char *emit_interface(const Model *model) {
    return template_fill("templates/interface.h.in", "loader", template_fold("include/loader.h"),
                         "failures", failure_declarations(model), NULL);
}

static char *status_checks(const Model *model) {
    GString *out = pool_string();
    EACH(Library, library, model->libraries) {
        if (!library->chosen || !library->status)
            continue;
        GPtrArray *failures = pool_array();
        EACH(Member, success, library->status->successes)
            g_ptr_array_add(failures, pool_printf("code != %d", (int)success->value));
        /* After a header that clashes, the status type may not be declared. */
        const Macro *guard = library->about->unless_macro && library->status->decl
                                 ? include_guard(library->status->decl->header)
                                 : NULL;
        if (guard)
            append(out, "\n#ifdef ", guard->name, NULL);
        g_string_append(out,
                        template_fill("templates/check.h.in", "name", library->about->name, "NAME",
                                      library->about->upper_name, "type", library->status->spelling,
                                      "is-failure", array_join(failures, " && "), NULL));
        g_string_append(out, guard ? "#endif\n" : "");
    }
    return out->str;
}

static void append_checked(GString *out, const Model *model, const char *name,
                           const Decl *function) {
    char *wrapper = g_strconcat(name, "_checked", NULL);
    const Description *about = library_of(function)->about;
    if (g_hash_table_contains(model->names, wrapper) || macro_find(model->macros_by_name, wrapper))
        notice("%s gets no checked wrapper: the library has a %s of its own", name, wrapper);
    else if (function->symbol || function->callee)
        append(out, "#define ", wrapper, "(...) CUDA_DYN_CHECKED_(", about->name, ", ", name,
               ", #__VA_ARGS__, __VA_ARGS__)\n", NULL);
    else
        append(out, "#define ", wrapper, "(...) CUDA_DYN_CHECK_", about->upper_name, "(", name,
               "(__VA_ARGS__))\n", NULL);
    g_free(wrapper);
}

static bool is_checked(const Decl *function) {
    return function && function->chosen && library_of(function)->chosen && returns_status(function);
}

static void append_entry(GString *out, const Decl *decl) {
    bool spelled = any_glob_matches(library_of(decl)->about->overloaded, decl->name);
    if (decl->symbol)
        append(out, "#define CUDA_DYN_FN_", decl->name, "(F) F(CUDA_DYN_",
               library_of(decl)->about->upper_name, ", ", decl->symbol, ", ",
               spelled ? "CUDA_DYN_NULL_(" : "&",
               spelled ? syntax_pointer_to(decl->type) : decl->name, spelled ? "))\n" : ")\n",
               NULL);
    else if (decl->callee)
        append(out, "#define CUDA_DYN_FN_", decl->name, " CUDA_DYN_FN_", decl->callee->name, "\n",
               NULL);
}

/* What a source file cannot call stands under a condition, which is cheaper to skip than to read.
 */
static const char *callable_if(const Decl *function) {
    const Macro *guard =
        function->visibility == SEEN_ELSEWHERE ? include_guard(function->header) : NULL;
    const char *variant =
        function->visibility == SEEN_IN_VARIANT ? library_of(function)->about->variant_macro : NULL;
    /* Only a header that clashes with the others is sure to have come first. */
    return guard && same(guard->name, library_of(function)->about->unless_macro) ? guard->name
                                                                                 : variant;
}

/* A standalone header has no way to reach what HEADER does not include. */
static bool is_offered(const Emission *emission, const Decl *function) {
    return function->chosen && !(emission->restatement && function->visibility == SEEN_ELSEWHERE);
}

static char *function_macros(const Emission *emission) {
    const Model *model = emission->model;
    GPtrArray *conditions = pool_array(), *blocks = pool_array();
    GString *always = pool_string();
    EACH(Rename, rename, model->renames)
        if (is_checked(rename->target))
            append_checked(always, model, rename->name, rename->target);
    const Decl *last = NULL;
    GString *out = always;
    EACH(Decl, decl, model->decls) {
        if (!is_offered(emission, decl))
            continue;
        if (!last || last->header != decl->header || last->visibility != decl->visibility) {
            const char *condition = callable_if(decl);
            guint place = blocks->len;
            if (condition &&
                !g_ptr_array_find_with_equal_func(conditions, condition, g_str_equal, &place)) {
                g_ptr_array_add(conditions, (char *)condition);
                g_ptr_array_add(blocks, pool_string());
            }
            out = condition ? blocks->pdata[place] : always;
        }
        last = decl;
        const Rename *rename = g_hash_table_lookup(model->renames_by_name, decl->name);
        if (is_checked(decl) && !(rename && is_checked(rename->target)))
            append_checked(out, model, decl->name, decl);
        append_entry(out, decl);
    }
    EACH(GString, block, blocks)
        append(always, "\n#ifdef ", (char *)conditions->pdata[block_index], "\n", block->str,
               "#endif\n", NULL);
    return always->str;
}

/* The condition under which a source file has the types that the function's declaration needs. */
static const char *declared_if(const Decl *function) {
    const Macro *guard = include_guard(function->header);
    if (function->visibility == SEEN_IN_VARIANT)
        return pool_printf("defined(%s)", callable_if(function));
    const char *included = guard                         ? pool_printf("defined(%s)", guard->name)
                           : function->header->in_c_view ? "1"
                                                         : "0";
    return function->visibility == SEEN_IN_CXX ? pool_printf("%s && defined(__cplusplus)", included)
                                               : included;
}

/* Older headers may lack a function, which then cannot be declared again. "" if that is not known.
 */
static const char *recent_enough(const Library *library) {
    const char *macro = library->minor_macro;
    return macro ? pool_printf(" && (!defined(%s) || %s >= %d)", macro, macro, library->minor) : "";
}

/* An exported function is declared again with the attribute. An inline one cannot be, so a macro
 * passes its result through a function that has it. */
static char *must_use_declarations(const Emission *emission) {
    const Model *model = emission->model;
    GString *out = pool_string();
    const Decl *last = NULL;
    EACH(Decl, decl, model->decls) {
        if (!is_offered(emission, decl) || !is_checked(decl) ||
            (decl->body && decl->visibility != SEEN_IN_C))
            continue;
        if (!last || last->header != decl->header || last->visibility != decl->visibility)
            append(out, last ? "#endif\n" : "", "#if ", declared_if(decl),
                   recent_enough(library_of(decl)), "\n", NULL);
        last = decl;
        bool renamed = g_hash_table_contains(model->renames_by_name, decl->name);
        if (renamed)
            append(out, "#ifndef ", decl->name, "\n", NULL);
        if (decl->body)
            append(out, "#define ", decl->name, "(...) cuda_dyn_must_use_",
                   library_of(decl)->about->name, "_(", decl->name, "(__VA_ARGS__))\n", NULL);
        else
            append(out, "CUDA_DYN_MUST_USE_(", decl->name, ")\n", NULL);
        if (renamed)
            g_string_append(out, "#endif\n");
    }
    return g_string_append(out, last ? "#endif\n" : "")->str;
}

char *emit_header(const Emission *emission) {
    const Model *model = emission->model;
    char *vendor = vendor_includes(emission);
    return template_fill(
        "templates/cuda_dyn.h.in", "origin", emission->origin, "constants",
        library_constants(model), "interface", emit_interface(model), "bool",
        model->uses_bool ? "#include <stdbool.h>\n" : "", "declarations",
        emission->restatement ? emit_standalone(model, emission->restatement, vendor) : vendor,
        "checks", status_checks(model), "functions", function_macros(emission), "must-use",
        must_use_declarations(emission), NULL);
}
