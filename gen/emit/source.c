/* Writes cuda_dyn.c: the runtime, each library's facts, and the stubs. */
#include "base/template.h"
#include "emit/emit.h"
#include "emit/libraries.h"
#include "emit/stubs.h"
#include "resolve/library.h"
#include "resolve/library_info.h"

static char *runtime_for(const Emission *emission, bool has_companions, bool has_statuses) {
    unsigned unused = emission->model->unused_parts;
    return template_fold(pool_printf(
        "src/os/text.c src/os/walk.c src/search/search.c src/search/candidate.c%s src/search/version.c%s src/dispatch/load.c "
        "src/dispatch/bind.c src/dispatch/errors.c src/dispatch/probing.c%s%s%s%s%s src/dispatch/trace.c src/os/posix.c "
        "src/os/linux.c src/os/windows.c src/os/none.c",
        has_companions ? " src/search/dependencies.c" : "",
        emission->other ? " src/dispatch/toolkits.c" : "",
        has_statuses ? " src/dispatch/check.c src/dispatch/strings.c" : "",
        unused & PART_STEER ? "" : " src/dispatch/configure.c",
        unused & PART_REPORT ? "" : " src/dispatch/report.c",
        unused & PART_OVERRIDE ? "" : " src/dispatch/override.c",
        unused & PART_HANDLER ? "" : " src/dispatch/handler.c"));
}

/* A program that includes only the vendor's headers is checked here. */
static const char *header_checks(const Model *model) {
    GString *out = pool_string();
    GPtrArray *included = pool_array();
    EACH(Library, library, model->libraries) {
        const char *macro = library->chosen ? library_version_macro(library) : NULL;
        if (!macro || array_has(included, macro))
            continue;
        g_ptr_array_add(included, (char *)macro);
        GPtrArray *headers = library->about->version_headers;
        const char *header = (headers->len ? headers : library->about->headers)->pdata[0];
        g_string_append_printf(out, "#if __has_include(<%s>)\n#include <%s>\n#endif\n", header,
                               header);
    }
    if (out->len == 0)
        return "";
    return template_fill(
        "templates/header_checks.c.in", "includes",
        emit_vendor_includes(model, pool_printf("%s%s", emit_defines(model), out->str)), NULL);
}

char *emit_source(const Emission *emission) {
    const Model *model = emission->model;
    Homes homes = emit_homes(emission);
    Stubs stubs = emit_stubs(model);
    const char *settings = pool_printf(
        "#define CUDA_DYN_COUNT %u\n#define CUDA_DYN_TOOLKITS %d\n#define CUDA_DYN_MOST_AHEAD %u\n"
        "#define CUDA_DYN_SLOTS %u\n%s%s%s",
        homes.count, emission->other ? 2 : 1, homes.most_ahead, MAX(stubs.slots, 1),
        model->is_subset ? "#define CUDA_DYN_SMALL\n" : "",
        *stubs.statuses ? "" : "#define CUDA_DYN_NO_STATUSES\n",
        stubs.has_variadic ? "#define CUDA_DYN_HAS_VARIADIC\n" : "");
    const char *types = pool_printf("%s%s%s%s", model->uses_bool ? "#include <stdbool.h>\n" : "",
                                    *stubs.types ? template_fold("include/layout.h") : "",
                                    *stubs.types ? "\n" : "", stubs.types);
    return template_fill(
        "templates/cuda_dyn.c.in", "libraries", chosen_library_names(model), "settings", settings,
        "platform", template_fold("src/os/platform.h src/os/system_headers.h"), "interface",
        emit_interface(model), "declarations",
        template_fold("src/os/os.h src/search/search.h src/dispatch/dispatch.h"), "runtime",
        runtime_for(emission, homes.have_companions, *stubs.statuses), "stub-macros",
        template_fold("src/dispatch/stubs.h src/dispatch/stubs_asm.h"), "homes", homes.definitions,
        "table", homes.table, "notes", homes.notes, "types", types, "shapes", stubs.shapes,
        "statuses", stubs.statuses, "enums", stubs.enums, "functions", stubs.functions,
        "header-checks", emission->standalone ? "" : header_checks(model), NULL);
}
