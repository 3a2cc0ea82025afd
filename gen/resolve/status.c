/* Reads a description's [status] group against the headers. */
#include "model/macros.h"
#include "os/os.h"
#include "resolve/evaluate.h"
#include "resolve/lookup.h"
#include "resolve/steps.h"

static int64_t status_value(const Model *model, const Library *library, const char *key,
                            const char *name) {
    int64_t value = 0;
    if (!evaluate(model, name, &value))
        fail_unknown_name(model, library, "status", key, name, "integer constant");
    return (int32_t)value;
}

static Member *named_value(const char *name, int64_t value) {
    Member *member = member_new(name, NULL);
    member->value = (int32_t)value;
    return member;
}

static GPtrArray *status_names(const Model *model, const Library *library, const Status *status) {
    GPtrArray *names = pool_array(), *globs = library->about->status.names;
    if (globs->len == 0 && status->decl && status->decl->kind == DECL_ENUM)
        return status->decl->members;
    int64_t value = 0;
    EACH(Decl, decl, model->decls)
        if (decl->kind == DECL_ENUM && decl->members)
            EACH(Member, enumerator, decl->members)
                if (any_glob_matches(globs, enumerator->name))
                    g_ptr_array_add(names, enumerator);
    EACH(Macro, macro, model->macros)
        if (macro->header->library == library && any_glob_matches(globs, macro->name) &&
            evaluate(model, macro->name, &value))
            g_ptr_array_add(names, named_value(macro->name, value));
    if (globs->len > 0 && names->len == 0)
        fail_unknown_name(model, library, "status", "names", globs->pdata[0], "constant");
    return names;
}

/* A note only, since one description may serve several versions of a library. */
static void report_idle_globs(const Library *library, const char *key, GPtrArray *globs,
                              GPtrArray *names) {
    EACH(const char, glob, globs) {
        bool matches = false;
        EACH(const char, name, names)
            matches = matches || cuda_dyn_matches(glob, name);
        if (!matches && !is_optional(library, glob))
            notice("%s: [status] %s: '%s' matches nothing.%s", library->about->path, key, glob,
                   suggestion(glob, names));
    }
}

static void check_globs(const Model *model, const Library *library) {
    const StatusDescription *about = &library->about->status;
    GPtrArray *functions = pool_array(), *constants = pool_array();
    EACH(Decl, decl, model->decls)
        if (decl->kind == DECL_FUNCTION && library_of(decl) == library)
            g_ptr_array_add(functions, (char *)decl->public_name);
    EACH(Member, constant, library->status->names)
        g_ptr_array_add(constants, (char *)constant->name);
    report_idle_globs(library, "functions", about->functions, functions);
    report_idle_globs(library, "except", about->except, functions);
    report_idle_globs(library, "names", about->names, constants);
}

static void add_describers(const Model *model, Library *library, bool explains) {
    static const char *const outlines[] = {[RETURNS_STRING] = "p:i",
                                           [STORES_STRING] = "i:ip",
                                           [RETURNS_MESSAGE] = "p:p",
                                           [COPIES_MESSAGE] = "v:pi"};
    const char *key = explains ? "text-functions" : "name-functions";
    const StatusDescription *about = &library->about->status;
    GPtrArray *names = explains ? about->text_functions : about->name_functions;
    EACH(const char, name, names) {
        Decl *function = function_named(model, name);
        if (!function && is_optional(library, name))
            continue;
        if (!function)
            fail_unknown_name(model, library, "status", key, name, "function");
        Describer *describer = POOL_NEW(Describer);
        *describer = (Describer){function, RETURNS_STRING, explains};
        while (!same(outline_of(function), outlines[describer->form]))
            if (describer->form++ == COPIES_MESSAGE)
                description_fail(library->about, "status", key,
                                 "%s is of no known form. Name a function such as "
                                 "'const char *f(STATUS)'.",
                                 name);
        g_ptr_array_add(library->status->describers, describer);
    }
}

static void resolve_status_type(const Model *model, const Library *library, Status *status) {
    const char *name = status->spelling;
    if (same(name, "int") || same(name, "unsigned int"))
        return;
    bool tagged = g_str_has_prefix(name, "enum ");
    Decl *decl = tagged ? g_hash_table_lookup(model->tags, name + strlen("enum "))
                        : g_hash_table_lookup(model->names, name);
    if (!decl || decl->kind != (tagged ? DECL_ENUM : DECL_TYPEDEF))
        fail_unknown_name(model, library, "status", "type", name, "type");
    Decl *tag = tagged ? decl : type_tag(decl->type);
    status->decl = tag ? tag : decl;
    if (is_record(tag) || !status->decl->type || letter_for(status->decl->type) != 'i' ||
        type_resolve(status->decl->type)->size > 4)
        description_fail(library->about, "status", "type",
                         "%s cannot be a status. Name an enum or an integer of up to 32 bits.",
                         name);
}

void resolve_status(const Model *model, Library *library) {
    const Description *about = library->about;
    Status *status = POOL_NEW(Status);
    status->spelling = about->status.type;
    if (!status->spelling)
        return;
    resolve_status_type(model, library, status);
    status->names = status_names(model, library, status);
    status->describers = pool_array();
    status->successes = pool_array();
    GPtrArray *successes = about->status.success;
    int64_t value = 0;
    EACH(const char, name, successes)
        if (!is_optional(library, name) || evaluate(model, name, &value))
            g_ptr_array_add(status->successes,
                            named_value(name, status_value(model, library, "success", name)));
    if (status->successes->len == 0)
        g_ptr_array_add(status->successes, named_value("0", 0));
    const char *no_library = about->status.missing_library;
    const char *no_function = about->status.missing_function;
    status->missing_library = status_value(model, library, "missing-library", no_library);
    status->missing_function =
        status_value(model, library, "missing-function", no_function ? no_function : no_library);
    EACH(Member, success, status->successes)
        if (success->value == status->missing_library || success->value == status->missing_function)
            description_fail(about, "status",
                             success->value == status->missing_library ? "missing-library"
                                                                       : "missing-function",
                             "equals %s, which counts as success. Name an error.", success->name);
    library->status = status;
    check_globs(model, library);
    add_describers(model, library, true);
    add_describers(model, library, false);
}
