/* Prepares the libraries' data symbols. No stub can stand in for a variable, so cuda_dyn.h turns
 * each one's name into a macro that asks the loader for its address. That macro comes too late for
 * the headers' own inline functions, so cuda_dyn.h has a copy of each that leads to such data. */
#include "model/macros.h"
#include "resolve/steps.h"

static bool names_type(const Model *model, GPtrArray *tokens, long at) {
    const Decl *decl = g_hash_table_lookup(model->names, token_at(tokens, at));
    return (decl && decl->kind == DECL_TYPEDEF) ||
           is_one_of(token_at(tokens, at - 1), "struct union enum") ||
           is_one_of(token_at(tokens, at), "void _Bool char short int long unsigned float double");
}

/* The parameters and local variables of the inline functions. */
static GHashTable *local_names(const Model *model) {
    GHashTable *names = pool_names();
    EACH(Decl, decl, model->decls) {
        if (decl->kind != DECL_FUNCTION || !decl->body)
            continue;
        EACH(Member, parameter, decl->type->parameters)
            g_hash_table_add(names, (char *)parameter->name);
        GPtrArray *tokens = tokenize_string(decl->body);
        EACH(Token, token, tokens) {
            long before = (long)token_index - 1;
            while (is_one_of(token_at(tokens, before), "* const volatile restrict"))
                before--;
            if (token->kind == TOKEN_NAME && names_type(model, tokens, before))
                g_hash_table_add(names, (char *)token->text);
        }
    }
    return names;
}

/* Whether the name means something else too, which a macro would spoil. */
static bool has_other_meaning(const Model *model, GHashTable *locals, const char *name) {
    const Macro *macro = macro_find(model->macros_by_name, name);
    return g_hash_table_contains(model->field_names, name) ||
           g_hash_table_contains(model->tags, name) || g_hash_table_contains(locals, name) ||
           (macro && (macro->function_like || !same(tokens_text(macro_body(macro)), name)));
}

static const Decl *data_read_by(const Model *model, const Decl *decl) {
    GPtrArray *tokens = tokenize_string(decl->body);
    EACH(Token, token, tokens) {
        const Decl *used = g_hash_table_lookup(model->names, token->text);
        if (used && used != decl && (used->data_symbol || used->reads_data))
            return used;
    }
    return NULL;
}

static bool can_be_copied(const Model *model, const Decl *decl) {
    return decl->kind == DECL_FUNCTION && !macro_find(model->macros_by_name, decl->name);
}

/* libclang's text has the C library's macros expanded for this machine, and respells literals. The
 * header's own text is better, once the library's macros are expanded as they were at its place. */
static void respell(const Model *model, Decl *function) {
    if (!function->written || strchr(function->written, '#'))
        return;
    GPtrArray *tokens = tokenize_string(function->written);
    if (function->written_at.header)
        tokens =
            macros_expand((Scope){model->macros_by_name, .place = function->written_at}, tokens);
    if (tokens)
        function->body = tokens_text(tokens);
}

/* Returns whether it found another. */
static bool mark_readers(const Model *model) {
    bool found = false;
    EACH(Decl, decl, model->decls)
        if (decl->body && !decl->reads_data && can_be_copied(model, decl) &&
            data_read_by(model, decl))
            found = decl->reads_data = true;
    return found;
}

void resolve_data(Model *model) {
    GHashTable *locals = NULL;
    EACH(Decl, decl, model->decls) {
        if (decl->data_symbol && !locals)
            locals = local_names(model);
        if (decl->data_symbol && has_other_meaning(model, locals, decl->name))
            model_leave_unbound(model, decl,
                                "it is data, and its name has another meaning too; get its address "
                                "from the loader's symbol function");
    }
    if (!locals)
        return;
    while (mark_readers(model))
        continue;
    EACH(Decl, decl, model->decls) {
        if (decl->reads_data)
            respell(model, decl);
        const Decl *data = decl->body && !decl->reads_data ? data_read_by(model, decl) : NULL;
        if (data)
            model_leave_unbound(
                model, decl,
                pool_printf("it refers to %s, which is found only at run time, so a "
                            "program that uses it will not link",
                            data->name));
    }
}
