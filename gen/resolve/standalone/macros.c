/* Adds to a Restatement the macros that pass macro_rules.c, and whatever they name. */
#include "resolve/standalone/macro_rules.h"
#include "resolve/standalone/planner.h"

/* A macro that rests on one that is left out is written expanded. */
static const char *definition_of(const Macro *macro, const Verdict *verdict, GHashTable *kept) {
    bool whole = true;
    EACH(Macro, used, verdict->used)
        whole &= g_hash_table_contains(kept, used);
    if (whole || verdict->needs_helpers)
        return macro_definition(macro);
    const char *parameters =
        macro->function_like ? pool_printf("(%s)", array_join(macro_parameters(macro), ", ")) : "";
    GPtrArray *body = pool_array();
    EACH(Token, token, verdict->expansion)
        g_ptr_array_add(
            body, token->kind == TOKEN_NAME
                      ? token_new(TOKEN_NAME, replace_all(token->text, "$", ""), token->spaced)
                      : token);
    return pool_printf("%s%s %s", macro->name, parameters, tokens_text(body));
}

static void report_idle_globs(const Model *model, GPtrArray *ignored) {
    EACH(const char, glob, ignored) {
        bool matches = false;
        EACH(Macro, macro, model->macros)
            matches |= g_pattern_match_simple(glob, macro->name);
        if (!matches)
            notice("--ignore-macro '%s' matches no macro", glob);
    }
}

/* Returns the verdict on each macro that is kept, and adds to `helpers` those they call. */
static GHashTable *judge_all(const Model *model, GPtrArray *ignored, bool verbose,
                             GHashTable *helpers) {
    GHashTable *kept = pool_pointers();
    unsigned foreign = 0;
    EACH(Macro, macro, model->macros) {
        const Rename *rename = g_hash_table_lookup(model->renames_by_name, macro->name);
        foreign += !macro->header->wanted;
        if (!macro->header->wanted || (rename && rename->target))
            continue;
        Verdict *verdict = POOL_NEW(Verdict);
        *verdict = judge_macro(model, macro, ignored);
        if (verdict->objection) {
            if (verbose)
                notice("macro %s is left out: %s", macro->name, verdict->objection);
            continue;
        }
        g_hash_table_insert(kept, macro, verdict);
        if (verdict->needs_helpers)
            EACH(Macro, used, verdict->used)
                g_hash_table_add(helpers, used);
    }
    if (verbose)
        notice("%u macros are left out: they come from system headers or other libraries", foreign);
    return kept;
}

void restate_macros(Planner *self, GPtrArray *ignored, bool verbose) {
    report_idle_globs(self->model, ignored);
    GHashTable *helpers = pool_pointers(),
               *kept = judge_all(self->model, ignored, verbose, helpers);
    EACH(Macro, macro, self->model->macros) {
        const Verdict *verdict = g_hash_table_lookup(kept, macro);
        if (!verdict && !g_hash_table_contains(helpers, macro))
            continue;
        if (verdict)
            restate_names(self, verdict->expansion);
        Define *define = POOL_NEW(Define);
        *define = (Define){macro->name,
                           verdict ? definition_of(macro, verdict, kept) : macro_definition(macro),
                           !verdict || macro_is_conditional(macro, NULL)};
        g_ptr_array_add(self->plan->defines, define);
    }
}
