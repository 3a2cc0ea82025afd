/* Decides what a function without a status gives when it is missing, where zero would look like
 * success: by the description's [missing-result] group, or else by what the headers say of zero.
 * Finds the functions that give their status through a pointer. */
#include "resolve/lookup.h"
#include "resolve/steps.h"
#include "scan/scan.h"

static bool lacks_status(const Decl *decl, const Library *library) {
    return decl->kind == DECL_FUNCTION && decl->symbol && library_of(decl) == library &&
           !decl->never_returns && !returns_status(decl) && !describer_of(decl);
}

static void give(const Library *library, const ValueFor *line, Decl *function, int64_t value) {
    const Type *result = type_resolve(function->type->inner);
    int64_t size = type_tag(result) ? type_tag(result)->size : result->inner ? 8 : result->size;
    int64_t half = (int64_t)1 << (8 * MIN(size, 4) - 1);
    if (value < -half || value >= (size > 4 ? half : 2 * half))
        description_fail(library->about, "missing-result", line->value,
                         "does not fit the result of %s. Give a number of up to %d bits.",
                         function->public_name, 8 * (int)MIN(size, 4));
    function->missing_result = (int32_t)value;
}

/* A wildcard passes over pointers, for which a number other than 0 is rarely meant. */
static void apply(const Model *model, const Library *library, const ValueFor *line) {
    int64_t value = 0;
    if (!evaluate(model, line->value, &value)) {
        if (is_optional(library, line->value))
            return;
        fail_unknown_name(model, library, "missing-result", line->value, line->value,
                          "integer constant");
    }
    GPtrArray *able = pool_array();
    EACH(Decl, decl, model->decls) {
        char letter = lacks_status(decl, library) ? letter_for(decl->type->inner) : '?';
        if (letter != 'i' && !(letter == 'p' && array_has(line->functions, decl->public_name)))
            continue;
        g_ptr_array_add(able, (char *)decl->public_name);
        if (any_glob_matches(line->functions, decl->public_name))
            give(library, line, decl, value);
    }
    report_idle_globs(model, library, "missing-result", line->value, line->functions, able);
}

#define STATUS_WORDS "(?i)(status|result|err(or|no)?|err(or)?_?code|ret(urn|code)?)(_?t)?$"

static bool matches(const char *pattern, const char *name) {
    return name && g_regex_match_simple(pattern, name, 0, 0);
}

static bool is_named_like_status(const Type *type) {
    for (; type && type->decl && !is_record(type->decl); type = type->decl->type)
        if (matches(STATUS_WORDS, type->decl->name))
            return true;
    return false;
}

/* The enumerator that says best that the library is not there, or 0 if zero is no success. */
static int failure_of_enum(const Type *type) {
    static const char *const failures[] = {"(?i)(un|not_?)initiali[sz]ed",
                                           "(?i)unavailable|not_?avail",
                                           "(?i)unsupported|not_?(supported|implemented)",
                                           "(?i)unknown|internal|generic", "(?i)err|fail"};
    GPtrArray *members = type_tag(type)->members;
    bool is_success = false;
    EACH(Member, member, members)
        is_success |= member->value == 0 &&
                      (sounds_like_success(member->name) ||
                       (is_named_like_status(type) &&
                        !matches("(?i)fail|invalid|unknown|false|error$", member->name)));
    for (size_t i = 0; is_success && i < G_N_ELEMENTS(failures); i++)
        EACH(Member, member, members)
            if (member->value != 0 && matches(failures[i], member->name))
                return (int32_t)member->value;
    return is_success ? -1 : 0;
}

/* A library's ints say 0 for success, or else 0 for failure. Negative errors, such as UV_EINVAL,
 * show the first, as do a function like zmq_errno and an int that must be used. So does a success
 * of 0, such as SQLITE_OK, unless there is one of 1 too. */
typedef struct {
    bool negative_fails, zero_succeeds, one_succeeds;
} Signs;

static void add_sign(Signs *signs, const char *name, int64_t value, bool is_in_status_enum) {
    if (value < 0)
        signs->negative_fails |= is_in_status_enum || strstr(name, "_ERR");
    else if (value <= 1 && sounds_like_success(name))
        *(value ? &signs->one_succeeds : &signs->zero_succeeds) = true;
}

static bool calls_zero_success(const Model *model, const Library *library) {
    Signs signs = {0};
    GPtrArray *names = pool_array();
    GHashTable *values = pool_names();
    EACH(Macro, macro, model->macros)
        if (macro->header->library == library &&
            (sounds_like_success(macro->name) || strstr(macro->name, "_ERR")))
            g_ptr_array_add(names, (char *)macro->name);
    scan_constants(model, names, values);
    EACH(const char, name, names) {
        const int64_t *value = g_hash_table_lookup(values, name);
        if (value)
            add_sign(&signs, name, *value, false);
    }
    EACH(Decl, decl, model->decls)
        if (decl->kind == DECL_ENUM && decl->members && library_of(decl) == library) {
            bool is_status = matches(STATUS_WORDS, decl->alias ? decl->alias->name : decl->name);
            EACH(Member, member, decl->members)
                add_sign(&signs, member->name, member->value, is_status);
        } else if (decl->kind == DECL_FUNCTION && library_of(decl) == library) {
            signs.negative_fails |= matches("_(errno|strerror)$", decl->name) ||
                                    (decl->must_use && same(decl->type->inner->spelling, "int"));
        }
    return signs.negative_fails || (signs.zero_succeeds && !signs.one_succeeds);
}

