#include "emit/members.h"

#include "base/template.h"
#include "base/tokens.h"
#include "emit/identity.h"
#include "emit/libraries.h"
#include "emit/stubs.h"

/* The runtime's files that not every program needs. All others are the core. */
static const struct {
    const char *name, *files;
} parts[] = {
    {"cuda_dyn_core", ""},
    {"cuda_dyn_extras",
     "build.c causes.c check.c dependencies.c installation.c last_error.c parts.c plan.c strings.c "
     "announce.c modules.c"},
    {"cuda_dyn_api", "configure.c describe.c handler.c override.c probing.c report.c"},
};

static bool is_in_loader(const char *path, bool has_other_toolkit) {
    return (is_one_of(folder_of(path), "src/os src/search src/dispatch") ||
            is_one_of(path, "src/nvcc/announce.c src/nvcc/modules.c")) &&
           g_str_has_suffix(path, ".c") &&
           (has_other_toolkit || !same(base_name(path), "toolkits.c"));
}

static size_t part_of(const char *path) {
    size_t part = G_N_ELEMENTS(parts) - 1;
    while (part > 0 && !is_one_of(base_name(path), parts[part].files))
        part--;
    return part;
}

static Source member(const char *name, const char *body) {
    return (Source){name, template_fill("templates/member.c.in", "body", body, NULL)};
}

GPtrArray *emit_loader_members(bool has_other_toolkit) {
    GPtrArray *members = pool_array();
    for (size_t part = 0; part < G_N_ELEMENTS(parts); part++) {
        GString *includes = pool_string();
        for (const Embedded *file = embedded_files; file->path; file++)
            if (is_in_loader(file->path, has_other_toolkit) && part_of(file->path) == part)
                append(includes, "#include \"", file->path + strlen("src/"), "\"\n", NULL);
        Source source = member(parts[part].name, includes->str);
        g_ptr_array_add(members, memcpy(POOL_NEW(Source), &source, sizeof source));
    }
    return members;
}

Source emit_registration_member(void) {
    return member("cuda_dyn_registration", "#include \"nvcc/binaries.c\"\n"
                                           "#include \"nvcc/entry_points.c\"\n"
                                           "#include \"nvcc/managed.c\"\n");
}

Source emit_table_member(const Model *model) {
    return member("cuda_dyn_table", template_fill("templates/member_table.c.in", "table",
                                                  pool_printf("%s%s", emit_library_table(model),
                                                              emit_identity_definitions(model)),
                                                  NULL));
}

Source emit_state_member(Library *library) {
    return member(pool_printf("cuda_dyn_state_%s", library->about->name),
                  template_fill("templates/member_state.c.in", "name", library->about->name,
                                "state", emit_library(library), NULL));
}

Source emit_stubs_member(const Model *model, Library *library, GPtrArray *functions) {
    Model part = *model;
    part.decls = functions;
    part.libraries = pool_array();
    g_ptr_array_add(part.libraries, library);
    Stubs stubs = emit_stubs(&part);
    return member(pool_printf("cuda_dyn_stubs_%s", library->about->name),
                  template_fill("templates/member_stubs.c.in", "name", library->about->name,
                                "has-variadic", stubs.has_variadic ? "1" : "0", "types",
                                stubs.types, "signatures", stubs.signatures, "names", stubs.names,
                                "statuses", stubs.statuses, "functions", stubs.functions, NULL));
}
