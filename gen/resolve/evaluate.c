/* Asking libclang takes a few milliseconds, however much is asked. So the first question brings
 * along all that the descriptions are likely to ask later, and the answers are kept. */
#include "resolve/evaluate.h"

#include "model/macros.h"
#include "scan/scan.h"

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