/* What stands between two declarations, less the first one's line, and from the last block comment
 * on. `before` may be NULL. */
static const char *comment_above(const Decl *decl, const Decl *before) {
    bool is_near = before && before->header == decl->header && before->offset <= decl->offset;
    unsigned start = is_near ? before->offset : 0;
    const char *text =
        pool_take(g_utf8_make_valid(decl->header->text + start, (gssize)(decl->offset - start)));
    text += is_near ? strcspn(text, "\n") : 0;
    return g_strrstr(text, "/*") ? g_strrstr(text, "/*") : text;
}

/* Whether -1 is a failure of this function, and 0 none. Its comment knows best, then its name. */
static bool int_is_status_of(const Decl *function, const char *comment, bool by_constants) {
#define SAYS(what) matches("(?is)returns?\\b.*(?<![\\w.-])(" what ")", comment)
#define WHEN "\\W+(is returned )?(on|upon|if|for|in case of) (an? |the function )?"
    if (matches("(^|_)(is|has|can)_|[a-z](Is|Has|Can)[A-Z]", function->public_name))
        return false;
    if (SAYS("(0|zero)" WHEN "succe|(-1|negative( \\w+){0,2})" WHEN "(err|fail)"))
        return true;
    return by_constants && !SAYS("\\w*(true|false)\\b|1" WHEN "|(0|zero)" WHEN "(err|fail)");
}

/* A failure of that type, or 0 if it is no status. `may_be_int` says that an int is one here. */
static int inferred_failure(const Type *type, bool may_be_int) {
    const char *spelling = type_resolve(type)->spelling;
    if (letter_for(type) != 'i')
        return 0;
    if (type_tag(type))
        return type_tag(type)->members ? failure_of_enum(type) : 0;
    if (same(spelling, "bool") || (type->decl && matches("(?i)bool", type->decl->name)))
        return 0;
    return is_named_like_status(type) || (may_be_int && same(spelling, "int")) ? -1 : 0;
}

static void infer_results(const Model *model, const Library *library, bool int_is_status) {
    const Description *about = library->about;
    GPtrArray *guessed = pool_array();
    EACH(Decl, decl, model->decls) {
        if (!lacks_status(decl, library) ||
            any_glob_matches(about->status.except, decl->public_name))
            continue;
        const Decl *before = decl_index ? model->decls->pdata[decl_index - 1] : NULL;
        bool is_int = same(type_resolve(decl->type->inner)->spelling, "int");
        decl->missing_result = inferred_failure(
            decl->type->inner,
            is_int && int_is_status_of(decl, comment_above(decl, before), int_is_status));
        if (is_int && !is_named_like_status(decl->type->inner) &&
            int_is_status == (decl->missing_result != 0))
            g_ptr_array_add(guessed, (char *)decl->public_name);
    }
    if (guessed->len > 0 && !library->status && about->missing_results->len == 0)
        notice("%s: without the library, these return %d: %s. If that means success, add [status] "
               "or [missing-result].",
               about->path, int_is_status ? -1 : 0, name_list(guessed));
}

/* A plain int behind a pointer may as well be a count, so there the parameter's name must tell. */
static void find_stored_status(Decl *function, bool int_is_status) {
    const Status *status = library_of(function)->status;
    GPtrArray *parameters = function->type->parameters;
    const Member *last = parameters->len ? parameters->pdata[parameters->len - 1] : NULL;
    const Type *pointer = last ? type_resolve(last->type) : NULL;
    if (!pointer || pointer->kind != TYPE_POINTER || letter_for(pointer->inner) != 'i' ||
        (pointer->inner->qualifiers & QUALIFIER_CONST) || function->type->variadic)
        return;
    bool is_named = matches("(?i)err|status|^(rc|ret|result)$", last->name);
    if (!status)
        function->stored_status = inferred_failure(pointer->inner, int_is_status && is_named);
    else if (!is_status_of(function, pointer->inner) || !(status->decl || is_named))
        return;
    else if (function->missing_result)
        function->stored_status = (int)status->missing_library;
    if (status || function->stored_status)
        function->stored_type = pointer->inner;
}

void resolve_missing_results(const Model *model, const Library *library) {
    const Status *status = library->status;
    bool infers = !library->about->built_in;
    bool int_is_status = infers && !status && calls_zero_success(model, library);
    if (infers)
        infer_results(model, library, int_is_status);
    const Decl *code = status && status->field ? type_tag(status->field->type) : NULL;
    if (code) /* a function that returns the struct's enum alone must not give success either */
        EACH(Decl, decl, model->decls)
            if (lacks_status(decl, library) && type_tag(decl->type->inner) == code)
                decl->missing_result = (int)status->missing_library;
    EACH(ValueFor, line, library->about->missing_results)
        apply(model, library, line);
    EACH(Decl, decl, model->decls)
        if (infers && lacks_status(decl, library))
            find_stored_status(decl, int_is_status);
}
