#include "resolve/evaluate.h"

#include "model/macros.h"

enum { MOST_TOKENS = 200 };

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
        model, macros_expand(model->macros_by_name, tokenize_string(expression), NULL, NULL), 0,
        false};
    if (!self.tokens || self.tokens->len > MOST_TOKENS)
        return false;
    *value = read_expression(&self, 0);
    return !self.failed && self.next == (long)self.tokens->len;
}
