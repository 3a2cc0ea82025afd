#include "model/model.h"

#include "model/toolkit.h"

Model *model_new(GPtrArray *descriptions) {
    Model *model = POOL_NEW(Model);
    *model = (Model){.descriptions = descriptions,
                     .libraries = pool_array(),
                     .headers = pool_array(),
                     .decls = pool_array(),
                     .macros = pool_array(),
                     .renames = pool_array(),
                     .preamble = pool_array(),
                     .unbound = pool_array(),
                     .platform_includes = pool_array(),
                     .include_dirs = pool_array(),
                     .files_read = pool_array(),
                     .names = pool_names(),
                     .tags = pool_names(),
                     .field_names = pool_names(),
                     .values = pool_names(),
                     .macros_by_name = pool_names(),
                     .variant_macros = pool_names(),
                     .renames_by_name = pool_names()};
    EACH(Description, description, descriptions) {
        Library *library = POOL_NEW(Library);
        library->about = description;
        library->major = -1;
        library->ahead = pool_array();
        library->required = pool_array();
        g_ptr_array_add(model->libraries, library);
    }
    return model;
}

Library *model_library(const Model *model, const char *name) {
    EACH(Library, library, model->libraries)
        if (g_ascii_strcasecmp(library->about->name, name) == 0)
            return library;
    return NULL;
}

void model_leave_unbound(Model *model, Decl *decl, const char *reason) {
    Unbound *unbound = POOL_NEW(Unbound);
    *unbound = (Unbound){decl, reason};
    g_ptr_array_add(model->unbound, unbound);
    decl->symbol = decl->data_symbol = NULL;
}

static unsigned depth_of(const Header *header) {
    unsigned depth = 0;
    for (; header->parent; header = header->parent)
        depth++;
    return depth;
}

int compare_places(Place a, Place b) {
    unsigned a_depth = depth_of(a.header), b_depth = depth_of(b.header);
    while (a.header != b.header && (a_depth > 0 || b_depth > 0)) {
        if (a_depth >= b_depth) {
            a = (Place){a.header->parent, a.header->offset_in_parent};
            a_depth--;
        } else {
            b = (Place){b.header->parent, b.header->offset_in_parent};
            b_depth--;
        }
    }
    return (a.offset > b.offset) - (a.offset < b.offset);
}

Type *type_new(TypeKind kind) {
    Type *type = POOL_NEW(Type);
    type->kind = kind;
    return type;
}

Member *member_new(const char *name, Type *type) {
    Member *member = POOL_NEW(Member);
    *member = (Member){.name = name, .type = type, .bits = -1};
    return member;
}

const Type *type_resolve(const Type *type) {
    while (type->kind == TYPE_NAMED && type->decl->kind == DECL_TYPEDEF)
        type = type->decl->type;
    return type;
}

Decl *type_tag(const Type *type) {
    type = type_resolve(type);
    return type->kind == TYPE_NAMED ? type->decl : NULL;
}

bool type_is_typedef(const Type *type, const char *name) {
    for (; type->kind == TYPE_NAMED && type->decl->kind == DECL_TYPEDEF; type = type->decl->type)
        if (same(type->decl->name, name))
            return true;
    return false;
}

const char *model_find_header(const Model *model, const char *name) {
    const char *path = find_header(model->include_dirs, name);
    if (path)
        array_add_once(model->files_read, path);
    return path;
}

bool returns_wide(const Decl *function) {
    const Type *result = type_resolve(function->type->inner);
    return result->kind == TYPE_WIDE || is_record(type_tag(result));
}

bool is_status_of(const Decl *function, const Type *type) {
    const Status *status = library_of(function) ? library_of(function)->status : NULL;
    if (!status || function->never_returns || function->is_foreign)
        return false;
    bool typed = !status->decl                        ? same(type->spelling, status->spelling)
                 : status->decl->kind == DECL_TYPEDEF ? type_is_typedef(type, status->decl->name)
                                                      : type_tag(type) == status->decl;
    const StatusDescription *about = &library_of(function)->about->status;
    return typed && !any_glob_matches(about->except, function->public_name) &&
           (about->functions->len == 0 ||
            any_glob_matches(about->functions, function->public_name));
}

bool returns_status(const Decl *function) {
    return function->kind == DECL_FUNCTION && function->type &&
           is_status_of(function, function->type->inner);
}

const char *success_test(const Success *success, const char *variable) {
    const char *from = pool_printf("%s >= %d", variable, success->low);
    const char *to = pool_printf("%s <= %d", variable, success->high);
    return success->low == success->high ? pool_printf("%s == %d", variable, success->low)
           : success->low == INT32_MIN   ? to
           : success->high == INT32_MAX  ? from
                                         : pool_printf("(%s && %s)", from, to);
}

const Describer *describer_of(const Decl *function) {
    const Status *status = library_of(function)->status;
    if (status)
        EACH(Describer, describer, status->describers)
            if (describer->function == function)
                return describer;
    return NULL;
}

char *chosen_library_names(const Model *model) {
    GPtrArray *names = pool_array();
    EACH(Library, library, model->libraries)
        if (library->chosen)
            g_ptr_array_add(names, (char *)library->about->name);
    return array_join(names, ", ");
}

bool stands_for_api(const Model *model, const Library *member) {
    EACH(Library, library, model->libraries)
        if (member->about->api && library->chosen && same(library->about->api, member->about->api))
            return library == member;
    return false;
}

const char *directive_text(const Directive *directive) {
    return directive->systems
               ? pool_printf("#if %s\n%s\n#endif", directive->systems, directive->line)
               : directive->line;
}
