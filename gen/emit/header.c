/* Writes cuda_dyn.h: the loader's interface, the libraries' headers or their restatement, and then
 * what needs their types: the checks of statuses, and the macros for each function. */
#include "base/template.h"
#include "emit/parts.h"
#include "emit/vendor.h"
#include "model/macros.h"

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
        /* GCC reads a header again, guard or not, if it came by another spelling before. */
        if (!unless && library && header->parent && header->parent->library && header->guard)
            unless = header->guard->name;
        if (unless)
            g_string_append_printf(out, "#ifndef %s\n%s\n#endif\n", unless,
                                   emit_directive(model, directive));
        else
            g_string_append_printf(out, "%s\n", emit_directive(model, directive));
    }
    g_string_append(out, emit_absences(model));
    return emit_vendor_includes(model, emit_sharing_definitions(model, out->str));
}

static void append_api_name(GString *out, const char *start, const Description *member) {
    append(out, "#define ", start, pool_take(g_ascii_strup(member->api, -1)), " ", start,
           member->upper_name, "\n", NULL);
}

static char *library_constants(const Model *model) {
    GString *out = pool_string();
    EACH(Library, library, model->libraries)
        if (library->chosen)
            g_string_append_printf(out, prefixed("#define CUDA_DYN_%s %d\n"),
                                   library->about->upper_name, library->about->id);
    EACH(Library, library, model->libraries)
        if (stands_for_api(model, library))
            append_api_name(out, prefixed("CUDA_DYN_"), library->about);
    return out->str;
}

static char *failure_declarations(const Model *model) {
    GString *out = pool_string();
    EACH(Library, library, model->libraries)
        if (library->chosen && library->status)
            g_string_append_printf(out, prefixed("CUDA_DYN_FAILED_(cuda_dyn_failed_%s_);\n"),
                                   library->about->name);
    return out->str;
}

char *emit_interface(const Model *model) {
    return template_fill("templates/header_parts.h.in#interface", "loader",
                         template_fold("include/loader.h"), "failures", failure_declarations(model),
                         NULL);
}

static char *status_checks(const Model *model) {
    GString *all = pool_string();
    EACH(Library, library, model->libraries) {
        if (!library->chosen || !library->status)
            continue;
        GString *out = pool_string();
        GPtrArray *tests = pool_array();
        EACH(Success, success, library->status->successes)
            if (!success->functions)
                g_ptr_array_add(tests, (char *)success_test(success, "code"));
        const Member *field = library->status->field;
        /* After a header that clashes, the status type may not be declared. */
        const Macro *guard = library->about->unless_macro && library->status->decl
                                 ? library->status->decl->header->guard
                                 : NULL;
        if (guard)
            append(out, "\n#ifdef ", guard->name, NULL);
        g_string_append(out, template_fill("templates/header_parts.h.in#check", "name",
                                           library->about->name, "NAME", library->about->upper_name,
                                           "type", library->status->spelling, "field",
                                           field ? pool_printf(".%s", field->name) : "",
                                           "is-success", array_join(tests, " || "), NULL));
        if (stands_for_api(model, library))
            append_api_name(out, prefixed("CUDA_DYN_CHECK_"), library->about);
        g_string_append(out, guard ? "#endif\n" : "");
        g_string_append(all, emit_unless_absent(model, library, out->str));
    }
    return all->str;
}

static char *prelude(const Model *model) {
    GString *out = g_string_append(pool_string(), model->uses_bool ? "#include <stdbool.h>\n" : "");
    EACH(Library, library, model->libraries)
        if (library->present && library->about->prelude)
            append(out, replace_all(library->about->prelude, "\\n", "\n"), "\n", NULL);
    return out->str;
}

char *emit_header(const Emission *emission) {
    const Model *model = emission->model;
    char *vendor = vendor_includes(emission);
    FunctionMacros functions = emit_function_macros(emission);
    return template_fill(
        "templates/cuda_dyn.h.in", "origin", emission->origin, "constants",
        library_constants(model), "interface", emit_interface(model), "prelude", prelude(model),
        "declarations",
        emission->restatement ? emit_standalone(model, emission->restatement, vendor) : vendor,
        "identity", emit_identity_references(model), "checks", status_checks(model), "data",
        emit_data_macros(model), "functions", functions.always, "conditional-functions",
        functions.conditional, "must-use", emit_must_use(emission), NULL);
}
