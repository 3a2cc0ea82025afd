#include "emit/libraries.h"

#include "base/template.h"
#include "os/os.h"
#include "search/info.h"

static const char *literal(const char *text) {
    return text ? c_literal(text) : "NULL";
}

static const char *list_literal(const char *list) {
    GPtrArray *items = pool_array();
    CUDA_DYN_EACH(text, list) {
        const char *quoted = c_literal(text);
        g_ptr_array_add(items, pool_printf("%.*s\\0\"", (int)strlen(quoted) - 1, quoted));
    }
    return items->len ? array_join(items, items->len > 4 ? "\n    " : " ") : "\"\"";
}

static const char *kind_literal(enum cuda_dyn_kind kind) {
    const char *const names[] = {[KIND_SYSTEM] = prefixed("CUDA_DYN_SYSTEM_LIBRARY"),
                                 [KIND_TOOLKIT] = prefixed("CUDA_DYN_TOOLKIT_LIBRARY"),
                                 [KIND_DRIVER] = prefixed("CUDA_DYN_DRIVER_LIBRARY")};
    return names[kind];
}

static const char *call_literal(VersionCall call) {
#define FORM_NAME(name, word, outline) #name,
    static const char *const forms[] = {CUDA_DYN_VERSION_FORMS(FORM_NAME)};
    return pool_printf("{%s, %s, %d, %d}", literal(call.symbol), prefixed(forms[call.gives]),
                       call.major_unit, call.minor_unit);
}

/* How each type of field is printed. */
#define LITERAL_text literal
#define LITERAL_list list_literal
#define LITERAL_number decimal
#define LITERAL_kind kind_literal
#define LITERAL_call call_literal
#define LITERAL_family(list)                                                                       \
    (info->kind == CUDA_DYN_TOOLKIT_LIBRARY ? prefixed("cuda_dyn_toolkit_family")                  \
                                            : list_literal(list))
