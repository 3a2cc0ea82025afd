/* A header's #if may ask for a macro of its includer: one from -D, from an earlier header such as
 * <complex.h>, or the language's version. The standalone header holds only the answer that was
 * given when it was generated. So it asks again each #if that affects a declaration, and stops
 * where the answer differs. */
#include "resolve/standalone/conditionals.h"
#include "resolve/standalone/planner.h"

static const char operators[] = "defined true false and or not";

/* A number that the includer may choose, as under #ifndef. It can be compared by value. */
static bool is_default_number(const Macro *macro) {
    return macro && (macro->conditional || !macro->since.header) && !macro->guards_to &&
           !macro->function_like &&
           g_regex_match_simple("^\\(?-?(0x[0-9a-f]+|[0-9]+)[ul]*\\)?$",
                                tokens_text(macro_body(macro)), G_REGEX_CASELESS, 0);
}

static bool is_of_language(const char *name) {
    return is_one_of(name, "__STDC_VERSION__ __cplusplus");
}

/* The compiler's other macros are the targets' concern. */
static bool is_includers(const char *name) {
    return is_of_language(name) ||
           (*name != '_' && !is_one_of(name, "linux unix WIN32 WIN64 WINNT"));
}

/* The standalone header follows these itself. */
static bool is_switch(const Model *model, const char *name) {
    EACH(Library, library, model->libraries)
        if (same(library->about->variant_macro, name) ||
            same(library->about->undeprecate_macro, name))
            return true;
    return false;
}

/* A target's prelude comes before all else, and its own macros stand for the compiler's. */
static bool is_settled_at(const Model *model, const char *name, Place place) {
    const Macro *macro = g_hash_table_lookup(model->macros_by_name, name);
    const Header *root = macro ? macro->header : NULL;
    while (root && root->parent)
        root = root->parent;
    return root && root->platform ? root != macro->header
                                  : macro_at(model->macros_by_name, name, place) != NULL;
}

/* The test's expression, with all that the headers had settled by then filled in. */
static GPtrArray *expression_of(const Model *model, Place place, GPtrArray *line) {
    GString *text = pool_string();
    for (long i = 1; i < (long)line->len; i++) {
        const char *word = token_at(line, i);
        if (!is_one_of(word, "defined ifdef ifndef")) {
            append(text, ((Token *)line->pdata[i])->spaced ? " " : "", i > 1 ? word : "", NULL);
            continue;
        }
        bool enclosed = same(token_at(line, i + 1), "(");
        const char *name = token_at(line, i + 1 + enclosed);
        const Macro *later = g_hash_table_lookup(model->macros_by_name, name);
        append(text, same(word, "ifndef") ? " !" : " ",
               is_settled_at(model, name, place) ? "1"
               : later && (later->guards_to || is_default_number(later))
                   ? "0"
                   : pool_printf("defined(%s)", name),
               NULL);
        i += enclosed ? 3 : 1;
    }
    return macros_expand((Scope){model->macros_by_name, .place = place},
                         tokenize_string(text->str));
}

static void require(GPtrArray *requirements, Requirement requirement) {
    EACH(Requirement, known, requirements)
        if (same(known->violation, requirement.violation))
            return;
    g_ptr_array_add(requirements, memcpy(POOL_NEW(Requirement), &requirement, sizeof requirement));
}

/* The value that a reading gives to a macro of the includer's, or NULL. */
static const char *value_as_read(const char *name, bool as_cxx) {
    return !same(name, as_cxx ? "__cplusplus" : "__STDC_VERSION__") ? NULL
           : as_cxx                                                 ? "201703L"
                                                                    : "201112L";
}

/* With `as_read`, the includer's macros are as they were in the reading. */
static const char *spell(GPtrArray *tokens, bool as_read, bool as_cxx) {
    GString *out = pool_string();
    for (long i = 0; i < (long)tokens->len; i++) {
        const Token *token = tokens->pdata[i];
        bool asks = same(token->text, "defined") && same(token_at(tokens, i + 1), "(");
        const char *name = asks ? token_at(tokens, i + 2) : token->text,
                   *value = value_as_read(name, as_cxx);
        g_string_append(out, i > 0 && token->spaced ? " " : "");
        if (token->kind != TOKEN_NAME || is_one_of(name, operators))
            g_string_append(out, name);
        else if (as_read && is_includers(name))
            g_string_append(out, !value ? "0" : asks ? "1" : value);
        else if (asks)
            append(out, "defined(", name, ")", NULL);
        else /* quiet under -Wundef */
            append(out, "(defined(", name, ") ? ", name, " + 0 : 0)", NULL);
        i += asks ? 3 : 0;
    }
    return out->str;
}

/* A test that needs a value of the C library cannot be asked before that is included. One that has
 * macros of the compiler is asked both ways, so that those alone never stop it. */
static void ask_again(const Model *model, bool as_cxx, const Header *header, const TextSpan *test,
                      GPtrArray *requirements) {
    Place place = {header, test->start};
    GPtrArray *tokens = expression_of(model, place, tokens_of_piece(header, test)),
              *names = pool_array();
    bool of_language = false, of_compiler = false;
    for (long i = 0; tokens && i < (long)tokens->len; i++) {
        const char *name = token_at(tokens, i);
        if (((Token *)tokens->pdata[i])->kind != TOKEN_NAME || is_one_of(name, operators))
            continue;
        if (is_switch(model, name) || same(token_at(tokens, i + 1), "(") ||
            is_settled_at(model, name, place))
            return;
        if (same(name, "__cplusplus") && same(token_at(tokens, i - 2), "defined"))
            continue; /* each language has its own reading */
        if (is_includers(name))
            array_add_once(names, name);
        of_language |= is_of_language(name);
        of_compiler |= !is_includers(name);
    }
    if (!tokens || names->len == 0)
        return;
    const char *now = spell(tokens, false, as_cxx);
    const char *violation =
        of_compiler  ? pool_printf("(!(%s)) != (!(%s))", now, spell(tokens, true, as_cxx))
        : held(test) ? pool_printf("!(%s)", now)
                     : now;
    require(requirements, (Requirement){violation, array_join(names, ", "), of_language});
}

GPtrArray *find_requirements(const Model *model, bool as_cxx) {
    Conditionals found = find_conditionals(model);
    GPtrArray *requirements = pool_array();
    EACH(Conditional, conditional, found.all)
        if (conditional->affects_declarations)
            EACH(TextSpan, test, conditional->tests)
                ask_again(model, as_cxx, conditional->header, test, requirements);
    EACH(Macro, macro, model->macros) {
        const char *name = macro->name;
        if ((g_hash_table_contains(found.in_declarations, name) ||
             g_hash_table_contains(found.tested, name)) &&
            is_includers(name) && is_free_to_define(macro) && is_default_number(macro))
            require(requirements, (Requirement){pool_printf("defined(%s) && (%s + 0) != %s", name,
                                                            name, tokens_text(macro_body(macro))),
                                                name, false});
    }
    return requirements;
}
