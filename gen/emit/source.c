/* Writes cuda_dyn.c: the runtime, each library's info, and the stubs. */
#include "base/template.h"
#include "base/tokens.h"
#include "emit/definitions.h"
#include "emit/emit.h"
#include "emit/identity.h"
#include "emit/libraries.h"
#include "emit/stubs.h"
#include "emit/vendor.h"
#include "resolve/entry_points.h"
#include "resolve/linkage.h"
#include "search/info.h"

/* The files that only some libraries lead to are left out where none does. */
static char *runtime_for(const Model *model, bool has_dependencies, bool has_other_toolkit,
                         bool has_statuses) {
    static const char dependency_files[] =
        "src/search/dependencies.c src/search/installation.c src/search/plan.c src/search/parts.c "
        "src/search/build.c";
    GPtrArray *paths = pool_array(), *folders = array_split("os search dispatch", " ");
    EACH(const char, folder, folders)
        for (const Embedded *file = embedded_files; file->path; file++)
            if (g_str_has_prefix(file->path, pool_printf("src/%s/", folder)) &&
                g_str_has_suffix(file->path, ".c") &&
                (has_dependencies || !is_one_of(file->path, dependency_files)) &&
                (*model_library(model, "cudart")->info ||
                 !same(file->path, "src/dispatch/last_error.c")) &&
                (has_other_toolkit || !same(file->path, "src/dispatch/toolkits.c")) &&
                (has_statuses ||
                 !is_one_of(file->path, "src/dispatch/check.c src/dispatch/strings.c")))
                g_ptr_array_add(paths, (char *)file->path);
    return template_fold(array_join(paths, " "));
}

/* A header's .symver makes a program's objects ask for "symbol@VERSION", so the stub answers to
 * that too. */
static const char *versioned_names(const Model *model) {
    GString *out = pool_string();
    EACH(Decl, decl, model->decls)
        if (decl->chosen && decl->symbol && has_version_from_header(decl))
            append(out, "__asm__(\".symver ", decl->symbol, ", ", decl->symbol_version, "\");\n",
                   NULL);
    return out->len ? pool_printf("\n#ifdef __ELF__\n%s#endif\n", out->str) : "";
}

/* The entry points are defined as stubs are, and so come after those macros. */
static const char *stub_macros_and_kernels(const Model *model) {
    GString *paths = g_string_append(pool_string(), "src/dispatch/stubs.h ");
    if (*model_library(model, "cudart")->info)
        g_string_append(paths, "src/nvcc/modules.h src/nvcc/modules.c src/nvcc/announce.c "
                               "src/nvcc/static_runtime.c ");
    if (has_entry_points(model))
        g_string_append(paths, "src/nvcc/binaries.h src/nvcc/binaries.c src/nvcc/managed.c "
                               "src/nvcc/entry_points.c ");
    return template_fold(g_string_append(paths, "src/dispatch/stubs_asm.h")->str);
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
        GPtrArray *headers = library->about->version_headers;
        const char *header = (headers->len ? headers : library->about->headers)->pdata[0];
        append(out, "#if __has_include(<", header, ">)\n", emit_renamed_definitions(model, library),
               NULL);
        EACH(const char, first, library->about->include_first)
            append(out, "#include <", first, ">\n", NULL);
        append(out, "#include <", header, ">\n#endif\n", NULL);
    }
    if (out->len == 0)
        return "";
    return template_fill(
        "templates/header_checks.c.in", "includes",
        emit_vendor_includes(model, pool_printf("%s%s", emit_defines(model), out->str)), NULL);
}

char *emit_source(const Emission *emission) {
    const Model *model = emission->model;
    bool has_dependencies = false, has_other_toolkit = false;
    EACH(Library, library, model->libraries) {
        has_other_toolkit |= library->tied;
        for (System system = 0; system < SYSTEM_COUNT; system++)
            has_dependencies |= (*library->info && library->info[system]->steps) ||
                                (*library->other_info && library->other_info[system]->steps);
    }
    Stubs stubs = emit_stubs(model);
    const char *settings =
        pool_printf("#define CUDA_DYN_TOOLKITS %d\n%s%s", has_other_toolkit ? 2 : 1,
                    *stubs.statuses ? "" : "#define CUDA_DYN_NO_STATUSES\n",
                    stubs.has_variadic ? "#define CUDA_DYN_HAS_VARIADIC\n" : "");
    const char *types = pool_printf("%s%s%s%s", model->uses_bool ? "#include <stdbool.h>\n" : "",
                                    *stubs.types ? template_fold("include/layout.h") : "",
                                    *stubs.types ? "\n" : "", stubs.types);
    return template_fill(
        "templates/cuda_dyn.c.in", "origin", emission->origin, "settings", settings, "platform",
        template_fold("src/os/platform.h src/os/atomics.h src/os/system_headers.h"), "interface",
        emit_interface(model), "declarations",
        template_fold(pool_printf(
            "%s%s",
            "src/os/os.h src/os/symbols.h src/search/info.h src/search/search.h src/dispatch/dispatch.h",
            has_dependencies ? " src/search/dependencies.h" : "")),
        "runtime", runtime_for(model, has_dependencies, has_other_toolkit, *stubs.statuses),
        "stub-macros", stub_macros_and_kernels(model), "libraries",
        pool_printf("%s%s", emit_libraries(model), emit_identity_definitions(model)), "types",
        types, "signatures", stubs.signatures, "names", stubs.names, "statuses", stubs.statuses,
        "functions", stubs.functions, "header-checks",
        emission->restatement ? ""
                              : pool_printf("%s%s", versioned_names(model), header_checks(model)),
        NULL);
}
