#include "emit/vendor.h"

#include "base/template.h"
#include "base/tokens.h"
#include "model/macros.h"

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
            c_literal(pool_printf(
                prefixed("cuda_dyn was generated from headers whose %s is %d, and these are "
                         "of another major version. Generate it again from these."),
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

char *emit_has_include(const Directive *directive) {
    return pool_printf("__has_include(%s)", strchr(directive->line, '<'));
}

const char *emit_directive(const Model *model, const Directive *directive) {
    if (!model->may_lack_headers || !directive->included)
        return directive_text(directive);
    return pool_printf("#if %s\n%s\n#endif", emit_has_include(directive),
                       directive_text(directive));
}

static bool brings_in(const Directive *directive, const Header *header) {
    while (header && header != directive->included)
        header = header->parent;
    return header != NULL;
}

/* A library that HEADER does not include itself came along with another, and may have again. */
static const char *test_of_presence(const Model *model, const Library *library) {
    EACH(Directive, directive, model->preamble)
        if (directive->included && directive->included->library == library)
            return emit_has_include(directive);
    EACH(Header, header, model->headers)
        EACH(Directive, directive, model->preamble)
            if (header->library == library && brings_in(directive, header))
                return header->guard ? pool_printf("defined(%s)", header->guard->name)
                                     : emit_has_include(directive);
    return "1";
}

char *emit_absences(const Model *model) {
    GString *out = pool_string();
    EACH(Library, library, model->libraries)
        if (model->may_lack_headers && library->chosen)
            append(out, "#if !", test_of_presence(model, library),
                   prefixed("\n#define CUDA_DYN_LACKS_"), library->about->upper_name, "_\n#endif\n",
                   NULL);
    return out->str;
}

const char *emit_unless_absent(const Model *model, const Library *library, const char *text) {
    if (!model->may_lack_headers || !library)
        return text;
    return pool_printf(prefixed("\n#ifndef CUDA_DYN_LACKS_%s_\n%s#endif\n"),
                       library->about->upper_name, text + (*text == '\n'));
}

char *emit_quietly(const char *text) {
    return template_fill("templates/header_parts.h.in#quiet", "text", text, NULL);
}

char *emit_vendor_includes(const Model *model, const char *lines) {
    return template_fill("templates/header_parts.h.in#vendor", "includes", emit_quietly(lines),
                         "checks", version_checks(model), NULL);
}
