/* Writes cuda_dyn.c: the runtime, each library's info, and the stubs. */
#include "base/template.h"
#include "base/tokens.h"
#include "emit/libraries.h"
#include "emit/parts.h"
#include "emit/runtime.h"
#include "emit/stubs.h"
#include "emit/vendor.h"
#include "model/owner.h"
#include "resolve/entry_points.h"
#include "search/info.h"

static unsigned features_of(const Model *model, const Stubs *stubs) {
    unsigned features = (*stubs->statuses ? WITH_STATUSES : 0) |
                        (*model_library(model, "cudart")->info ? WITH_CUDART : 0) |
                        (has_entry_points(model) ? WITH_ENTRY_POINTS : 0);
    EACH(Library, library, model->libraries) {
        if (library->per_toolkit)
            features |= WITH_OTHER_TOOLKIT;
        for (System system = 0; system < SYSTEM_COUNT; system++)
            if ((*library->info && library->info[system]->steps) ||
                (*library->other_info && library->other_info[system]->steps))
                features |= WITH_DEPENDENCIES;
    }
    return features;
}

/* A program that includes only the vendor's headers is checked here. */
static const char *header_checks(const Model *model) {
    GString *out = pool_string();
    GPtrArray *included = pool_array();
    EACH(Library, library, model->libraries) {
        const char *macro = library->chosen ? library->major_macro : NULL;
        if (!macro || array_has(included, macro))
            continue;
        g_ptr_array_add(included, (char *)macro);
        const Description *about = library->about;
        const char *header = about->version_headers->len ? about->version_headers->pdata[0]
                                                         : main_header(model, library);
        bool needs_cxx = model->request->as_cxx && !about->built_in;
        append(out, "#if ", needs_cxx ? "defined(__cplusplus) && " : "", "__has_include(<", header,
               ">)\n", emit_renamed_definitions(model, library), NULL);
        if (about->prelude)
            append(out, replace_all(about->prelude, "\\n", "\n"), "\n", NULL);
        EACH(const char, first, library->about->include_first)
            append(out, "#include <", first, ">\n", NULL);
        append(out, "#include <", header, ">\n#endif\n", NULL);
    }
    if (out->len == 0)
        return "";
    return template_fill(
        "templates/source_parts.c.in#header-checks", "includes",
        emit_vendor_includes(model, pool_printf("%s%s", emit_defines(model), out->str)), NULL);
}

/* A linker drops whole sections, and a compiler puts all of a file's functions into one unless it
 * is told otherwise. cuda_dyn.c is compiled with the user's flags, so it names a section for each
 * definition itself, as -ffunction-sections and -fdata-sections would. --gc-sections then leaves a
 * program only the libraries that it calls, and the parts of the loader that those lead to. */

/* A definition begins in the first column. Each pattern's group is the name that it defines. */
#define NAME "\\b(cuda_dyn_\\w+)"
#define IN_LINE "[^;{}\\n]*?"
#define FUNCTION "^(?:\\w" IN_LINE "\\n)?(?=\\w)" IN_LINE NAME "\\([^;{}]*\\) \\{$"
#define CONSTANT_TABLE "^(?=\\w)" IN_LINE "\\bconst\\b" IN_LINE NAME "(?:\\[\\])? = \\{"
#define STATE "^\\w" IN_LINE "\\b(cuda_dyn_state_\\w+) = \\{"

static const char *mark(const char *text, const char *pattern, const char *section) {
    g_autoptr(GRegex) definition =
        g_regex_new(prefixed(pattern), G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_OPTIMIZE, 0, NULL);
    const char *marked = pool_printf(prefixed("CUDA_DYN_SECTION(\"%s.\\1\")\n\\0"), section);
    return pool_take(g_regex_replace(definition, text, -1, 0, marked, 0, NULL));
}

/* Puts CUDA_DYN_SECTION before each of the loader's functions and tables in `text`, which is laid
 * out as clang-format would. */
static const char *with_own_sections(const char *text) {
    return mark(mark(mark(text, FUNCTION, ".text"), CONSTANT_TABLE, ".data.rel.ro"), STATE,
                ".data");
}

char *emit_source(const Emission *emission) {
    const Model *model = emission->model;
    Stubs stubs = emit_stubs(model);
    unsigned features = features_of(model, &stubs);
    const char *settings = pool_printf(
        prefixed("#define CUDA_DYN_TOOLKITS %d\n%s%s%s"), features & WITH_OTHER_TOOLKIT ? 2 : 1,
        model->is_subset ? prefixed("#define CUDA_DYN_SUBSET\n") : "",
        features & WITH_STATUSES ? "" : prefixed("#define CUDA_DYN_NO_STATUSES\n"),
        stubs.has_variadic ? prefixed("#define CUDA_DYN_HAS_VARIADIC\n") : "");
    const char *types = pool_printf("%s%s%s%s", model->uses_bool ? "#include <stdbool.h>\n" : "",
                                    *stubs.types ? template_fold("include/layout.h") : "",
                                    *stubs.types ? "\n" : "", stubs.types);
    return template_fill(
        "templates/cuda_dyn.c.in", "origin", emission->origin, "settings", settings, "platform",
        fold_platform(), "identity", embedded_text("templates/source_parts.c.in#identity"),
        "interface", emit_interface(model), "runtime", with_own_sections(fold_runtime(features)),
        "libraries",
        pool_printf("%s%s", with_own_sections(emit_libraries(model)),
                    emit_identity_definitions(model)),
        "types", types, "signatures", stubs.signatures, "names", stubs.names, "statuses",
        stubs.statuses, "functions", stubs.functions, "header-checks",
        emission->restatement ? ""
                              : pool_printf("%s%s", stubs.versioned_names, header_checks(model)),
        NULL);
}
