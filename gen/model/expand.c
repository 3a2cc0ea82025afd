/* Expands macros as the preprocessor would. libclang does not do that for one that is not used. */
#include "model/macros.h"

enum { DEEPEST = 200, MOST_TOKENS = 20000 };

typedef struct {
    Scope scope;
    GPtrArray *open;   /* the macros that are being expanded, and so stand for themselves */
    GHashTable *spent; /* tokens that stood so, which they then do for good */
    int depth, budget;
} Expansion;

static bool expand_into(Expansion *self, GPtrArray *tokens, GPtrArray *out);

static Macro *macro_named(const Expansion *self, const Token *token) {
    const Scope *scope = &self->scope;
    if (token->kind != TOKEN_NAME || g_hash_table_contains(self->spent, token))
        return NULL;
    Macro *macro = scope->place.header ? macro_at(scope->table, token->text, scope->place)
                                       : macro_find(scope->table, token->text);
    return macro && !macro->header->platform ? macro : NULL;
}

/* Reads the arguments after tokens[*index], and leaves *index on the closing parenthesis. */
static GPtrArray *read_arguments(const Macro *macro, GPtrArray *tokens, guint *index) {
    GPtrArray *parameters = macro_parameters(macro);
    GPtrArray *arguments = pool_array(), *argument = pool_array();
    guint count = parameters->len;
    bool variadic = count > 0 && same(parameters->pdata[count - 1], "...");
    count -= variadic && count > 1 &&
             !g_regex_match_simple(",\\s*\\.\\.\\.", macro_definition(macro), 0,
                                   0); /* as in F(a, rest...) */
    int depth = 0;
    for (*index += 2; *index < tokens->len; ++*index) {
        const char *text = token_at(tokens, *index);
        bool last = depth == 0 && same(text, ")");
        if (last || (depth == 0 && same(text, ",") && !(variadic && arguments->len + 1 >= count))) {
            g_ptr_array_add(arguments, argument);
            argument = pool_array();
            if (last)
                return arguments;
        } else {
            depth += same(text, "(") - same(text, ")");
            g_ptr_array_add(argument, tokens->pdata[*index]);
        }
    }
    return NULL;
}

static GPtrArray *argument_for(GPtrArray *parameters, GPtrArray *arguments, const char *name) {
    guint position = 0;
    if (!arguments ||
        !g_ptr_array_find_with_equal_func(parameters, same(name, "__VA_ARGS__") ? "..." : name,
                                          g_str_equal, &position))
        return NULL;
    return position < arguments->len ? arguments->pdata[position] : pool_array();
}

static GPtrArray *substitute(Expansion *self, const Macro *macro, GPtrArray *arguments) {
    GPtrArray *body = macro_body(macro), *parameters = macro_parameters(macro), *out = pool_array();
    bool left_is_empty = false; /* of a ##, which then has nothing to paste to */
    for (long i = 0; i < (long)body->len; i++) {
        const char *text = token_at(body, i);
        if (same(text, "##") || (arguments && same(text, "#")))
            continue;
        bool glued = same(token_at(body, i - 1), "##");
        GPtrArray *argument = argument_for(parameters, arguments, text);
        guint joint = out->len;
        if (!argument)
            g_ptr_array_add(out, body->pdata[i]);
        else if (same(token_at(body, i - 1), "#"))
            g_ptr_array_add(out, token_new(TOKEN_STRING, c_literal(tokens_text(argument)), true));
        else if (glued || same(token_at(body, i + 1), "##"))
            g_ptr_array_extend(out, argument, NULL, NULL);
        else if (!expand_into(self, argument, out))
            return NULL;
        bool pastes = glued && !left_is_empty;
        left_is_empty = !pastes && joint == out->len;
        if (glued && joint > 0 && joint == out->len && same(token_at(out, joint - 1), ","))
            g_ptr_array_remove_index(out, joint - 1); /* GNU's ", ## __VA_ARGS__" */
        if (pastes && joint > 0 && joint < out->len && !same(token_at(out, joint - 1), ",")) {
            const Token *left = out->pdata[joint - 1];
            out->pdata[joint - 1] =
                token_new(left->kind, pool_printf("%s%s", left->text, token_at(out, joint)), true);
            g_ptr_array_remove_index(out, joint);
        }
    }
    return out;
}

static bool expand_into(Expansion *self, GPtrArray *tokens, GPtrArray *out) {
    if (self->depth == DEEPEST)
        return false;
    self->depth++;
    bool fine = true;
    tokens = pool_own(g_ptr_array_copy(tokens, NULL, NULL), (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; fine && i < tokens->len; i++) {
        Token *token = tokens->pdata[i];
        Macro *macro = macro_named(self, token);
        if (macro && g_ptr_array_find(self->open, macro, NULL)) {
            g_hash_table_add(self->spent,
                             token = token_new(TOKEN_NAME, token->text, token->spaced));
            macro = NULL;
        }
        fine = --self->budget > 0;
        if (!macro || (macro->function_like && !same(token_at(tokens, i + 1), "("))) {
            g_ptr_array_add(out, token);
            continue;
        }
        if (self->scope.used)
            g_ptr_array_add(self->scope.used, macro);
        if (self->scope.spares_values && macro->header->wanted && macro_is_value(macro)) {
            g_ptr_array_add(out, token);
            continue;
        }
        GPtrArray *arguments = macro->function_like ? read_arguments(macro, tokens, &i) : NULL;
        GPtrArray *replaced = fine && macro->function_like == (arguments != NULL)
                                  ? substitute(self, macro, arguments)
                                  : NULL;
        guint start = out->len;
        g_ptr_array_add(self->open, macro);
        fine = replaced && expand_into(self, replaced, out);
        g_ptr_array_remove(self->open, macro);
        /* Its expansion may end in a function-like macro, whose arguments follow here. */
        const Macro *last = out->len > start ? macro_named(self, out->pdata[out->len - 1]) : NULL;
        if (last && last->function_like && same(token_at(tokens, i + 1), "("))
            tokens->pdata[i--] = g_ptr_array_steal_index(out, out->len - 1);
    }
    self->depth--;
    return fine;
}

GPtrArray *macros_expand(Scope scope, GPtrArray *tokens) {
    Expansion self = {scope, pool_array(), pool_pointers(), 0, MOST_TOKENS};
    g_ptr_array_add(self.open, (Macro *)scope.within);
    GPtrArray *out = pool_array();
    return expand_into(&self, tokens, out) ? out : NULL;
}
