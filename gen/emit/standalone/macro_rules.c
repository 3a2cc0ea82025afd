#include "emit/standalone/macro_rules.h"

static const char type_words[] = "void char short int long float double signed unsigned _Bool bool "
                                 "struct union enum const volatile";
static const char statement_words[] =
    "do while if else for switch case default break continue return goto";
static const char builtin_words[] =
    "sizeof _Alignof __alignof__ __FILE__ __LINE__ __func__ "
    "__VA_ARGS__ __builtin_offsetof __builtin_expect _Generic __typeof__ typeof __extension__";
static const char decoration_words[] =
    "__attribute__ __attribute __declspec _Pragma __pragma  __asm__ __asm asm extern "
    "static inline __inline __inline__ __forceinline restrict __restrict __restrict__ register "
    "typedef __cdecl __stdcall __thread _Thread_local _Noreturn _Alignas";

Decl *declaration_at(const Model *model, GPtrArray *tokens, long index) {
    const char *before = token_at(tokens, index - 1);
    if (((Token *)tokens->pdata[index])->kind != TOKEN_NAME || is_one_of(before, ". ->"))
        return NULL;
    return g_hash_table_lookup(is_one_of(before, "struct union enum") ? model->tags : model->names,
                               token_at(tokens, index));
}

static bool is_type_at(const Model *model, GPtrArray *tokens, long index) {
    while (index > 0 && same(token_at(tokens, index), "*"))
        index--;
    if (index < 0)
        return false;
    const Decl *decl = declaration_at(model, tokens, index);
    if (same(token_at(tokens, index), ")") &&
        is_one_of(token_at(tokens, index - 3), "__typeof__ typeof"))
        return true;
    return is_one_of(token_at(tokens, index), type_words) ||
           is_one_of(token_at(tokens, index - 1), "struct union enum") ||
           (decl && decl->kind == DECL_TYPEDEF);
}

/* A parameter is replaced by $ for the check, so a name that holds one is the caller's to form. */
static bool is_callers(GPtrArray *tokens, long index) {
    return strchr(token_at(tokens, index), '$') || same(token_at(tokens, index - 1), "##") ||
           same(token_at(tokens, index + 1), "##");
}

/* As `red` in "#define COLOURS(X) X(red) X(green)". */
static bool is_list_item(GPtrArray *tokens, long index) {
    while (index > 0 && !is_one_of(token_at(tokens, index), "( )"))
        index--;
    return same(token_at(tokens, index), "(") && strchr(token_at(tokens, index - 1), '$');
}

static const char *name_objection(const Model *model, const Macro *macro, GPtrArray *tokens,
                                  long index, GPtrArray *locals) {
    const char *name = token_at(tokens, index), *before = token_at(tokens, index - 1);
    const Decl *decl = declaration_at(model, tokens, index);
    const Macro *other = macro_find(model->macros_by_name, name);
    if (is_one_of(name, decoration_words))
        return "it is compiler decoration";
    if (is_callers(tokens, index) || is_one_of(name, type_words) ||
        is_one_of(name, builtin_words) || same(name, "default") ||
        is_one_of(before, ". -> struct union") || array_has(locals, name) ||
        (other && other->header->platform) ||
        (macro->function_like && is_one_of(name, statement_words)))
        return NULL;
    if (decl && !is_platform(decl) &&
        (decl->kind == DECL_FUNCTION ? !decl->chosen : decl->kind == DECL_VARIABLE && !decl->body))
        return pool_printf("it uses %s, which is not bound", name);
    if (decl)
        return NULL;
    bool is_field = same(before, ",") && same(token_at(tokens, index + 1), ")") &&
                    strstr(tokens_text(tokens), "offsetof");
    bool is_local =
        macro->function_like &&
        (is_type_at(model, tokens, index - 1) ||
         (same(before, ",") && same(token_at(tokens, index + 1), "=") && locals->len > 0));
    if (!is_field && !is_local && !is_list_item(tokens, index) &&
        !(index == 0 && g_hash_table_contains(model->field_names, name)))
        return pool_printf("it uses %s, which is not declared", name);
    g_ptr_array_add(locals, (char *)name);
    return NULL;
}

