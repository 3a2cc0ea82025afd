#include "resolve/lookup.h"

#include "os/os.h"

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

bool is_optional(const Library *library, const char *name) {
    return any_glob_matches(library->about->optional, name);
}

/* The files of one API share their globs. */
static bool matches_in_another_file(const Model *model, const Library *library, const char *glob) {
    EACH(Decl, decl, model->decls) {
        const Library *other = decl->kind == DECL_FUNCTION ? library_of(decl) : NULL;
        if (other && other != library && other->about->api &&
            same(other->about->api, library->about->api) && glob_matches(glob, decl->name))
            return true;
    }
    return false;
}

void report_idle_globs(const Model *model, const Library *library, const char *group,
                       const char *key, GPtrArray *globs, GPtrArray *names) {
    EACH(const char, glob, globs) {
        bool matches = is_optional(library, glob);
        EACH(const char, name, names)
            matches = matches || glob_matches(glob, name);
        if (!matches && !matches_in_another_file(model, library, glob))
            notice("%s: [%s] %s: '%s' matches nothing.%s", library->about->path, group, key, glob,
                   suggestion(glob, names));
    }
}
