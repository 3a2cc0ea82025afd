/* Reads a description's [missing-result] group: what a function without a status gives when it is
 * missing, where zero would look like success. */
#include "resolve/evaluate.h"
#include "resolve/lookup.h"
#include "resolve/steps.h"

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

void resolve_missing_results(const Model *model, const Library *library) {
    const Status *status = library->status;
    const Decl *code = status && status->field ? type_tag(status->field->type) : NULL;
    if (code) /* a function that returns the struct's enum alone must not give success either */
        EACH(Decl, decl, model->decls)
            if (lacks_status(decl, library) && type_tag(decl->type->inner) == code)
                decl->missing_result = (int)status->missing_library;
    EACH(ValueFor, line, library->about->missing_results)
        apply(model, library, line);
}
