#include "resolve/lookup.h"

#include "model/macros.h"
#include "os/os.h"
#include "scan/scan.h"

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

/* Asking libclang for a value takes a few milliseconds, however much is asked. So the first
 * question brings along all that the descriptions are likely to ask later, and the answers are
 * kept. */

/* Not the version of a library whose headers were not included, for one. */
static bool is_worth_asking(const Model *model, const char *expression) {
    const char *first = token_at(tokenize_string(expression ? expression : ""), 0);
    return *first &&
           (!g_ascii_isalpha(*first) || same(first, "sizeof") ||
            g_hash_table_contains(model->names, first) || macro_find(model->macros_by_name, first));
}

static void foresee(const Model *model, const Library *library, GPtrArray *expressions) {
    const Description *about = library->about;
    const char *version = about->version ? about->version : "";
    const char *keys[] = {version,
                          replace_all(token_at(tokenize_string(version), 0), "MAJOR", "MINOR"),
                          token_at(tokenize_string(version), 0),
                          about->stub_status,
                          about->status.missing_library,
                          about->status.missing_driver,
                          about->status.missing_function};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        g_ptr_array_add(expressions, (char *)keys[i]);
    EACH(const char, range, about->status.success)
        g_ptr_array_extend(expressions, array_split(range, "."), NULL, NULL);
    EACH(ValueFor, line, about->success_from)
        g_ptr_array_add(expressions, (char *)line->value);
    EACH(ValueFor, line, about->missing_results)
        g_ptr_array_add(expressions, (char *)line->value);
    if (about->status.names->len > 0)
        EACH(Macro, macro, model->macros)
            if (macro->header->library == library &&
                any_glob_matches(about->status.names, macro->name))
                g_ptr_array_add(expressions, (char *)macro->name);
}

static void ask(const Model *model, const char *expression) {
    GPtrArray *wanted = pool_array(), *asked = pool_array();
    g_ptr_array_add(wanted, (char *)expression);
    if (g_hash_table_size(model->values) == 0)
        EACH(Library, library, model->libraries)
            if (library->present)
                foresee(model, library, wanted);
    EACH(char, one, wanted)
        if (is_worth_asking(model, one))
            g_ptr_array_add(asked, one);
    scan_constants(model, asked, model->values);
}

bool evaluate(const Model *model, const char *expression, int64_t *value) {
    if (!g_hash_table_contains(model->values, expression) && is_worth_asking(model, expression))
        ask(model, expression);
    const int64_t *known = g_hash_table_lookup(model->values, expression);
    if (known)
        *value = *known;
    return known != NULL;
}
