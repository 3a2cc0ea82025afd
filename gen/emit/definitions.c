#include "emit/definitions.h"

static bool is_defined_by(const Decl *decl, const Library *library) {
    return decl->defined_in_header && decl->visibility == SEEN_IN_C && library_of(decl) == library;
}

const char *emit_weak_definitions(const Model *model) {
    GString *out = pool_string();
    EACH(Library, library, model->libraries) {
        GString *pragmas = pool_string();
        EACH(Decl, decl, library->present ? model->decls : pool_array())
            if (is_defined_by(decl, library))
                append(pragmas, "#pragma weak ", decl->name, "\n", NULL);
        if (pragmas->len > 0)
            append(out, "#if defined(__GNUC__) && !defined(__cplusplus)\n#if __has_include(<",
                   (char *)library->about->headers->pdata[0], ">)\n", pragmas->str,
                   "#endif\n#endif\n", NULL);
    }
    return out->str;
}

const char *emit_renamed_definitions(const Model *model, const Library *library) {
    GString *out = pool_string();
    EACH(Decl, decl, model->decls)
        if (is_defined_by(decl, library))
            append(out, "#define ", decl->name, " cuda_dyn_unused_", decl->name, "\n", NULL);
    return out->str;
}