#define LITERAL_dependencies(dependencies) (info->steps ? array : "NULL")
#define LITERAL_steps(steps) ((steps) ? prefixed("&cuda_dyn_dependency_steps") : "NULL")
#define PRINT_FIELD(type, field)                                                                   \
    append(out, "    /* " #field " */ ", LITERAL_##type(info->field), ",\n", NULL);
#define PRINT_KEY(type, field, key, rule) PRINT_FIELD(type, field)

static const char *library_fields(const struct cuda_dyn_info *info) {
    GString *out = pool_string();
    CUDA_DYN_LIBRARY_FIELDS(PRINT_FIELD)
    CUDA_DYN_LIBRARY_KEYS(PRINT_KEY)
    return out->str;
}

/* `array` is the name of its dependencies. */
static const char *system_fields(const struct cuda_dyn_info *info, const char *array) {
    GString *out = pool_string();
    CUDA_DYN_SYSTEM_KEYS(PRINT_KEY)
    CUDA_DYN_SYSTEM_FIELDS(PRINT_FIELD)
    return out->str;
}

static const char *dependencies_array(const struct cuda_dyn_info *info, const char *array) {
    static const char *const roles[] = {"PART",   "FULL_PART", "OPTIONAL_PART", "NEEDED",
                                        "OPENED", "REQUIRED",  "SOUGHT",        "PRELOADED",
                                        "MARKED", "NEIGHBOUR"};
    if (!info->steps)
        return "";
    GString *out = pool_string();
    append(out, prefixed("static const struct cuda_dyn_dependency "), array, "[] = {\n", NULL);
    for (const struct cuda_dyn_dependency *other = info->dependencies; other && other->file;
         other++)
        append(out, prefixed("    {CUDA_DYN_"), roles[other->role], ", ", literal(other->file),
               ", ", literal(other->detail), "},\n", NULL);
    return g_string_append(out, prefixed("    {CUDA_DYN_PART, NULL, NULL}};\n"))->str;
}

/* All of a toolkit's libraries have the same family, which is printed once. */
static const char *family_definition(GPtrArray *libraries) {
    EACH(Library, library, libraries) {
        if (!*library->info || library->about->kind != KIND_TOOLKIT)
            continue;
        return pool_printf(
            prefixed("\nstatic const char cuda_dyn_toolkit_family[] =\n#ifdef _WIN32\n    %s;\n"
                     "#else\n    %s;\n#endif\n"),
            list_literal(library->info[SYSTEM_WINDOWS]->family),
            list_literal(library->info[SYSTEM_LINUX]->family));
    }
    return "";
}

static const char *info_definition(const struct cuda_dyn_info *const on[SYSTEM_COUNT],
                                   const char *id) {
    const struct cuda_dyn_info *info = on[SYSTEM_LINUX], *windows = on[SYSTEM_WINDOWS];
    const char *array = pool_printf(prefixed("cuda_dyn_dependencies_%s"), id);
    const char *arrays =
        pool_printf("#ifdef _WIN32\n%s#else\n%s#endif\n", dependencies_array(windows, array),
                    dependencies_array(info, array));
    return template_fill("templates/source_parts.c.in#info", "id", id, "arrays",
                         info->steps || windows->steps ? arrays : "", "library",
                         library_fields(info), "windows", system_fields(windows, array), "linux",
                         system_fields(info, array), NULL);
}

/* The list of what a library's device query requires, or "NULL". In the archives, each entry leads
 * to another member, and a weak one is NULL unless the linker took that. */
static const char *append_required(GString *out, const Library *library, bool in_archive) {
    const char *array = pool_printf(prefixed("cuda_dyn_required_by_%s"), library->about->name);
    GString *entries = pool_string();
    EACH(Library, required, library->required) {
        const char *name = required->about->name;
        if (in_archive)
            append(out, prefixed("extern CUDA_DYN_HIDDEN "),
                   required->is_required ? "" : "__attribute__((weak)) ",
                   prefixed("struct cuda_dyn_state *const cuda_dyn_uses_"), name, ";\n", NULL);
        append(entries, prefixed("\n    &cuda_dyn_uses_"), name, ",", NULL);
    }
    if (entries->len == 0)
        return "NULL";
    append(out, prefixed("static struct cuda_dyn_state *const *const "), array, "[] = {",
           entries->str, "};\n", NULL);
    return array;
}

static void append_library(GString *out, const Library *library, bool in_archive) {
    const char *name = library->about->name, *other = pool_printf("%s_of_other_toolkit", name);
    append(out, "\n", info_definition(library->info, name),
           *library->other_info ? info_definition(library->other_info, other) : "", NULL);
    const char *required = append_required(out, library, in_archive);
    append(out, prefixed("static struct cuda_dyn_state *const cuda_dyn_ahead_of_"), name, "[] = {",
           NULL);
    EACH(Library, ahead, library->ahead)
        append(out, prefixed("&cuda_dyn_state_"), ahead->about->name, ", ", NULL);
    append(out, "NULL};\n",
           template_fill(
               "templates/source_parts.c.in#state", "name", name, "id", decimal(library->about->id),
               "other-info",
               *library->other_info ? pool_printf(prefixed("&cuda_dyn_info_%s"), other) : "NULL",
               "required", required, "required-count", decimal(library->required->len), "stand-ins",
               same(name, "cudart") ? prefixed("&cuda_dyn_runtime_stand_ins") : "NULL",
               "kernel-steps",
               same(name, "cudart") ? prefixed("&cuda_dyn_runtime_kernel_steps") : "NULL", NULL),
           NULL);
}

/* An entry of the note for packagers. */
static void add_note(GPtrArray *notes, const Library *library) {
    const char *file = library->info[SYSTEM_LINUX]->file;
    const char *second = *library->other_info ? library->other_info[SYSTEM_LINUX]->file : NULL;
    if (!file || !library->has_functions || strchr(file, '*'))
        return;
    bool differs = second && !same(file, second);
    g_ptr_array_add(
        notes, pool_printf("{\"feature\":\"%s\",\"priority\":\"suggested\",\"soname\":[%s%s%s]}",
                           library->about->name, json_string(file), differs ? "," : "",
                           differs ? json_string(second) : ""));
}

const char *emit_notes(const Model *model, GPtrArray *libraries) {
    GPtrArray *notes = pool_array();
    bool is_required = false;
    EACH(Library, library, libraries) {
        if (*library->info)
            add_note(notes, library);
        is_required |= g_ptr_array_find(model_library(model, "cudart")->required, library, NULL);
    }
    const char *json = c_literal(c_literal(pool_printf("[%s]", array_join(notes, ","))));
    return pool_printf(
        "%s%s",
        notes->len ? template_fill("templates/source_parts.c.in#dlopen", "json", json, NULL) : "",
        is_required ? embedded_text("templates/source_parts.c.in#static-runtime") : "");
}

const char *emit_state_declarations(GPtrArray *libraries) {
    GString *out = pool_string();
    EACH(Library, library, libraries)
        if (*library->info && !same(library->about->name, "cudart")) /* dispatch.h has that */
            append(out, prefixed("extern CUDA_DYN_HIDDEN struct cuda_dyn_state cuda_dyn_state_"),
                   library->about->name, ";\n", NULL);
    return out->str;
}

const char *emit_library_table(const Model *model) {
    GString *out = g_string_append(pool_string(), emit_state_declarations(model->libraries));
    g_string_append(out, prefixed("\nstruct cuda_dyn_state *const cuda_dyn_libraries[] = {\n"));
    EACH(Library, library, model->libraries)
        if (*library->info)
            append(out, prefixed("    &cuda_dyn_state_"), library->about->name, ",\n", NULL);
    return g_string_append(out, "    NULL};\n")->str;
}

static const char *definitions_of(GPtrArray *libraries, bool in_archive) {
    GString *out = g_string_append(pool_string(), family_definition(libraries));
    EACH(Library, library, libraries)
        if (*library->info)
            append_library(out, library, in_archive);
    return out->str;
}

const char *emit_states(GPtrArray *libraries) {
    GPtrArray *named = pool_array();
    EACH(Library, library, libraries) {
        g_ptr_array_add(named, library);
        g_ptr_array_extend(named, library->ahead, NULL, NULL);
    }
    return pool_printf("%s%s", emit_state_declarations(named), definitions_of(libraries, true));
}

static bool library_may_be_required(const Model *model, const Library *library) {
    EACH(Library, asker, model->libraries)
        if (g_ptr_array_find(asker->required, library, NULL))
            return true;
    return false;
}

const char *emit_libraries(const Model *model) {
    GString *uses = pool_string();
    EACH(Library, library, model->libraries)
        if (library_may_be_required(model, library))
            append(uses, prefixed("static struct cuda_dyn_state *const cuda_dyn_uses_"),
                   library->about->name, prefixed(" = &cuda_dyn_state_"), library->about->name,
                   ";\n", NULL);
    return pool_printf("%s%s%s%s", emit_library_table(model), uses->str,
                       definitions_of(model->libraries, false),
                       emit_notes(model, model->libraries));
}
