/* Writes the body of an inline function, or the initialiser of a constant, as the header had it.
 *
 * A body must see each macro as it was where the body stood. The macro may have been removed
 * since, or changed, or not yet defined. Each such difference is a shadow, which the standalone
 * header puts in place around that one body. */
#include "base/template.h"
#include "model/syntax.h"
#include "resolve/standalone/planner.h"

/* <math.h> costs more than all the rest of the header, so GCC and Clang's built-ins stand in. */
static GPtrArray *without_math_header(Planner *self, GPtrArray *tokens) {
    EACH(Token, token, tokens) {
        const Decl *decl = declaration_at(self->model, tokens, token_index);
        if (decl && decl->kind == DECL_FUNCTION && decl->header &&
            same(decl->header->platform, "math.h") && *token->text != '_' &&
            !g_hash_table_contains(self->model->macros_by_name, token->text) &&
            same(token_at(tokens, token_index + 1), "(")) {
            token->text = pool_printf(prefixed("CUDA_DYN_MATH_(%s)"), token->text);
            self->plan->uses_math = true;
        }
    }
    return tokens;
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

GPtrArray *write_body(Planner *self, Statement *statement) {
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
    return texts;
}
