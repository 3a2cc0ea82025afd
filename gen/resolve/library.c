#include "resolve/library.h"

#include "model/macros.h"
#include "model/toolkit.h"
#include "resolve/linkage.h"
#include "resolve/lookup.h"
#include "resolve/steps.h"

static const char *library_version_macro(const Library *library) {
    const char *expression = library->about->version;
    GPtrArray *tokens = tokenize_string(expression ? expression : "");
    EACH(Token, token, tokens)
        if (token->kind == TOKEN_NAME)
            return token->text;
    return NULL;
}

int library_major(const Model *model, Library *library) {
    const char *expression = library->about->version;
    if (library->major_sought || !expression)
        return library->major;
    library->major_sought = true;
    const char *macro = library_version_macro(library);
    GPtrArray *headers = library->about->version_headers;
    int64_t value = 0;
    bool known = evaluate(model, expression, &value);
    EACH(const char, header, headers)
        if (!known && macro && header_number(model_find_header(model, header), macro, &value))
            known = evaluate(model, replace_all(expression, macro, pool_printf("%d", (int)value)),
                             &value);
    library->major = known && value >= 0 && value <= G_MAXINT ? (int)value : -1;
    return library->major;
}

const VersionCall *library_version_call(const Model *model, const Library *library,
                                        const VersionCall *call, const char *group,
                                        const char *key) {
#define FORM_OUTLINE(name, word, outline) outline,
    static const char *const outlines[] = {CUDA_DYN_VERSION_FORMS(FORM_OUTLINE)};
    const Decl *function = call ? function_named(model, call->symbol) : NULL;
    if (call && !function && library->present && !is_optional(library, call->symbol))
        fail_unknown_name(model, library, group, key, call->symbol, "function");
    if (!function)
        return call;
    if (!same(outline_of(function), outlines[call->gives]))
        description_fail(library->about, group, key,
                         "that form will not do for %s. Write the one that fits the function: %s.",
                         call->symbol, replace_all(VERSION_FORM_WORDS, " ", ", "));
    VersionCall *exact = POOL_NEW(VersionCall);
    *exact = *call;
    exact->symbol = function->symbol;
    return exact;
}

static void resolve_version_macros(const Model *model, Library *library) {
    const char *macro = library->major_macro = library_version_macro(library);
    int64_t value = 0;
    macro = macro ? replace_all(macro, "MAJOR", "MINOR") : NULL;
    if (macro && macro_find(model->macros_by_name, macro) && evaluate(model, macro, &value))
        library->minor_macro = macro;
    library->minor = (int)value;
}

void libraries_resolve(Model *model) {
    resolve_names(model);
    EACH(Library, library, model->libraries) {
        if (!library->chosen)
            continue;
        const char *version = library->about->version;
        if (version && library_major(model, library) < 0 && !is_optional(library, version))
            fail_unknown_name(model, library, "library", "version", version, "integer constant");
        resolve_version_macros(model, library);
        resolve_linkage(model, library);
        resolve_status(model, library);
        resolve_missing_results(model, library);
        resolve_first_versions(model, library);
    }
    resolve_data(model);
}
