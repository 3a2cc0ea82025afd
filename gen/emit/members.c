#include "emit/members.h"

#include "base/template.h"
#include "emit/identity.h"
#include "emit/libraries.h"
#include "emit/runtime.h"
#include "emit/stubs.h"

static Source member(const char *name, const char *body) {
    return (Source){name, template_fill("templates/member.c.in", "body", body, NULL)};
}

GPtrArray *emit_loader_members(bool has_other_toolkit) {
    static const char *const names[] = {
        [IN_CORE] = "cuda_dyn_core", [IN_EXTRAS] = "cuda_dyn_extras", [IN_API] = "cuda_dyn_api"};
    unsigned features = has_other_toolkit ? ~0U : ~(unsigned)WITH_OTHER_TOOLKIT;
    GPtrArray *members = pool_array();
    for (RuntimeMember each = IN_CORE; each <= IN_API; each++) {
        Source *source = POOL_NEW(Source);
        *source = member(names[each], include_runtime(each, features));
        g_ptr_array_add(members, source);
    }
    return members;
}

Source emit_registration_member(void) {
    return member("cuda_dyn_registration", include_runtime(IN_REGISTRATION, WITH_ENTRY_POINTS));
}

/* One that has none of the runtime's code. */
static Source library_member(const char *name, const char *body) {
    return (Source){name, pool_printf("#define CUDA_DYN_STUBS_ONLY\n%s", member(name, body).text)};
}

Source emit_table_member(const Model *model) {
    return library_member("cuda_dyn_table", template_fill("templates/member_table.c.in", "table",
                                                          emit_library_table(model), NULL));
}

Source emit_identity_member(const Model *model) {
    return library_member("cuda_dyn_identity", emit_identity_definitions(model));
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
    return library_member(name_of("state", libraries), body->str);
}

Source emit_stubs_member(const Model *model, GPtrArray *libraries, GPtrArray *decls) {
    Model part = *model;
    part.libraries = libraries;
    part.decls = decls;
    Stubs stubs = emit_stubs(&part);
    return library_member(
        name_of("stubs", libraries),
        template_fill("templates/member_stubs.c.in", "states", emit_state_declarations(libraries),
                      "has-variadic", stubs.has_variadic ? "1" : "0", "types", stubs.types,
                      "signatures", stubs.signatures, "names", stubs.names, "statuses",
                      stubs.statuses, "functions", stubs.functions, NULL));
}
