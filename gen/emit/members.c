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
     "announce.c modules.c files.c opener.c"},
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
                                                  emit_library_table(model), NULL));
}

Source emit_identity_member(const Model *model) {
    return member("cuda_dyn_identity", emit_identity_definitions(model));
}

static const char *name_of(const char *kind, GPtrArray *libraries) {
    const Description *about = ((Library *)libraries->pdata[0])->about;
    return pool_printf("cuda_dyn_%s_%s", kind, libraries->len > 1 ? about->api : about->name);
}

Source emit_state_member(GPtrArray *libraries) {
    GString *body = g_string_append(pool_string(), "#include \"dispatch/stubs_asm.h\"\n");
    g_string_append(body, emit_states(libraries));
    EACH(Library, library, libraries)
        g_string_append(body, template_fill("templates/member_trampoline.c.in", "name",
                                            library->about->name, NULL));
    return member(name_of("state", libraries), body->str);
}

Source emit_stubs_member(const Model *model, GPtrArray *libraries, GPtrArray *decls) {
    Model part = *model;
    part.libraries = libraries;
    part.decls = decls;
    Stubs stubs = emit_stubs(&part);
    return member(name_of("stubs", libraries),
                  template_fill("templates/member_stubs.c.in", "states",
                                emit_state_declarations(libraries), "has-variadic",
                                stubs.has_variadic ? "1" : "0", "types", stubs.types, "signatures",
                                stubs.signatures, "names", stubs.names, "statuses", stubs.statuses,
                                "functions", stubs.functions, NULL));
}
