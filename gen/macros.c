#include "macros.h"

enum { DEEPEST = 200, MOST_TOKENS = 20000 };

void macro_parse(Macro *macro) {
    if (macro->body)
        return;
    const Header *header = macro->header;
    GPtrArray *tokens = tokenize(header->text + macro->offset, header->size - macro->offset, true);
    guint start = MIN(1, tokens->len);
    if (macro->function_like) {
        macro->parameters = pool_array();
        for (start = 2; start < tokens->len && !same(token_at(tokens, start), ")"); start++)
            if (!same(token_at(tokens, start), ","))
                g_ptr_array_add(macro->parameters, (char *)token_at(tokens, start));
        start = MIN(start + 1, tokens->len);
    }
    macro->body = g_ptr_array_remove_range(tokens, 0, start);
}

Macro *macro_find(GHashTable *table, const char *name) {
    Macro *macro = g_hash_table_lookup(table, name);
    return macro && !macro->undefined ? macro : NULL;
}

char *macro_definition(Macro *macro) {
    const Header *header = macro->header;
    return tokens_text(tokenize(header->text + macro->offset, header->size - macro->offset, true));
}

bool macro_is_conditional(const Macro *macro, bool *alone) {
    enum { REACH = 400 };
    static GRegex *before, *after;
    if (!before) {
        before = g_regex_new(
            "#\\s*(?:ifndef\\s+|if\\s+!\\s*defined[\\s(]*)(\\w+)\\b[^#]*#\\s*define\\s+$",
            G_REGEX_RAW, 0, NULL);
        after = g_regex_new("^[^\\n]*\\n\\s*#\\s*endif", G_REGEX_RAW, 0, NULL);
    }
    const char *name = macro->header->text + macro->offset;
    size_t back = MIN(macro->offset, REACH);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_strstr_len(name - back, (gssize)back, macro->name) ||
        !g_regex_match_full(before, name - back, (gssize)back, 0, 0, &match, NULL) ||
        !same(pool_take(g_match_info_fetch(match, 1)), macro->name))
        return false;
    if (alone)
        *alone = g_regex_match_full(
            after, name, (gssize)MIN(macro->header->size - macro->offset, REACH), 0, 0, NULL, NULL);
    return true;
}

const Macro *include_guard(const Header *header) {
    bool alone = false;
    const Macro *first = header->first_macro;
    return first && !first->undefined && !first->function_like &&
                   macro_is_conditional(first, &alone) && !alone
               ? first
               : NULL;
}

typedef struct {
    GHashTable *table;
    GPtrArray *used;
    int depth, budget;
} Expansion;

static bool expand_into(Expansion *self, GPtrArray *tokens, GPtrArray *out);

/* Reads the arguments after tokens[*index], and leaves *index on the closing parenthesis. */
static GPtrArray *read_arguments(const Macro *macro, GPtrArray *tokens, guint *index) {
    GPtrArray *arguments = pool_array(), *argument = pool_array();
    guint count = macro->parameters->len;
    bool variadic = count > 0 && same(macro->parameters->pdata[count - 1], "...");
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

static GPtrArray *argument_for(const Macro *macro, GPtrArray *arguments, const char *name) {
    guint position = 0;
    if (!arguments || !g_ptr_array_find_with_equal_func(macro->parameters,
                                                        same(name, "__VA_ARGS__") ? "..." : name,
                                                        g_str_equal, &position))
        return NULL;
    return position < arguments->len ? arguments->pdata[position] : pool_array();
}

static GPtrArray *substitute(Expansion *self, const Macro *macro, GPtrArray *arguments) {
    GPtrArray *body = macro->body, *out = pool_array();
    for (long i = 0; i < (long)body->len; i++) {
        const char *text = token_at(body, i);
        if (same(text, "##") || (arguments && same(text, "#")))
            continue;
        bool glued = same(token_at(body, i - 1), "##");
        GPtrArray *argument = argument_for(macro, arguments, text);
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
        if (!macro || macro->expanding || macro->header->platform ||
            (macro->function_like && !same(token_at(tokens, i + 1), "("))) {
            g_ptr_array_add(out, token);
            continue;
        }
        macro_parse(macro);
        if (self->used)
            g_ptr_array_add(self->used, macro);
        GPtrArray *arguments = macro->function_like ? read_arguments(macro, tokens, &i) : NULL;
        GPtrArray *replaced = fine && macro->function_like == (arguments != NULL)
                                  ? substitute(self, macro, arguments)
                                  : NULL;
        macro->expanding = true;
        fine = replaced && expand_into(self, replaced, out);
        macro->expanding = false;
    }
    self->depth--;
    return fine;
}

GPtrArray *macros_expand(GHashTable *table, GPtrArray *tokens, GPtrArray *used) {
    Expansion self = {table, used, 0, MOST_TOKENS};
    GPtrArray *out = pool_array();
    return expand_into(&self, tokens, out) ? out : NULL;
}

typedef struct {
    const Model *model;
    GPtrArray *tokens;
    long next;
    bool failed;
} Evaluation;

static int64_t read_expression(Evaluation *self, size_t level);

static int64_t read_operand(Evaluation *self) {
    const char *text = token_at(self->tokens, self->next++);
    if (same(text, "(")) {
        int64_t value = read_expression(self, 0);
        self->failed |= !same(token_at(self->tokens, self->next++), ")");
        return value;
    }
    if (is_one_of(text, "- + ~")) {
        uint64_t value = (uint64_t)read_operand(self);
        return (int64_t)(*text == '-' ? -value : *text == '~' ? ~value : value);
    }
    if (g_ascii_isdigit(*text)) {
        char *suffix;
        int64_t value = (int64_t)g_ascii_strtoull(text, &suffix, 0);
        self->failed |= suffix[strspn(suffix, "uUlL")] != '\0';
        return value;
    }
    const Decl *decl = g_hash_table_lookup(self->model->names, text);
    if (decl && decl->kind == DECL_ENUM)
        EACH(Member, enumerator, decl->members)
            if (same(enumerator->name, text))
                return enumerator->value;
    self->failed = true;
    return 0;
}

static int64_t apply(Evaluation *self, char symbol, int64_t left, int64_t right) {
    uint64_t a = (uint64_t)left, b = (uint64_t)right;
    switch (symbol) {
    case '|':
        return left | right;
    case '&':
        return left & right;
    case '<':
        return (int64_t)(a << (b & 63));
    case '>':
        return left >> (b & 63);
    case '+':
        return (int64_t)(a + b);
    case '-':
        return (int64_t)(a - b);
    case '*':
        return (int64_t)(a * b);
    default:
        self->failed |= right <= 0;
        return right <= 0 ? 0 : symbol == '/' ? left / right : left % right;
    }
}

static int64_t read_expression(Evaluation *self, size_t level) {
    static const char *const levels[] = {"|", "&", "<< >>", "+ -", "* / %"};
    if (level == G_N_ELEMENTS(levels))
        return read_operand(self);
    int64_t value = read_expression(self, level + 1);
    while (is_one_of(token_at(self->tokens, self->next), levels[level])) {
        char symbol = *token_at(self->tokens, self->next++);
        value = apply(self, symbol, value, read_expression(self, level + 1));
    }
    return value;
}

bool evaluate(const Model *model, const char *expression, int64_t *value) {
    Evaluation self = {
        model, macros_expand(model->macros_by_name, tokenize_string(expression), NULL), 0, false};
    if (!self.tokens || self.tokens->len > DEEPEST)
        return false;
    *value = read_expression(&self, 0);
    return !self.failed && self.next == (long)self.tokens->len;
}
