#include "resolve/standalone/conditionals.h"

#include "resolve/standalone/macro_rules.h"

typedef struct {
    const Model *model;
    const Header *header;
    GPtrArray *conditionals, *open;
    GHashTable *in_declarations;
    GHashTable *tested;
    int depth; /* of brackets */
    bool in_body, in_typedef;
    const char *previous, *before_previous;
} Survey;

GPtrArray *tokens_of_piece(const Header *header, const TextSpan *piece) {
    return tokenize(header->text + piece->start, piece->end - piece->start, piece->is_directive);
}

static Conditional *innermost(const Survey *self) {
    return self->open->len ? self->open->pdata[self->open->len - 1] : NULL;
}

/* A function's body is restated as it was written, with its conditionals. */
static void follow_token(Survey *self, const Token *token) {
    const char *text = token->text;
    if (self->depth == 0 && same(text, "{") && same(self->previous, ")"))
        self->in_body = !same(self->before_previous, ")");
    if (is_one_of(text, "( {") && !same(self->previous, "\"C\""))
        self->depth++;
    else if (is_one_of(text, ") }") && self->depth > 0)
        self->depth--;
    if (self->depth == 0) {
        self->in_body = false;
        self->in_typedef = same(text, "typedef") || (self->in_typedef && !same(text, ";"));
    }
    if (token->kind == TOKEN_NAME && !self->in_body)
        g_hash_table_add(self->in_declarations, (char *)text);
    self->before_previous = self->previous;
    self->previous = text;
}

/* Whether skipped lines declare something that the lines which were kept declare too. */
static bool declares_again(const Model *model, GPtrArray *tokens) {
    int depth = 0;
    EACH(Token, token, tokens) {
        const Decl *decl = declaration_at(model, tokens, token_index);
        const char *next = token_at(tokens, token_index + 1);
        depth += is_one_of(token->text, "( {") - is_one_of(token->text, ") }");
        if (!decl || is_platform(decl))
            continue;
        bool is_tag = is_one_of(token_at(tokens, (long)token_index - 1), "struct union enum");
        bool is_callback = same(next, ")") && same(token_at(tokens, token_index + 2), "(");
        if (is_tag                    ? same(next, "{")
            : decl->kind == DECL_ENUM ? depth == 1 && is_one_of(next, "= , }")
            : depth == 0              ? is_one_of(next, "; , [ = __attribute__") ||
                               (same(next, "(") && decl->kind == DECL_FUNCTION)
                         : depth == 1 && is_callback)
            return true;
    }
    return false;
}

static void survey_code(Survey *self, const TextSpan *piece) {
    GPtrArray *tokens = tokens_of_piece(self->header, piece);
    Conditional *around = innermost(self);
    if (around && !self->in_body)
        around->affects_declarations |=
            around->is_inside || (piece->is_skipped && declares_again(self->model, tokens));
    if (!piece->is_skipped)
        EACH(Token, token, tokens)
            follow_token(self, token);
}

static void open_conditional(Survey *self, const TextSpan *piece) {
    Conditional *conditional = POOL_NEW(Conditional);
    *conditional =
        (Conditional){self->header, pool_array(), pool_array(),
                      .is_inside = !self->in_body && (self->depth > 0 || self->in_typedef)};
    g_ptr_array_add(conditional->tests, (TextSpan *)piece);
    g_ptr_array_add(self->conditionals, conditional);
    g_ptr_array_add(self->open, conditional);
}

static void survey_directive(Survey *self, const TextSpan *piece) {
    GPtrArray *tokens = tokens_of_piece(self->header, piece);
    const char *word = token_at(tokens, 1);
    Conditional *around = innermost(self);
    if (is_one_of(word, "if ifdef ifndef") && !(around && piece->is_skipped))
        open_conditional(self, piece);
    else if (!around)
        return;
    else if (is_one_of(word, "if ifdef ifndef"))
        around->depth++;
    else if (same(word, "endif") && around->depth > 0)
        around->depth--;
    else if (same(word, "endif"))
        g_ptr_array_remove_index(self->open, self->open->len - 1);
    else if (same(word, "elif") && around->depth == 0 &&
             !held(around->tests->pdata[around->tests->len - 1]))
        g_ptr_array_add(around->tests, (TextSpan *)piece);
    else if (same(word, "include"))
        around->includes[piece->is_skipped] = true;
    else if (same(word, "pragma"))
        around->affects_declarations |= same(token_at(tokens, 2), "pack");
    else if (is_one_of(word, "define undef"))
        EACH(Conditional, conditional, self->open)
            g_ptr_array_add(conditional->macros, tokens);
}

static void survey_header(Survey *self, const Header *header) {
    *self = (Survey){self->model,           header,       self->conditionals, pool_array(),
                     self->in_declarations, self->tested, .previous = ""};
    for (guint i = 0; i < header->pieces->len; i++) {
        const TextSpan *piece = &g_array_index(header->pieces, TextSpan, i);
        (piece->is_directive ? survey_directive : survey_code)(self, piece);
    }
}

