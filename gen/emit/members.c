#include "emit/members.h"

#include "base/template.h"
#include "emit/libraries.h"
#include "emit/parts.h"
#include "emit/runtime.h"
#include "emit/stubs.h"

static MemberSource member(const char *name, const char *body) {
    return (MemberSource){name, template_fill("templates/members.c.in#member", "body", body, NULL)};
}

GPtrArray *emit_loader_members(bool has_other_toolkit) {
    const char *const names[] = {[IN_CORE] = prefixed("cuda_dyn_core"),
                                 [IN_EXTRAS] = prefixed("cuda_dyn_extras"),
                                 [IN_CUDART] = prefixed("cuda_dyn_cudart"),
                                 [IN_API] = prefixed("cuda_dyn_api")};
    unsigned features = has_other_toolkit ? ~0U : ~(unsigned)WITH_OTHER_TOOLKIT;
    GPtrArray *members = pool_array();
    for (RuntimeMember each = IN_CORE; each <= IN_API; each++) {
        MemberSource *source = POOL_NEW(MemberSource);
        *source = member(names[each], include_runtime(each, features));
        g_ptr_array_add(members, source);
    }
    return members;
}

MemberSource emit_registration_member(void) {
    return member(prefixed("cuda_dyn_registration"),
                  include_runtime(IN_REGISTRATION, WITH_ENTRY_POINTS));
}

/* One that has none of the runtime's code. */
static MemberSource library_member(const char *name, const char *body) {
    return (MemberSource){
        name, pool_printf(prefixed("#define CUDA_DYN_STUBS_ONLY\n%s"), member(name, body).text)};
}

MemberSource emit_table_member(const Model *model) {
    return library_member(
        prefixed("cuda_dyn_table"),
        template_fill("templates/members.c.in#table", "table", emit_library_table(model), NULL));
}

MemberSource emit_identity_member(const Model *model) {
    return library_member(prefixed("cuda_dyn_identity"),
                          pool_printf("%s%s", embedded_text("templates/source_parts.c.in#identity"),
                                      emit_identity_definitions(model)));
}

static const char *name_of(const char *kind, GPtrArray *libraries) {
    const Description *about = ((Library *)libraries->pdata[0])->about;
    return pool_printf(prefixed("cuda_dyn_%s_%s"), kind,
                       libraries->len > 1 ? about->api : about->name);
}

MemberSource emit_state_member(GPtrArray *libraries) {
    GString *body = g_string_append(pool_string(), "#include \"dispatch/stubs_asm.h\"\n");
    g_string_append(body, emit_states(libraries));
    EACH(Library, library, libraries)
        g_string_append(body, template_fill("templates/members.c.in#trampoline", "name",
                                            library->about->name, NULL));
    return library_member(name_of("state", libraries), body->str);
}

static const char *asking_for_use(const Library *library) {
    return pool_printf(prefixed("__asm__(\".globl cuda_dyn_uses_%s\");\n"), library->about->name);
}

MemberSource emit_use_member(const Model *model, Library *library) {
    GString *ahead = pool_string();
    EACH(Library, other, library->ahead)
        if (other->has_functions)
            g_string_append(ahead, asking_for_use(other));
    const char *name = library->about->name;
    return (MemberSource){pool_printf(prefixed("cuda_dyn_uses_%s"), name),
                          template_fill("templates/members.c.in#use", "name", name, "ahead",
                                        ahead->str, "note",
                                        emit_notes(model, array_of_one(library)), NULL)};
}

/* For each of the libraries that has a stub among `decls`. */
static const char *asking_for_uses(GPtrArray *decls) {
    GPtrArray *lines = pool_array();
    EACH(Decl, decl, decls)
        if ((decl->chosen && decl->symbol) || decl->data_symbol)
            array_add_once(lines, asking_for_use(library_of(decl)));
    return array_join(lines, "");
}

MemberSource emit_stubs_member(const Model *model, GPtrArray *libraries, GPtrArray *decls) {
    Model part = *model;
    part.libraries = libraries;
    part.decls = decls;
    Stubs stubs = emit_stubs(&part);
    return library_member(
        name_of("stubs", libraries),
        template_fill(
            "templates/members.c.in#stubs", "states", emit_state_declarations(libraries),
            "has-variadic", stubs.has_variadic ? "1" : "0", "types", stubs.types, "signatures",
            stubs.signatures, "names", stubs.names, "statuses", stubs.statuses, "functions",
            pool_printf("%s%s%s", stubs.functions, stubs.versioned_names, asking_for_uses(decls)),
            NULL));
}
