#include "emit/libraries.h"

#include "resolve/library_info.h"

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
    const char *array =
        pool_printf("cuda_dyn_%sfacts_%s", is_other ? "other_" : "", own->about->name);
    append(out, "CUDA_DYN_SECTION(\".rodata.", array, "\")\nstatic const char ", array, "[] =\n",
           NULL);
    append_facts(out, common);
    g_string_append(out, "#ifdef _WIN32\n");
    append_facts(out, on_windows);
    g_string_append(out, "#else\n");
    append_facts(out, on_linux);
    g_string_append(out, "#endif\n    ;\n\n");
    return on_windows->len > 1 || on_linux->len > 1;
}

static void add_note(GPtrArray *notes, const Emission *emission, Library *library, Library *other) {
    const char *file = facts_file(emission->model, library, "linux");
    const char *second = other ? facts_file(emission->other, other, "linux") : NULL;
    if (!file || !library->has_functions || strchr(file, '*'))
        return;
    bool differs = second && !same(file, second);
    g_ptr_array_add(
        notes, pool_printf("{\"feature\":\"%s\",\"priority\":\"suggested\",\"soname\":[%s%s%s]}",
                           library->about->name, json_string(file), differs ? "," : "",
                           differs ? json_string(second) : ""));
}

/* Of the error-string functions, only one that stores its string can fail. */
static bool always_gives_status(const Model *model, const Library *library) {
    EACH(Decl, decl, model->decls) {
        if (!decl->symbol || library_of(decl) != library)
            continue;
        const Describer *describer = describer_of(decl);
        if ((describer ? describer->shape == STORES_STRING : decl->chosen) && !returns_status(decl))
            return false;
    }
    return true;
}

static bool has_home(const Model *model, const Library *library) {
    EACH(Library, other, model->libraries)
        if (other->chosen &&
            (other == library || g_ptr_array_find(libraries_ahead(model, other), library, NULL)))
            return true;
    return false;
}

static void append_home(GString *out, Homes *homes, const Emission *emission,
                        const Library *library, bool has_other) {
    const char *name = library->about->name;
    bool has_companions = append_library(out, emission, library, false);
    if (has_other)
        has_companions |= append_library(out, emission, library, true);
    g_string_append_printf(
        out, "CUDA_DYN_HOME(%s) = {\n    %d, NULL, {cuda_dyn_facts_%s%s%s}, %s, %s,\n    {", name,
        library->about->id, name, has_other ? ", cuda_dyn_other_facts_" : "", has_other ? name : "",
        has_companions ? "&cuda_dyn_with_companions" : "NULL",
        always_gives_status(emission->model, library) ? "NULL" : "cuda_dyn_raise_missing");
    GPtrArray *ahead = libraries_ahead(emission->model, library);
    EACH(Library, other, ahead)
        append(out, "&cuda_dyn_home_", other->about->name, ", ", NULL);
    g_string_append(out, "NULL}};\n\n");
    homes->have_companions |= has_companions;
    homes->most_ahead = MAX(homes->most_ahead, ahead->len);
    homes->count++;
}

Homes emit_homes(const Emission *emission) {
    const Model *model = emission->model;
    GString *declarations = pool_string(), *definitions = pool_string(), *table = pool_string();
    GPtrArray *notes = pool_array();
    Homes homes = {0};
    EACH(Library, library, model->libraries) {
        if (!has_home(model, library))
            continue;
        const char *name = library->about->name;
        Library *other = library->tied ? model_library(emission->other, name) : NULL;
        other = other && other->chosen ? other : NULL;
        append(declarations, "extern CUDA_DYN_HIDDEN struct cuda_dyn_home cuda_dyn_home_", name,
               ";\n", NULL);
        append_home(definitions, &homes, emission, library, other != NULL);
        append(table, "        &cuda_dyn_home_", name, ",\n", NULL);
        add_note(notes, emission, library, other);
    }
    homes.definitions = pool_printf("%s\n%s", declarations->str, definitions->str);
    homes.table = table->str;
    homes.notes = notes->len ? pool_printf("CUDA_DYN_NOTE(%s)\n",
                                           c_literal(pool_printf("[%s]", array_join(notes, ","))))
                             : "";
    return homes;
}
