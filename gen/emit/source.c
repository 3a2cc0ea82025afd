/* Writes cuda_dyn.c: the runtime, each library's facts, and the stubs. */
#include "emit.h"
#include "facts.h"
#include "homes.h"
#include "library.h"
#include "stubs.h"
#include "template.h"

static char *runtime_for(const Emission *emission, bool has_companions, bool has_statuses) {
    unsigned unused = emission->model->unused_parts;
    return template_fold(pool_printf(
        "src/text.c src/walk.c src/search.c src/candidate.c%s src/version.c%s src/load.c "
        "src/bind.c src/errors.c src/probing.c%s%s%s%s%s src/trace.c src/os_posix.c "
        "src/os_linux.c src/os_windows.c src/os_none.c",
        has_companions ? " src/companions.c" : "", emission->other ? " src/toolkits.c" : "",
        has_statuses ? " src/check.c src/strings.c" : "", unused & PART_STEER ? "" : " src/steer.c",
        unused & PART_REPORT ? "" : " src/report.c",
        unused & PART_OVERRIDE ? "" : " src/override.c",
        unused & PART_HANDLER ? "" : " src/handler.c"));
}

/* Headers that build on a leader's, of the same major version, are checked through those. */
static bool follows_another(const Model *model, Library *library) {
    GPtrArray *leaders = related_libraries(model, library, "version-follows");
    EACH(Library, leader, leaders)
        if (leader->chosen && library_major(model, leader) == library_major(model, library) &&
            !description_value(leader->about, "library", "version-follows"))
            return true;
    return false;
}

/* A program that includes only the vendor's headers is checked here. */
static const char *header_checks(const Model *model) {
    GString *out = pool_string();
    GPtrArray *included = pool_array();
    EACH(Library, library, model->libraries) {
        const char *macro = library->chosen ? library_version_macro(library) : NULL;
        if (!macro || array_has(included, macro) || follows_another(model, library))
            continue;
        g_ptr_array_add(included, (char *)macro);
        GPtrArray *headers = description_list(library->about, "library", "version-header");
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
        "platform", template_fold("src/platform.h src/os_headers.h"), "interface",
        emit_interface(model), "declarations", template_fold("src/runtime.h src/dispatch.h"),
        "runtime", runtime_for(emission, homes.have_companions, *stubs.statuses), "stub-macros",
        template_fold("src/stubs.h src/stubs_asm.h"), "homes", homes.definitions, "table",
        homes.table, "notes", homes.notes, "types", types, "shapes", stubs.shapes, "statuses",
        stubs.statuses, "enums", stubs.enums, "functions", stubs.functions, "header-checks",
        emission->standalone ? "" : header_checks(model), NULL);
}
