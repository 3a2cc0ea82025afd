#include "resolve/standalone/macro_rules.h"

static const char keywords[] =
    "void char short int long float double signed unsigned _Bool bool struct union enum const volatile "
    "do while if else for switch case default break continue return goto true false nullptr sizeof __signed__ __const __volatile__ __typeof__ __alignof__";
static const char decoration_words[] =
    "__attribute__ __attribute __declspec _Pragma __pragma __extension__ __fastcall __asm__ __asm asm extern "
    "static inline __inline __inline__ __forceinline restrict __restrict __restrict__ register "
    "typedef __cdecl __stdcall __thread _Thread_local _Noreturn _Alignas";

Decl *declaration_at(const Model *model, GPtrArray *tokens, long index) {
    const char *before = token_at(tokens, index - 1);
    if (((Token *)tokens->pdata[index])->kind != TOKEN_NAME || is_one_of(before, ". ->"))
        return NULL;
    return g_hash_table_lookup(is_one_of(before, "struct union enum") ? model->tags : model->names,
                               token_at(tokens, index));
}

bool is_always_included(const char *name) {
    static GRegex *names;
    if (!names)
        names = g_regex_new("^(__u?int(8|16|32|64)_t|u?int((_least|_fast)?(8|16|32|64)|ptr|max)_t|"
                            "U?INT((_LEAST|_FAST)?(8|16|32|64)|PTR|MAX)_(MAX|MIN|C))$",
                            G_REGEX_RAW, 0, NULL);
    if (g_ascii_strncasecmp(name + strspn(name, "_uU"), "int", 3) == 0)
        return g_regex_match(names, name, 0, NULL);
    return is_one_of(
        name,
        "NULL offsetof size_t ptrdiff_t wchar_t max_align_t SIZE_MAX PTRDIFF_MIN PTRDIFF_MAX WCHAR_MIN WCHAR_MAX");
}

static bool is_keyword(const char *name) {
    return is_one_of(name, keywords) || is_one_of(name, decoration_words);
}

static bool is_c_librarys(const Macro *macro) {
    return macro->platform_name || is_always_included(macro->name);
}

bool is_free_to_define(const Macro *macro) {
    return !is_keyword(macro->name) && !is_c_librarys(macro);
}

bool only_decorates(GPtrArray *tokens) {
    int depth = 0;
    EACH(Token, token, tokens) {
        if (depth == 0 && !(token_index > 0 && is_one_of(token->text, "( \"C\"")) &&
            !is_one_of(token->text, decoration_words) && !is_one_of(token->text, "const volatile"))
            return false;
        depth += same(token->text, "(") - same(token->text, ")");
    }
    return !strstr(tokens_text(tokens), "asm");
}

static const char *objection_to_name(GPtrArray *ignored, const Macro *macro) {
    if (any_glob_matches(ignored, macro->name))
        return "--ignore-macro names it";
    if (macro->undefined)
        return "the headers undefine or redefine it";
    if (macro->guards_to)
        return "it is a guard, and is set with the others";
    if (is_c_librarys(macro))
        return "the C library defines that name";
    return is_keyword(macro->name) ? "its name is a keyword" : NULL;
}

/* Each parameter becomes $name$, which no declaration has and which shows where it is pasted. */
static GPtrArray *body_for_checking(const Macro *macro) {
    GPtrArray *tokens = pool_array(), *body = macro_body(macro),
              *parameters = macro_parameters(macro);
    EACH(Token, token, body)
        g_ptr_array_add(tokens,
                        array_has(parameters, token->text)
                            ? token_new(TOKEN_NAME, pool_printf("$%s$", token->text), token->spaced)
                            : token);
    return tokens;
}

/* Quoting and pasting must wait for the real arguments. */
static bool quotes_or_pastes_parameter(GPtrArray *expansion) {
    EACH(Token, token, expansion) {
        const char *mark = strchr(token->text, '$');
        if (mark && (mark > token->text || strchr(mark + 1, '$') != mark + strlen(mark) - 1))
            return true;
    }
    return false;
}

static const char *expanded_definition(const Macro *macro, GPtrArray *expansion) {
    const char *definition = macro_definition(macro);
    size_t head = macro->function_like ? strcspn(definition, ")") + 1 : strlen(macro->name);
    GPtrArray *body = pool_array();
    EACH(Token, token, expansion)
        g_ptr_array_add(
            body, token->kind == TOKEN_NAME
                      ? token_new(TOKEN_NAME, replace_all(token->text, "$", ""), token->spaced)
                      : token);
    return pool_printf("%.*s %s", (int)head, definition, tokens_text(body));
}

/* A macro that rests on an ignored one is written expanded. So is, where that can be done, one that
 * rests on another library's, whose header may yet be included. */
static void settle_definition(Verdict *verdict, const Model *model, GPtrArray *ignored,
                              const Macro *macro) {
    const char *lacking = NULL;
    bool foreign = false;
    EACH(Macro, helper, verdict->helpers) {
        lacking = any_glob_matches(ignored, helper->name) ? helper->name : lacking;
        foreign |= !helper->header->wanted;
    }
    Scope scope = {model->macros_by_name, .within = macro};
    GPtrArray *whole = lacking || foreign ? macros_expand(scope, body_for_checking(macro)) : NULL;
    if (whole && !quotes_or_pastes_parameter(whole)) {
        verdict->definition = expanded_definition(macro, whole);
        verdict->expansion = whole;
        verdict->helpers = pool_array();
    } else if (lacking) {
        verdict->objection = pool_printf("it needs %s, which --ignore-macro names", lacking);
        verdict->surprising = true;
    } else {
        verdict->definition = macro_definition(macro);
    }
}

Define *define_new(const Macro *macro, bool conditional) {
    Define *define = POOL_NEW(Define);
    *define =
        (Define){macro->name, macro_definition(macro), macro->header, .conditional = conditional};
    return define;
}

Verdict judge_macro(const Model *model, GPtrArray *ignored, const Macro *macro) {
    Verdict verdict = {.objection = objection_to_name(ignored, macro)};
    if (verdict.objection) {
        verdict.surprising =
            !macro->undefined && !is_free_to_define(macro) && !is_always_included(macro->name);
        return verdict;
    }
    GPtrArray *body = body_for_checking(macro);
    verdict.helpers = pool_array();
    /* A value is judged in its own turn. Headers count up in chains of hundreds, as (PREVIOUS + 1).
     */
    verdict.expansion = macros_expand((Scope){model->macros_by_name, .within = macro,
                                              .used = verdict.helpers, .spares_values = true},
                                      body);
    verdict.expansion = verdict.expansion ? verdict.expansion : body;
    settle_definition(&verdict, model, ignored, macro);
    return verdict;
}
