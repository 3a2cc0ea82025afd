/* Writes cuda_dyn.c: the runtime, each library's facts, and the stubs. */
#include "emit.h"
#include "facts.h"
#include "library.h"
#include "stubs.h"
#include "template.h"

static char *runtime_for(const Model *model, bool has_statuses) {
    return template_fold(pool_printf(
        "src/runtime.h src/dispatch.h src/text.c src/walk.c src/search.c src/candidate.c "
        "src/version.c src/load.c src/bind.c src/errors.c%s%s%s%s%s src/trace.c src/os_posix.c "
        "src/os_linux.c src/os_windows.c src/os_none.c",
        has_statuses ? " src/check.c src/strings.c" : "",
        model->unused_parts & PART_STEER ? "" : " src/steer.c",
        model->unused_parts & PART_REPORT ? "" : " src/report.c",
        model->unused_parts & PART_OVERRIDE ? "" : " src/override.c",
        model->unused_parts & PART_HANDLER ? "" : " src/handler.c"));
}

static void append_facts(GString *out, GPtrArray *facts) {
    EACH(const char, fact, facts) {
        const char *literal = c_literal(fact);
        g_string_append_printf(out, "    %.*s\\0\"\n", (int)strlen(literal) - 1, literal);
    }
}

/* Returns whether the library has companions, which need more of the runtime. */
static bool append_library(GString *out, const Emission *emission, const Library *own,
                           bool is_other) {
    const Model *model = is_other ? emission->other : emission->model;
    Library *library = model_library(model, own->about->name);
    GPtrArray *common = facts_common(model, library, emission->prefix);
    GPtrArray *on_windows = facts_for_system(model, library, "windows", emission->prefix);
    GPtrArray *on_linux = facts_for_system(model, library, "linux", emission->prefix);
    if (own->tied)
        g_ptr_array_add(common, "tied=1");
    if (is_other)
        EACH(Decl, decl, emission->model->decls)
            if (decl->refusal && library_of(decl) == own)
                g_ptr_array_add(common, pool_printf("refuse=%s=%s", decl->symbol, decl->refusal));
    g_string_append_printf(out, "static const char cuda_dyn_%s_%s[] =\n",
                           is_other ? "other_facts" : "facts", library->about->name);
    append_facts(out, common);
    g_string_append(out, "#ifdef _WIN32\n");
    append_facts(out, on_windows);
    g_string_append(out, "#else\n");
    append_facts(out, on_linux);
    g_string_append(out, "#endif\n    ;\n\n");
    return on_windows->len > 1 || on_linux->len > 1;
}

static void append_note(GString *out, const Model *model, Library *library, Library *other,
                        const Emission *emission) {
    const char *file = facts_file(model, library, "linux");
    const char *second = other ? facts_file(emission->other, other, "linux") : NULL;
    if (!file || !library->has_functions || strchr(file, '*'))
        return;
    g_string_append_printf(
        out, "CUDA_DYN_NOTE(%s)\n",
        c_literal(pool_printf(
            "[{\"feature\":\"%s\",\"priority\":\"suggested\",\"soname\":[%s%s%s]}]",
            library->about->name, json_string(file), second && !same(file, second) ? "," : "",
            second && !same(file, second) ? json_string(second) : "")));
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

static bool is_loaded_along(const Model *model, const Library *library) {
    EACH(Library, other, model->libraries)
        if (other->chosen &&
            g_ptr_array_find(related_libraries(model, other, "loads"), library, NULL))
            return true;
    return false;
}

char *emit_source(const Emission *emission) {
    const Model *model = emission->model;
    GString *facts = pool_string(), *table = pool_string(), *notes = pool_string();
    unsigned count = 0;
    bool companions = false;
    EACH(Library, library, model->libraries) {
        if (!library->chosen && !is_loaded_along(model, library))
            continue;
        const char *name = library->about->name;
        Library *other = library->tied ? model_library(emission->other, name) : NULL;
        other = other && other->chosen ? other : NULL;
        companions |= append_library(facts, emission, library, false);
        if (other)
            companions |= append_library(facts, emission, library, true);
        g_string_append_printf(table, "        {cuda_dyn_facts_%s, %s%s},\n", name,
                               other ? "cuda_dyn_other_facts_" : "NULL", other ? name : "");
        append_note(notes, model, library, other, emission);
        count++;
    }
    Stubs stubs = emit_stubs(model);
    const char *settings =
        pool_printf("#define CUDA_DYN_COUNT %u\n#define CUDA_DYN_TOOLKITS %d\n%s%s%s%s", count,
                    emission->other ? 2 : 1, model->is_subset ? "#define CUDA_DYN_SMALL\n" : "",
                    companions ? "" : "#define CUDA_DYN_NO_COMPANIONS\n",
                    *stubs.statuses ? "" : "#define CUDA_DYN_NO_STATUSES\n",
                    stubs.has_variadic ? "#define CUDA_DYN_HAS_VARIADIC\n" : "");
    const char *types = pool_printf("%s%s%s%s", model->uses_bool ? "#include <stdbool.h>\n" : "",
                                    *stubs.types ? template_fold("include/layout.h") : "",
                                    *stubs.types ? "\n" : "", stubs.types);
    return template_fill(
        "templates/cuda_dyn.c.in", "libraries", chosen_library_names(model), "settings", settings,
        "platform", template_fold("src/platform.h"), "interface", emit_interface(model), "runtime",
        runtime_for(model, *stubs.statuses), "stub-macros",
        template_fold("src/stubs.h src/stubs_asm.h"), "facts", facts->str, "table", table->str,
        "notes", notes->str, "types", types, "arities", stubs.arities, "statuses", stubs.statuses,
        "enums", stubs.enums, "functions", stubs.functions, "header-checks",
        emission->standalone ? "" : header_checks(model), NULL);
}
