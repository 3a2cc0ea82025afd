/* Finds the names that users write for each exported symbol: renames and inline functions. Adds
 * the further names under which the description says that a function is exported. */
#include "model/macros.h"
#include "resolve/steps.h"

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

static void add_aliases(Model *model, Library *library) {
    const Description *about = library->about;
    g_autoptr(GRegex) aliased = aliased_symbols(about);
    GHashTable *symbols = pool_names();
    GPtrArray *functions = pool_array();
    EACH(Decl, decl, model->decls)
        if (decl->symbol && decl->kind == DECL_FUNCTION && library_of(decl) == library &&
            g_hash_table_add(symbols, (char *)decl->symbol))
            g_ptr_array_add(functions, decl);
    Header *nowhere = POOL_NEW(Header);
    *nowhere = (Header){.path = about->path, .library = library, .text = "", .described = true};
    nowhere->further = nowhere->links_only = true;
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
            alias->offset = 0;
            alias->visibility = SEEN_ELSEWHERE;
            g_ptr_array_add(model->decls, alias);
        }
    }
}

/* The function that an object-like macro is another name for, or NULL. */
static Decl *renamed_by(const Model *model, GHashTable *table, Macro *macro) {
    if (macro->undefined || macro->function_like || !macro->header->library ||
        macro_is_value(macro))
        return NULL;
    GPtrArray *tokens = macros_expand((Scope){.table = table}, tokenize_string(macro->name));
    Decl *decl =
        tokens && tokens->len == 1 ? g_hash_table_lookup(model->names, token_at(tokens, 0)) : NULL;
    return decl && decl->kind == DECL_FUNCTION && decl->type && !same(decl->name, macro->name)
               ? decl
               : NULL;
}

static Rename *rename_for(Model *model, const char *name) {
    Rename *rename = g_hash_table_lookup(model->renames_by_name, name);
    if (!rename) {
        rename = POOL_NEW(Rename);
        rename->name = name;
        g_hash_table_insert(model->renames_by_name, (char *)name, rename);
        g_ptr_array_add(model->renames, rename);
    }
    return rename;
}

static void adopt_name(Decl *function, const char *name) {
    if (function->public_name == function->name && strstr(function->name, name))
        function->public_name = name;
}

/* Only the second view sees a further header, so the plain function is known by its name alone:
 * that of the variant, without the last suffix. */
static void link_further(Model *model, Macro *macro, Decl *variant) {
    const char *suffix = strrchr(variant->name, '_');
    const char *shorter = suffix ? pool_copy(variant->name, (size_t)(suffix - variant->name)) : "";
    Decl *plain = same(shorter, macro->name) ? NULL : g_hash_table_lookup(model->names, shorter);
    Rename *rename = rename_for(model, macro->name);
    rename->target = plain && plain->symbol ? plain : variant;
    rename->variant_target = variant;
    adopt_name(rename->target, macro->name);
    adopt_name(variant, macro->name);
}

static void link_variant(Model *model, Macro *macro) {
    if (!macro->header->library->about->variant_macro)
        return;
    Decl *variant = renamed_by(model, model->variant_macros, macro);
    if (!variant || variant->visibility == SEEN_IN_C)
        return;
    if (variant->header->further) {
        link_further(model, macro, variant);
        return;
    }
    Rename *rename = rename_for(model, macro->name);
    rename->variant_target = variant;
    variant->visibility = SEEN_IN_VARIANT;
    adopt_name(variant, macro->name);
    /* Default arguments are seen only in the C++ view, where the variant stands in its place. */
    const Decl *plain =
        rename->target ? rename->target : g_hash_table_lookup(model->names, macro->name);
    if (plain && plain->type && plain->type->parameters->len == variant->type->parameters->len)
        EACH(Member, parameter, plain->type->parameters)
            parameter->default_value =
                ((Member *)variant->type->parameters->pdata[parameter_index])->default_value;
}

static gint compare_names(gconstpointer a, gconstpointer b) {
    return strcmp(a, b);
}

static void link_renames(Model *model) {
    EACH(Macro, macro, model->macros) {
        Decl *target = renamed_by(model, model->macros_by_name, macro);
        if (target) {
            rename_for(model, macro->name)->target = target;
            adopt_name(target, macro->name);
        }
    }
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(model->variant_macros), compare_names);
    for (const GList *name = names; name; name = name->next)
        link_variant(model, g_hash_table_lookup(model->variant_macros, name->data));
}

static void link_callee(const Model *model, Decl *function) {
    GPtrArray *tokens = tokenize_string(function->body);
    EACH(Token, token, tokens) {
        Decl *callee = g_hash_table_lookup(model->names, token->text);
        if (callee && callee->kind == DECL_FUNCTION && (callee->symbol || callee->callee)) {
            function->callee = callee->symbol ? callee : callee->callee;
            adopt_name(function->callee, function->public_name);
            return;
        }
    }
}

void resolve_names(Model *model) {
    link_renames(model);
    EACH(Decl, decl, model->decls)
        if (decl->kind == DECL_FUNCTION && decl->body && !decl->symbol)
            link_callee(model, decl);
    EACH(Library, library, model->libraries)
        if (library->chosen && library->about->further.aliased)
            add_aliases(model, library);
}
