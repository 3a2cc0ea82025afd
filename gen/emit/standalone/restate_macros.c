#include "emit/standalone/restate_macros.h"

#include "emit/standalone/macro_rules.h"

/* A macro that rests on one that is left out is written expanded. */
static const char *definition_of(Macro *macro, const Verdict *verdict, GHashTable *kept) {
    bool whole = true;
    EACH(Macro, used, verdict->used)
        whole &= g_hash_table_contains(kept, used);
    if (whole || verdict->needs_helpers)
        return macro_definition(macro);
    const char *parameters =
        macro->function_like ? pool_printf("(%s)", array_join(macro->parameters, ", ")) : "";
    GPtrArray *body = pool_array();
    EACH(Token, token, verdict->expansion)
        g_ptr_array_add(
            body, token->kind == TOKEN_NAME
                      ? token_new(TOKEN_NAME, replace_all(token->text, "$", ""), token->spaced)
                      : token);
    return pool_printf("%s%s %s", macro->name, parameters, tokens_text(body));
}

static void report_idle_globs(const Emission *emission) {
    EACH(const char, glob, emission->ignored_macros) {
        bool matches = false;
        EACH(Macro, macro, emission->model->macros)
            matches |= g_pattern_match_simple(glob, macro->name);
        if (!matches)
            notice("--ignore-macro '%s' matches no macro", glob);
    }
}

/* Returns the verdict on each macro that is kept, and adds to `helpers` those they call. */
static GHashTable *judge_all(const Emission *emission, GHashTable *helpers) {
    const Model *model = emission->model;
    GHashTable *kept = pool_pointers();
    unsigned foreign = 0;
    EACH(Macro, macro, model->macros) {
        const Rename *rename = g_hash_table_lookup(model->renames_by_name, macro->name);
        foreign += !macro->header->wanted;
        if (!macro->header->wanted || (rename && rename->target))
            continue;
        Verdict *verdict = POOL_NEW(Verdict);
        *verdict = judge_macro(model, macro, emission->ignored_macros);
        if (verdict->objection) {
            if (emission->verbose)
                notice("macro %s is left out: %s", macro->name, verdict->objection);
            continue;
        }
        g_hash_table_insert(kept, macro, verdict);
        if (verdict->needs_helpers)
            EACH(Macro, used, verdict->used)
                g_hash_table_add(helpers, used);
    }
    if (emission->verbose)
        notice("%u macros are left out: they come from system headers or other libraries", foreign);
    return kept;
}

char *restate_macros(const Emission *emission, Restater *restater) {
    report_idle_globs(emission);
    GHashTable *helpers = pool_pointers(), *kept = judge_all(emission, helpers);
    GString *out = pool_string();
    EACH(Macro, macro, emission->model->macros) {
        const Verdict *verdict = g_hash_table_lookup(kept, macro);
        if (!verdict && !g_hash_table_contains(helpers, macro))
            continue;
        if (verdict)
            restate_names(restater, verdict->expansion);
        bool conditional = !verdict || macro_is_conditional(macro, NULL);
        if (conditional)
            append(out, "#ifndef ", macro->name, "\n", NULL);
        append(out, "#define ",
               verdict ? definition_of(macro, verdict, kept) : macro_definition(macro),
               conditional ? "\n#endif\n" : "\n", NULL);
    }
    return out->str;
}
