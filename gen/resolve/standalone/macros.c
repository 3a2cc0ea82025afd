/* Restates the macros that pass macro_rules.c, and the bodies that are written with macros.
 *
 * The header defines each macro once, as it is after the libraries' headers. A body must see it as
 * it was where the body stood: it may have been removed since, changed, or not yet defined. Each
 * such difference is a shadow, which the header puts in place around that one body. */
#include "model/syntax.h"
#include "resolve/standalone/planner.h"

Define *define_new(const Macro *macro, bool conditional) {
    Define *define = POOL_NEW(Define);
    *define = (Define){macro->name, macro_definition(macro), conditional, NULL};
    return define;
}

/* The emitter writes these apart, for each stream mode. */
static const Decl *renamed_to(const Planner *self, const char *name) {
    const Rename *rename = g_hash_table_lookup(self->host->renames_by_name, name);
    return !rename ? NULL : rename->target ? rename->target : rename->variant_target;
}

static bool is_judged(const Planner *self, const Macro *macro) {
    return macro->header->wanted && !renamed_to(self, macro->name) && !macro_is_feature_test(macro);
}

GPtrArray *restate_macros(Planner *self) {
    GHashTable *definitions = pool_pointers();
    GPtrArray *expansions = pool_array();
    EACH(Macro, macro, self->model->macros) {
        Verdict verdict =
            is_judged(self, macro) ? judge_macro(self->model, self->rules, macro) : (Verdict){0};
        if (!verdict.definition)
            continue;
        g_hash_table_insert(definitions, macro, (char *)verdict.definition);
        g_hash_table_insert(self->macros, (char *)macro->name, macro);
        g_ptr_array_add(expansions, verdict.expansion);
        EACH(Macro, helper, verdict.helpers)
            if (is_free_to_define(helper) && !helper->guards_to && !renamed_to(self, helper->name))
                g_hash_table_insert(self->macros, (char *)helper->name, helper);
    }
    EACH(Macro, macro, self->model->macros) {
        if (g_hash_table_lookup(self->macros, macro->name) != macro)
            continue;
        const char *definition = g_hash_table_lookup(definitions, macro);
        Define *define = POOL_NEW(Define);
        *define = (Define){macro->name, definition ? definition : macro_definition(macro),
                           !definition || macro->conditional || *macro->name == '_',
                           guard_around(self, macro->header, macro->offset)};
        g_ptr_array_add(self->contents->defines, define);
    }
    return expansions;
}

static void report_idle_globs(const Model *model, GPtrArray *ignored) {
    EACH(const char, glob, ignored) {
        bool matches = false;
        EACH(Macro, macro, model->macros)
            matches |= g_pattern_match_simple(glob, macro->name);
        if (!matches)
            notice("--ignore-macro '%s' matches no macro", glob);
    }
}

/* The manual says what is left out of the built-in libraries, so those need --verbose. */
void report_macros(const Planner *self, bool verbose) {
    report_idle_globs(self->model, self->rules->ignored);
    GPtrArray *decorations = pool_array();
    unsigned foreign = 0;
    EACH(Macro, macro, self->model->macros) {
        foreign += !macro->header->wanted;
        if (!is_judged(self, macro) || g_hash_table_lookup(self->macros, macro->name) == macro)
            continue;
        Verdict verdict = judge_macro(self->model, self->rules, macro);
        const Library *library = macro->header->library;
        bool described = library && !library->about->built_in;
        if (verbose || (described && verdict.surprising))
            notice("macro %s is left out: %s", macro->name, verdict.objection);
        else if (described && verdict.is_decoration)
            g_ptr_array_add(decorations, (char *)macro->name);
    }
    if (decorations->len > 0)
        notice(
            "left out as compiler decoration, unless the description's keep-macros names them: %s",
            array_join(decorations, ", "));
    if (verbose)
        notice("%u macros are left out: they come from system headers or other libraries", foreign);
}

/* <math.h> costs more than all the rest of the header, so GCC and Clang's built-ins stand in. */
static GPtrArray *without_math_header(Planner *self, GPtrArray *tokens) {
    EACH(Token, token, tokens) {
        const Decl *decl = declaration_at(self->model, tokens, token_index);
        if (decl && decl->kind == DECL_FUNCTION && decl->header &&
            same(decl->header->platform, "math.h") && *token->text != '_' &&
            !g_hash_table_contains(self->model->macros_by_name, token->text) &&
            same(token_at(tokens, token_index + 1), "(")) {
            token->text = pool_printf("CUDA_DYN_MATH_(%s)", token->text);
            self->plan->uses_math = true;
        }
    }
    return tokens;
}

static const Macro *macro_in_header(const Planner *self, const char *name) {
    return is_declared(renamed_to(self, name)) ? macro_find(self->model->macros_by_name, name)
                                               : g_hash_table_lookup(self->macros, name);
}

/* Adds the body of each macro that `texts` reach to them. A body that was expanded already has
 * no place, and so sees no macro. */
static GPtrArray *find_shadows(const Planner *self, GHashTable *table, Place place,
                               GPtrArray *texts) {
    GPtrArray *shadows = pool_array();
    GHashTable *seen = pool_names();
    EACH(GPtrArray, tokens, texts)
        EACH(Token, token, tokens) {
            if (token->kind != TOKEN_NAME || !g_hash_table_add(seen, (char *)token->text))
                continue;
            const Macro *then = place.header ? macro_at(table, token->text, place) : NULL;
            const Macro *now = macro_in_header(self, token->text);
            if (then && (then->header->platform || is_always_included(then->name)))
                continue;
            if (then)
                g_ptr_array_add(texts, macro_body(then));
            if (then == now)
                continue;
            Define *shadow = then ? define_new(then, false) : POOL_NEW(Define);
            shadow->name = token->text;
            g_ptr_array_add(shadows, shadow);
        }
    return shadows;
}

/* Pasting makes names that no text shows. The C library's inner ones are of no concern. */
static GPtrArray *own_names_in(const Planner *self, const char *expanded) {
    GPtrArray *tokens = tokenize_string(expanded);
    EACH(Token, token, tokens) {
        const Decl *decl = declaration_at(self->model, tokens, token_index);
        if (!decl || is_platform(decl))
            token->kind = TOKEN_PUNCTUATION;
    }
    return tokens;
}

void restate_body(Planner *self, Statement *statement) {
    const Decl *decl = statement->decl;
    const Model *model = decl->visibility == SEEN_IN_C ? self->model : self->host;
    const char *end = decl->written + strlen(decl->written);
    GPtrArray *body = without_math_header(self, tokenize_lines(decl->written, end, end));
    GPtrArray *texts = pool_array();
    g_ptr_array_add(texts, tokenize_string(syntax_declare(decl->type, decl->name)));
    g_ptr_array_add(texts, body);
    statement->body = tokens_text(body);
    statement->shadows = find_shadows(self, model->macros_by_name, decl->written_at, texts);
    statement->name_is_macro = decl->kind == DECL_FUNCTION && decl->written_at.header &&
                               macro_at(model->macros_by_name, decl->name, decl->written_at);
    texts->pdata[0] = own_names_in(self, decl->body);
    EACH(GPtrArray, tokens, texts)
        restate_names(self, tokens);
}
