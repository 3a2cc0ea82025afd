#include "library.h"

#include <stdio.h>

#include "macros.h"
#include "toolkit.h"

const char *library_version_macro(const Library *library) {
    const char *expression = description_value(library->about, "library", "version");
    GPtrArray *tokens = tokenize_string(expression ? expression : "");
    EACH(Token, token, tokens)
        if (token->kind == TOKEN_NAME)
            return token->text;
    return NULL;
}

int library_major(const Model *model, Library *library) {
    const char *expression = description_value(library->about, "library", "version");
    if (library->major_sought || !expression)
        return library->major;
    library->major_sought = true;
    const char *macro = library_version_macro(library);
    GPtrArray *headers = description_list(library->about, "library", "version-header");
    int64_t value = 0;
    bool known = evaluate(model, expression, &value);
    EACH(const char, header, headers)
        if (!known && macro && header_number(model_find_header(model, header), macro, &value))
            known = evaluate(model, replace_all(expression, macro, pool_printf("%d", (int)value)),
                             &value);
    library->major = known && value >= 0 && value <= G_MAXINT ? (int)value : -1;
    return library->major;
}

char letter_for(const Type *type) {
    const Type *plain = type_resolve(type);
    const Decl *tag = type_tag(plain);
    if (plain->kind == TYPE_SIGNED || plain->kind == TYPE_UNSIGNED || (tag && !is_record(tag)))
        return 'i';
    return plain->kind == TYPE_POINTER ? 'p' : plain->kind == TYPE_VOID ? 'v' : '?';
}

const char *outline_of(const Decl *function) {
    GString *outline = pool_string();
    g_string_append_printf(outline, "%c:", letter_for(function->type->inner));
    EACH(Member, parameter, function->type->parameters)
        g_string_append_c(outline, letter_for(parameter->type));
    return outline->str;
}

Decl *function_named(const Model *model, const char *name) {
    const Rename *rename = g_hash_table_lookup(model->renames_by_name, name);
    Decl *decl =
        rename && rename->target ? rename->target : g_hash_table_lookup(model->names, name);
    return decl && decl->kind == DECL_FUNCTION && decl->symbol ? decl : NULL;
}

void fail_unknown_name(const Model *model, const Library *library, const char *group,
                       const char *key, const char *name, const char *what) {
    GPtrArray *names = pool_array();
    EACH(Decl, decl, model->decls) {
        if (decl->name)
            g_ptr_array_add(names, (char *)decl->name);
        if (decl->kind == DECL_ENUM && decl->members)
            EACH(Member, enumerator, decl->members)
                g_ptr_array_add(names, (char *)enumerator->name);
    }
    EACH(Macro, macro, model->macros)
        if (!macro->header->platform)
            g_ptr_array_add(names, (char *)macro->name);
    description_fail(library->about, group, key, "the headers have no %s named '%s'.%s", what, name,
                     suggestion(name, names));
}

const char *library_version_call(const Model *model, const Library *library, const char *group,
                                 const char *key) {
    static const char *const shapes[][2] = {{"number", "i:"},
                                            {"string", "p:"},
                                            {"output", "i:p"},
                                            {"two-outputs", "i:pp"},
                                            {"property", "i:ip"}};
    const char *call = description_value(library->about, group, key);
    if (!call)
        return NULL;
    char name[200] = "", shape[20] = "";
    unsigned major_unit = 1, minor_unit = 1;
    int count = sscanf(call, "%199s %19s %9u %9u", name, shape, &major_unit, &minor_unit);
    const Decl *function = function_named(model, name);
    if (!function && library->present && !library->about->built_in)
        fail_unknown_name(model, library, group, key, name, "function");
    for (size_t i = 0; i < G_N_ELEMENTS(shapes) && count % 2 == 0 && major_unit && minor_unit; i++)
        if (same(shape, shapes[i][0]) && (!function || same(outline_of(function), shapes[i][1])))
            return pool_printf("%s %u %u %s", shape, major_unit, minor_unit,
                               function ? function->symbol : name);
    description_fail(
        library->about, group, key,
        "'%s' will not do. Write FUNCTION SHAPE [MAJOR_UNIT MINOR_UNIT], with the "
        "shape that fits the function: number, string, output, two-outputs or property.",
        call);
}

void libraries_resolve(Model *model) {
    resolve_names(model);
    EACH(Library, library, model->libraries) {
        if (!library->chosen)
            continue;
        const char *version = description_value(library->about, "library", "version");
        if (version && library_major(model, library) < 0 && !library->about->built_in)
            fail_unknown_name(model, library, "library", "version", version, "integer constant");
        resolve_status(model, library);
        resolve_first_versions(model, library);
    }
}