static bool takes_arguments(GPtrArray *define) {
    return same(token_at(define, 3), "(") && !((Token *)define->pdata[3])->spaced;
}

/* The tokens after a #define's name and parameters. */
static GPtrArray *body_of(GPtrArray *define) {
    guint first = 3;
    if (takes_arguments(define))
        while (first < define->len && !same(token_at(define, first++), ")"))
            continue;
    GPtrArray *body = pool_array();
    for (guint i = first; i < define->len; i++)
        g_ptr_array_add(body, define->pdata[i]);
    return body;
}

static const char *layout_attributes(GPtrArray *tokens) {
    const char *text = tokens_text(tokens);
    return pool_printf("%s%s", strstr(text, "pack") ? "packed" : "",
                       strstr(text, "lign") ? "aligned" : "");
}

/* Newer standards have words of their own for decoration. A name in capitals that nothing declares,
 * such as WINAPI, is a macro that another setting would bring along. */
static bool is_decoration(const Model *model, GPtrArray *body) {
    const char *first = token_at(body, 0);
    return only_decorates(body) ||
           is_one_of(first, "[ alignas noexcept throw constexpr thread_local") ||
           (body->len == 1 && g_regex_match_simple("^[A-Z][A-Z_]*$", first, G_REGEX_RAW, 0) &&
            !g_hash_table_contains(model->names, first));
}

/* Not if it only decorates, or spells the same packing or alignment in another way. */
static bool bears_on_declarations(const Survey *self, GPtrArray *define) {
    const char *name = token_at(define, 2);
    const Macro *macro = g_hash_table_lookup(self->model->macros_by_name, name);
    if ((macro && (macro->guards_to || !is_free_to_define(macro))) ||
        same(token_at(define, 1), "undef"))
        return false;
    if (g_hash_table_contains(self->tested, name))
        return true;
    const Decl *covered = g_hash_table_lookup(self->model->names, name);
    if (!g_hash_table_contains(self->in_declarations, name) ||
        (covered && covered->kind == DECL_FUNCTION && takes_arguments(define)))
        return false;
    Scope scope = {.table = self->model->macros_by_name};
    GPtrArray *body = macros_expand(scope, body_of(define)),
              *now = macro ? macros_expand(scope, macro_body(macro)) : pool_array();
    return !body || !now || !is_decoration(self->model, body) || !is_decoration(self->model, now) ||
           !same(layout_attributes(body), layout_attributes(now));
}

static void add_names(GHashTable *names, GPtrArray *tokens) {
    EACH(Token, token, tokens)
        if (token->kind == TOKEN_NAME)
            g_hash_table_add(names, (char *)token->text);
}

static void follow_macros(const Survey *self, GHashTable *names) {
    GPtrArray *pending = pool_array();
    EACH(Macro, macro, self->model->macros)
        if (g_hash_table_contains(names, macro->name))
            g_ptr_array_add(pending, macro);
    EACH(Macro, macro, pending) {
        GPtrArray *body = macro->header->platform ? pool_array() : macro_body(macro);
        EACH(Token, token, body)
            if (token->kind == TOKEN_NAME && g_hash_table_add(names, (char *)token->text))
                for (Macro *used = g_hash_table_lookup(self->model->macros_by_name, token->text);
                     used; used = used->earlier)
                    g_ptr_array_add(pending, used);
    }
}

/* From the last to the first, since a conditional asks for what those before it have set. */
static void find_dependence(const Survey *self) {
    follow_macros(self, self->in_declarations);
    for (guint known = G_MAXUINT; known != g_hash_table_size(self->tested);
         follow_macros(self, self->tested)) {
        known = g_hash_table_size(self->tested);
        for (guint i = self->conditionals->len; i-- > 0;) {
            Conditional *conditional = self->conditionals->pdata[i];
            conditional->affects_declarations |=
                conditional->includes[0] && conditional->includes[1];
            EACH(GPtrArray, define, conditional->macros)
                conditional->affects_declarations =
                    conditional->affects_declarations || bears_on_declarations(self, define);
            if (conditional->affects_declarations)
                EACH(TextSpan, test, conditional->tests)
                    add_names(self->tested, tokens_of_piece(conditional->header, test));
        }
    }
}

Conditionals find_conditionals(const Model *model) {
    Survey self = {model, .conditionals = pool_array(), .in_declarations = pool_names(),
                   .tested = pool_names()};
    EACH(Header, header, model->headers)
        if (header->wanted && header->in_c_view && header->pieces && of_described_library(header))
            survey_header(&self, header);
    find_dependence(&self);
    return (Conditionals){self.conditionals, self.in_declarations, self.tested};
}