static bool is_well_formed(const Token *token) {
    static GRegex *number;
    size_t length = strlen(token->text);
    if (token->kind == TOKEN_STRING)
        return length > 1 && strpbrk(token->text, "\"'") < token->text + length - 1 &&
               *strpbrk(token->text, "\"'") == token->text[length - 1];
    if (token->kind != TOKEN_NUMBER)
        return !strchr("@`\\", *token->text);
    if (!number)
        number = g_regex_new("^((0x[0-9a-f]+|0b[01]+|0[0-7]*|[1-9]\\d*)(u?l{0,2}|l{1,2}u)|"
                             "((\\d+\\.\\d*|\\.\\d+)(e[-+]?\\d+)?|\\d+e[-+]?\\d+|"
                             "0x[0-9a-f]*\\.?[0-9a-f]*p[-+]?\\d+)[fl]?)$",
                             G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    return g_regex_match(number, token->text, 0, NULL);
}

/* A number, or a name that stands for a value. */
static bool is_value_at(const Model *model, GPtrArray *tokens, long index) {
    if (index < 0 || index >= (long)tokens->len)
        return false;
    const Decl *decl = declaration_at(model, tokens, index);
    return ((Token *)tokens->pdata[index])->kind == TOKEN_NUMBER ||
           (decl && decl->kind == DECL_ENUM && !is_type_at(model, tokens, index));
}

/* Not a parser: it catches the fragments that headers keep in macros. */
static bool is_whole(const Model *model, const Macro *macro, GPtrArray *tokens) {
    static const char binary[] = "/ % << >> < > <= >= == != | ^ && || ? : = , . -> ##";
    GString *open = pool_string();
    int questions = 0;
    EACH(Token, token, tokens) {
        long i = token_index;
        char first = token->kind == TOKEN_PUNCTUATION ? *token->text : ' ';
        if (strchr("([{", first))
            g_string_append_c(open, first == '(' ? ')' : (char)(first + 2));
        else if (strchr(")]}", first) && (open->len == 0 || open->str[open->len - 1] != first))
            return false;
        else if (strchr(")]}", first))
            g_string_truncate(open, open->len - 1);
        questions += (first == '?') - (first == ':');
        bool wants_operand =
            (is_one_of(token->text, binary) && first != ',') || is_one_of(token->text, "+ - ~ ! &");
        if ((!is_callers(tokens, i) && !is_well_formed(token)) ||
            (!macro->function_like && (first == ';' || first == '#' || questions < 0)) ||
            (is_value_at(model, tokens, i) && is_value_at(model, tokens, i + 1)) ||
            (wants_operand && is_one_of(token_at(tokens, i + 1), ") ]")))
            return false;
    }
    long last = (long)tokens->len - 1;
    return open->len == 0 && !is_one_of(token_at(tokens, 0), binary) &&
           !is_one_of(token_at(tokens, last), binary) &&
           !is_one_of(token_at(tokens, last), "+ - ~ ! & sizeof struct union enum") &&
           (!same(token_at(tokens, last), "*") || is_type_at(model, tokens, last));
}

static bool is_only_qualifiers(GPtrArray *tokens) {
    EACH(Token, token, tokens)
        if (!is_one_of(token->text, "const volatile __extension__"))
            return false;
    return true;
}

static const char *objection_to_name(const Macro *macro, GPtrArray *ignored) {
    const char *name = macro->name;
    if (any_glob_matches(ignored, name))
        return "--ignore-macro names it";
    if (macro->undefined)
        return "the headers undefine or redefine it";
    if (macro == macro->header->first_macro && include_guard(macro->header))
        return "it is an include guard";
    if (macro->platform_name)
        return "the C library defines that name";
    if (name[0] == '_' && (name[1] == '_' || g_ascii_isupper(name[1])))
        return "its name is reserved for the compiler";
    if (is_one_of(name, type_words) || is_one_of(name, statement_words) ||
        is_one_of(name, decoration_words) || is_one_of(name, "true false nullptr"))
        return "its name is a keyword";
    return NULL;
}

static GPtrArray *body_for_checking(const Macro *macro) {
    GPtrArray *tokens = pool_array();
    EACH(Token, token, macro->body)
        g_ptr_array_add(tokens,
                        macro->parameters && array_has(macro->parameters, token->text)
                            ? token_new(TOKEN_NAME, pool_printf("$%s$", token->text), token->spaced)
                            : token);
    return tokens;
}

static const char *objection_to_helpers(Verdict *verdict, GPtrArray *ignored) {
    EACH(Token, token, verdict->expansion) {
        const char *mark = strchr(token->text, '$');
        verdict->needs_helpers |=
            mark && (mark > token->text || strchr(mark + 1, '$') != mark + strlen(mark) - 1);
    }
    if (verdict->needs_helpers)
        EACH(Macro, used, verdict->used)
            if (any_glob_matches(ignored, used->name))
                return pool_printf("it needs %s, which --ignore-macro names", used->name);
    return NULL;
}

Verdict judge_macro(const Model *model, Macro *macro, GPtrArray *ignored) {
    Verdict verdict = {objection_to_name(macro, ignored), NULL, pool_array(), false};
    if (verdict.objection)
        return verdict;
    macro_parse(macro);
    macro->expanding = true;
    GPtrArray *tokens =
        macros_expand(model->macros_by_name, body_for_checking(macro), verdict.used);
    macro->expanding = false;
    verdict.expansion = tokens;
    if (!tokens) {
        verdict.objection = "its expansion is malformed, or has no end";
    } else if (is_only_qualifiers(tokens)) {
        GPtrArray *kept =
            macro->header->library ? macro->header->library->about->keep_macros : pool_array();
        verdict.objection = any_glob_matches(kept, macro->name) ? NULL : "it has no value";
    } else if (!macro->function_like && same(tokens_text(tokens), macro->name)) {
        verdict.objection = "it only repeats a declared name";
    } else {
        GPtrArray *locals = pool_array();
        EACH(Token, token, tokens)
            if (!verdict.objection && token->kind == TOKEN_NAME)
                verdict.objection = name_objection(model, macro, tokens, token_index, locals);
        if (!verdict.objection && !is_whole(model, macro, tokens))
            verdict.objection = "it is no whole expression, type or initialiser";
        if (!verdict.objection)
            verdict.objection = objection_to_helpers(&verdict, ignored);
    }
    return verdict;
}
