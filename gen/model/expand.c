/* Expands macros as the preprocessor would. libclang does not do that for one that is not used. */
#include "model/macros.h"

enum { DEEPEST = 200, MOST_TOKENS = 20000 };

typedef struct {
    GHashTable *table;
    GPtrArray *used;
    GPtrArray *open; /* the macros that are being expanded, and so stand for themselves */
    int depth, budget;
} Expansion;

static bool expand_into(Expansion *self, GPtrArray *tokens, GPtrArray *out);

/* Reads the arguments after tokens[*index], and leaves *index on the closing parenthesis. */
static GPtrArray *read_arguments(GPtrArray *parameters, GPtrArray *tokens, guint *index) {
    GPtrArray *arguments = pool_array(), *argument = pool_array();
    guint count = parameters->len;
    bool variadic = count > 0 && same(parameters->pdata[count - 1], "...");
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
        if (glued && joint > 0 && joint < out->len && !same(token_at(out, joint - 1), ",")) {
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
    for (guint i = 0; fine && i < tokens->len; i++) {
        Token *token = tokens->pdata[i];
        Macro *macro = token->kind == TOKEN_NAME ? macro_find(self->table, token->text) : NULL;
        fine = --self->budget > 0;
        if (!macro || g_ptr_array_find(self->open, macro, NULL) || macro->header->platform ||
            (macro->function_like && !same(token_at(tokens, i + 1), "("))) {
            g_ptr_array_add(out, token);
            continue;
        }
        if (self->used)
            g_ptr_array_add(self->used, macro);
        GPtrArray *arguments =
            macro->function_like ? read_arguments(macro_parameters(macro), tokens, &i) : NULL;
        GPtrArray *replaced = fine && macro->function_like == (arguments != NULL)
                                  ? substitute(self, macro, arguments)
                                  : NULL;
        g_ptr_array_add(self->open, macro);
        fine = replaced && expand_into(self, replaced, out);
        g_ptr_array_remove(self->open, macro);
    }
    self->depth--;
    return fine;
}

GPtrArray *macros_expand(GHashTable *table, GPtrArray *tokens, const Macro *within,
                         GPtrArray *used) {
    Expansion self = {table, used, pool_array(), 0, MOST_TOKENS};
    g_ptr_array_add(self.open, (Macro *)within);
    GPtrArray *out = pool_array();
    return expand_into(&self, tokens, out) ? out : NULL;
}
