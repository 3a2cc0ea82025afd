#include "resolve/aliases.h"

static GRegex *aliased_symbols(const Description *about) {
    g_autoptr(GError) error = NULL;
    GRegex *regex = g_regex_new(about->further.aliased, 0, 0, &error);
    if (!regex)
        description_fail(about, "further", "aliased", "%s.", error->message);
    return regex;
}

static const char *alias_for(const Description *about, const GMatchInfo *match, const char *form) {
    const char *symbol = pool_take(g_match_info_expand_references(match, form, NULL));
    if (!symbol || !g_regex_match_simple("^[A-Za-z_][A-Za-z0-9_]*$", symbol, G_REGEX_RAW, 0))
        description_fail(about, "further", "aliases",
                         "'%s' gives no C name. Write one, with \\1 for the first group of "
                         "'aliased'.",
                         form);
    return symbol;
}

void add_aliases(Model *model, Library *library) {
    const Description *about = library->about;
    g_autoptr(GRegex) aliased = aliased_symbols(about);
    GHashTable *symbols = pool_names();
    GPtrArray *functions = pool_array();
    EACH(Decl, decl, model->decls)
        if (decl->symbol && decl->kind == DECL_FUNCTION && library_of(decl) == library &&
            g_hash_table_add(symbols, (char *)decl->symbol))
            g_ptr_array_add(functions, decl);
    Header *nowhere = POOL_NEW(Header);
    *nowhere =
        (Header){.path = about->path, .library = library, .further = true, .links_only = true};
    EACH(Decl, function, functions) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(aliased, function->symbol, 0, &match))
            continue;
        EACH(const char, form, about->further.aliases) {
            const char *symbol = alias_for(about, match, form);
            if (!g_hash_table_add(symbols, (char *)symbol))
                continue;
            Decl *alias = POOL_NEW(Decl);
            *alias = *function;
            alias->name = alias->symbol = symbol;
            alias->header = nowhere;
            alias->visibility = SEEN_ELSEWHERE;
            g_ptr_array_add(model->decls, alias);
        }
    }
}
