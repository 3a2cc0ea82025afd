/* Some headers define constants or functions that are not static, as cutensor.h does. In C, any two
 * files that include such a header then clash at linking. Our output includes headers in files
 * that never asked for them, so it has to make those definitions harmless. */
#include "base/template.h"
#include "base/tokens.h"
#include "emit/parts.h"
#include "model/owner.h"

static bool is_defined_by(const Decl *decl, const Library *library) {
    return decl->defined_in_header && decl->visibility == SEEN_IN_C && library_of(decl) == library;
}

/* Whether the library's headers name it in its definition alone. */
static bool is_named_once(const Model *model, const Decl *decl) {
    g_autoptr(GString) name = g_string_new(NULL);
    unsigned count = 0;
    EACH(Header, header, model->headers)
        if (header->library == library_of(decl) && header->text)
            for (const char *at = header->text; next_name(&at, header->text + header->size, name);)
                count += same(name->str, decl->name);
    return count == 1;
}

/* Windows has no dependable weak definitions. There a macro puts an attribute into the header's. */
static void share(const Model *model, const Library *library, GString *before, GString *after) {
    GString *on_windows = pool_string(), *elsewhere = pool_string(), *undone = pool_string();
    EACH(Decl, decl, model->decls) {
        if (!is_defined_by(decl, library))
            continue;
        append(elsewhere, "#pragma weak ", decl->name, "\n", NULL);
        if (decl->kind != DECL_VARIABLE || !is_named_once(model, decl))
            continue;
        append(on_windows, "#define ", decl->name, " __declspec(selectany) ", decl->name, "\n",
               NULL);
        append(undone, "#undef ", decl->name, "\n", NULL);
    }
    if (elsewhere->len > 0)
        append(before, "#if defined(_WIN32) && !defined(__cplusplus)\n", on_windows->str,
               "#elif defined(__GNUC__) && !defined(__cplusplus)\n#if __has_include(<",
               main_header(model, library), ">)\n", elsewhere->str, "#endif\n#endif\n", NULL);
    g_string_append(after, undone->str);
}

const char *emit_sharing_definitions(const Model *model, const char *includes) {
    GString *before = pool_string(), *after = pool_string();
    EACH(Library, library, model->libraries)
        if (library->present)
            share(model, library, before, after);
    return pool_printf("%s%s%s", before->str, includes, after->str);
}

const char *emit_renamed_definitions(const Model *model, const Library *library) {
    GString *out = pool_string();
    EACH(Decl, decl, model->decls)
        if (is_defined_by(decl, library))
            append(out, "#define ", decl->name, prefixed(" cuda_dyn_unused_"), decl->name, "\n",
                   NULL);
    return out->str;
}
