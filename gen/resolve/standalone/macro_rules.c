#include "resolve/standalone/macro_rules.h"

static const char keywords[] =
    "void char short int long float double signed unsigned _Bool bool struct union enum const volatile "
    "do while if else for switch case default break continue return goto true false nullptr";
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

static const char *objection_to_use(const Model *model, GPtrArray *tokens, long index) {
    const Decl *decl = declaration_at(model, tokens, index);
    if (is_one_of(token_at(tokens, index), decoration_words))
        return "it is compiler decoration";
    if (decl && !is_platform(decl) &&
        (decl->kind == DECL_FUNCTION ? !decl->chosen : decl->kind == DECL_VARIABLE && !decl->body))
        return pool_printf("it uses %s, which is not bound", decl->name);
    return NULL;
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
    if (is_one_of(name, keywords) || is_one_of(name, decoration_words))
        return "its name is a keyword";
    return NULL;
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

Verdict judge_macro(const Model *model, const Macro *macro, GPtrArray *ignored) {
    Verdict verdict = {objection_to_name(macro, ignored), NULL, pool_array(), false};
    if (verdict.objection)
        return verdict;
    GPtrArray *tokens =
        macros_expand(model->macros_by_name, body_for_checking(macro), macro, verdict.used);
    verdict.expansion = tokens;
    if (!tokens) {
        verdict.objection = "its expansion is malformed, or has no end";
    } else if (is_only_qualifiers(tokens)) {
        GPtrArray *kept =
            macro->header->library ? macro->header->library->about->keep_macros : pool_array();
        verdict.objection = any_glob_matches(kept, macro->name) ? NULL : "it has no value";
    } else {
        for (guint i = 0; i < tokens->len && !verdict.objection; i++)
            verdict.objection = objection_to_use(model, tokens, i);
        if (!verdict.objection)
            verdict.objection = objection_to_helpers(&verdict, ignored);
    }
    return verdict;
}
