/* Reads a description's [status] and [success-from] groups against the headers: which type is the
 * status, which of its values are no failure, and which one stands for what
 * is missing. */
#include "model/macros.h"
#include "model/syntax.h"
#include "resolve/lookup.h"
#include "resolve/steps.h"

static int32_t status_value(const Model *model, const Library *library, const char *group,
                            const char *key, const char *name) {
    int64_t value = 0;
    if (!evaluate(model, name, &value))
        fail_unknown_name(model, library, group, key, name, "integer constant");
    if (value < INT32_MIN || value > UINT32_MAX)
        description_fail(library->about, group, key, "%s is over 32 bits wide. Name a status.",
                         name);
    return (int32_t)value;
}

static void check_globs(const Model *model, const Library *library) {
    const StatusDescription *about = &library->about->status;
    GPtrArray *functions = pool_array();
    EACH(Decl, decl, model->decls)
        if (decl->kind == DECL_FUNCTION && library_of(decl) == library)
            g_ptr_array_add(functions, (char *)decl->public_name);
    report_idle_globs(model, library, "status", "functions", about->functions, functions);
    report_idle_globs(model, library, "status", "except", about->except, functions);
    EACH(ValueFor, line, library->about->success_from)
        report_idle_globs(model, library, "success-from", line->value, line->functions, functions);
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

static bool can_be_status(const Type *type) {
    const Decl *tag = type_tag(type);
    return letter_for(type) == 'i' && (tag ? tag->size : type_resolve(type)->size) <= 4;
}

static bool has_enumerator(const Type *type, const char *name) {
    const Decl *tag = type_tag(type);
    if (tag && tag->members)
        EACH(Member, enumerator, tag->members)
            if (same(enumerator->name, name))
                return true;
    return false;
}

/* Unless it is named, it is the only field that could be, or the one of missing-library's enum. */
static Member *status_field(const Library *library, const Decl *record) {
    const StatusDescription *about = &library->about->status;
    GPtrArray *names = pool_array(), *possible = pool_array(), *likely = pool_array();
    EACH(Member, field, record->members) {
        if (!*field->name || field->bits >= 0 || !can_be_status(field->type))
            continue;
        g_ptr_array_add(names, (char *)field->name);
        g_ptr_array_add(possible, field);
        if (about->field ? same(field->name, about->field)
                         : has_enumerator(field->type, about->missing_library))
            g_ptr_array_add(likely, field);
    }
    if (likely->len == 1 || (possible->len == 1 && !about->field))
        return (likely->len ? likely : possible)->pdata[0];
    if (possible->len > 0)
        description_fail(library->about, "status", "field",
                         "must say which field of %s holds the status. Name one of: %s.",
                         about->type, array_join(names, ", "));
    return NULL;
}

static Decl *type_named(const Model *model, const Library *library, const char *name) {
    const char *space = strchr(name, ' ');
    Decl *decl = g_hash_table_lookup(space ? model->tags : model->names, space ? space + 1 : name);
    if (!decl || (space ? !same(name, pool_printf("%s %s", syntax_keyword(decl), decl->name))
                        : decl->kind != DECL_TYPEDEF))
        fail_unknown_name(model, library, "status", "type", name, "type");
    return !space && type_tag(decl->type) ? type_tag(decl->type) : decl;
}

static void resolve_status_type(const Model *model, const Library *library, Status *status) {
    const Decl *tag = g_hash_table_lookup(model->tags, status->spelling);
    if (tag && !g_hash_table_contains(model->names, status->spelling)) /* as C++ writes it */
        status->spelling = pool_printf("%s %s", syntax_keyword(tag), tag->name);
    const char *name = status->spelling;
    Decl *decl =
        same(name, "int") || same(name, "unsigned int") ? NULL : type_named(model, library, name);
    status->decl = decl;
    if (is_record(decl) && decl->members)
        status->field = status_field(library, decl);
    if (decl && !status->field && (is_record(decl) || !decl->type || !can_be_status(decl->type)))
        description_fail(library->about, "status", "type",
                         "%s cannot be a status. Name an enum, an integer of up to 32 bits, or a "
                         "struct that holds one.",
                         name);
    if (library->about->status.field && !status->field)
        description_fail(library->about, "status", "field",
                         "%s is no struct. Remove this line, or name the struct as the type.",
                         name);
}

/* `text` is one value, or a range: A..B, A.. or ..B. NULL if these headers may lack it, and do. */
static Success *read_success(const Model *model, const Library *library, const char *group,
                             const char *key, const char *text) {
    const char *dots = strstr(text, "..");
    char *ends[] = {pool_copy(text, dots ? (size_t)(dots - text) : strlen(text)),
                    pool_printf("%s", dots ? dots + 2 : text)};
    int32_t values[] = {INT32_MIN, INT32_MAX};
    int64_t value = 0;
    for (int i = 0; i < 2; i++) {
        if (!*g_strstrip(ends[i]))
            continue;
        if (is_optional(library, ends[i]) && !evaluate(model, ends[i], &value))
            return NULL;
        values[i] = status_value(model, library, group, key, ends[i]);
    }
    if (values[0] > values[1])
        description_fail(library->about, group, key, "'%s' is empty. Write the lower end first.",
                         text);
    const Status *status = library->status;
    bool library_is_in =
        values[0] <= status->missing_library && status->missing_library <= values[1];
    if (library_is_in ||
        (values[0] <= status->missing_function && status->missing_function <= values[1]))
        description_fail(library->about, "status",
                         library_is_in ? "missing-library" : "missing-function",
                         "counts as success, by '%s'. Name an error.", text);
    Success *success = POOL_NEW(Success);
    *success = (Success){values[0], values[1], NULL};
    g_ptr_array_add(status->successes, success);
    return success;
}

/* Each name by which a program may call a function that matches. */
static GPtrArray *names_of_functions(const Model *model, const Library *library, GPtrArray *globs) {
    GPtrArray *names = pool_array();
    EACH(Decl, decl, model->decls)
        if (decl->kind == DECL_FUNCTION && library_of(decl) == library &&
            any_glob_matches(globs, decl->public_name)) {
            array_add_once(names, decl->public_name);
            array_add_once(names, decl->name);
        }
    EACH(Rename, rename, model->renames)
        if (rename->target && array_has(names, rename->target->name))
            array_add_once(names, rename->name);
    return names;
}

static void resolve_successes(const Model *model, const Library *library) {
    EACH(const char, text, library->about->status.success)
        read_success(model, library, "status", "success", text);
    if (library->status->successes->len == 0)
        read_success(model, library, "status", "success", "0");
    EACH(ValueFor, line, library->about->success_from) {
        Success *success = read_success(model, library, "success-from", line->value, line->value);
        if (success)
            success->functions = names_of_functions(model, library, line->functions);
    }
}

void resolve_status(const Model *model, Library *library) {
    const StatusDescription *about = &library->about->status;
    if (!about->type)
        return;
    Status *status = library->status = POOL_NEW(Status);
    *status =
        (Status){.spelling = about->type, .successes = pool_array(), .describers = pool_array()};
    resolve_status_type(model, library, status);
    status->names = status_names(model, library);
    status->missing_library =
        status_value(model, library, "status", "missing-library", about->missing_library);
    if (about->missing_driver &&
        !(is_optional(library, about->missing_driver) &&
          !evaluate(model, about->missing_driver, &status->missing_driver)))
        status->missing_driver =
            status_value(model, library, "status", "missing-driver", about->missing_driver);
    status->missing_function =
        status_value(model, library, "status", "missing-function",
                     about->missing_function ? about->missing_function : about->missing_library);
    resolve_successes(model, library);
    check_globs(model, library);
    add_describers(model, library, true);
    add_describers(model, library, false);
}
