#include "emit/vendor.h"

#include "base/template.h"
#include "base/tokens.h"

static char *version_checks(const Model *model) {
    GString *out = pool_string();
    GPtrArray *checked = pool_array();
    EACH(Library, library, model->libraries) {
        const char *macro = library->chosen ? library->major_macro : NULL;
        if (!macro || library->major < 0 || array_has(checked, macro))
            continue;
        g_ptr_array_add(checked, (char *)macro);
        const char *expression = tokens_text(tokenize_string(library->about->version));
        g_string_append_printf(
            out, "#if defined(%s) && (%s) != %d\n#error %s\n#endif\n", macro, expression,
            library->major,
            c_literal(
                pool_printf("cuda_dyn was generated from headers whose %s is %d, and these are "
                            "of another major version. Generate it again from these.",
                            expression, library->major)));
    }
    return out->str;
}

char *emit_defines(const Model *model) {
    GString *out = pool_string();
    EACH(Directive, directive, model->preamble)
        if (directive->defined)
            g_string_append_printf(out, "%s\n", directive->line);
    return out->str;
}

char *emit_quietly(const char *text) {
    return template_fill("templates/quiet.h.in", "text", text, NULL);
}

char *emit_vendor_includes(const Model *model, const char *lines) {
    return template_fill("templates/vendor.h.in", "includes", emit_quietly(lines), "checks",
                         version_checks(model), NULL);
}
