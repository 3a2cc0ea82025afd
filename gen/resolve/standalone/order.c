/* Puts declarations in an order that compiles: restating one first restates what it depends on.
 * A struct behind a pointer is only declared, and is defined later, which breaks every cycle. */
#include "base/template.h"
#include "model/syntax.h"
#include "resolve/standalone/planner.h"

enum { DEEPEST = 4000 };

/* As the bool that a header defines for C alone. */
static bool is_part_of_cxx(const Decl *decl) {
    static const char words[] = "bool true false char8_t char16_t char32_t nullptr";
    if (decl->kind == DECL_ENUM && decl->members)
        EACH(Member, enumerator, decl->members)
            if (is_one_of(enumerator->name, words))
                return true;
    return decl->kind == DECL_TYPEDEF && is_one_of(decl->name, words);
}

static void add(Planner *self, Statement statement) {
    const Decl *decl = statement.defining ? statement.defining : statement.decl;
    bool only_in_c = is_part_of_cxx(decl) || is_part_of_cxx(statement.decl);
    statement.unless = only_in_c ? "__cplusplus" : guard_around(self, decl->header, decl->offset);
    g_ptr_array_add(statement.body ? self->contents->definitions : self->contents->declarations,
                    memcpy(POOL_NEW(Statement), &statement, sizeof statement));
}

/* Several of the C library's headers define the common names; this picks the one that must. */
static void include_for(Planner *self, const char *name, const Header *header) {
    if (is_one_of(name ? name : "", "va_list va_start va_arg va_end va_copy"))
        array_add_once(self->contents->includes, "stdarg.h");
    else if (header && !(name && is_always_included(name)))
        array_add_once(self->contents->includes, header->platform);
}

/* A function that only C++ sees is the host's, and so are its types. */
static Decl *targets_own(const Planner *self, Decl *decl) {
    Decl *own =
        self->model == self->host || !decl->name
            ? NULL
            : g_hash_table_lookup(
                  decl->kind == DECL_TYPEDEF ? self->model->names : self->model->tags, decl->name);
    return own && own->kind == decl->kind ? own : decl;
}

static void require_type(Planner *self, const Type *type, bool complete);

static void require_members(Planner *self, const Decl *tag) {
    bool was_packed = self->in_packed;
    self->in_packed = tag->pack != 0;
    if (is_record(tag))
        EACH(Member, field, tag->members) {
            require_type(self, field->type, true);
            if (field->alignment)
                restate_names(self, tokenize_string(field->alignment));
        }
    self->in_packed = was_packed;
    if (tag->alignment)
        restate_names(self, tokenize_string(tag->alignment));
}

static void declare_record(Planner *self, Decl *record) {
    if (!g_hash_table_add(self->declared, record))
        return;
    add(self, (Statement){record, .forward = true});
    if (record->members && record->header->library)
        g_ptr_array_add(self->pending, record);
}

/* An anonymous type is written out where it is used, which works only once, and only where its
 * packing is the surrounding one. Any other gets a tag. */
static void settle_anonymous(Planner *self, Decl *tag) {
    if (!syntax_is_inline(tag) || tag->is_anonymous_member)
        return;
    if (tag->uses > 1 || tag->pack || (self->in_packed && is_record(tag)))
        tag->name = pool_printf(prefixed("cuda_dyn_anonymous_%u"), ++self->anonymous_count);
}

static void require_type(Planner *self, const Type *type, bool complete) {
    for (; type->kind != TYPE_NAMED; type = type->inner) {
        if (type->kind == TYPE_FUNCTION)
            EACH(Member, parameter, type->parameters)
                require_type(self, parameter->type, false);
        if (!type->inner)
            return;
        complete = type->kind == TYPE_ARRAY;
    }
    Decl *decl = targets_own(self, type->decl);
    if (is_platform(decl)) {
        if (g_hash_table_add(self->defined, decl))
            include_for(self, decl->name, decl->header);
        return;
    }
    settle_anonymous(self, decl);
    if (decl->kind == DECL_TYPEDEF) {
        restate(self, decl);
        Decl *tag = complete ? type_tag(decl->type) : NULL;
        if (tag && tag->name && !is_platform(tag))
            restate(self, tag);
    } else if (syntax_is_inline(decl) || type->defines) {
        g_hash_table_add(self->defined, decl);
        require_members(self, decl);
    } else if (!decl->name) {
        restate(self, targets_own(self, decl->alias));
    } else if (complete || decl->outer || !is_record(decl)) {
        restate(self, decl);
    } else {
        declare_record(self, decl);
    }
}

/* Local variables have names like y1 and gamma, which need no <math.h>. */
static bool is_meant(const Decl *decl, bool called) {
    if (decl->kind != DECL_FUNCTION && decl->kind != DECL_VARIABLE)
        return true;
    if (is_platform(decl))
        return called || !decl->header || !same(decl->header->platform, "math.h");
    return decl->kind == DECL_FUNCTION ? decl->chosen : decl->type != NULL;
}

void restate_names(Planner *self, GPtrArray *tokens) {
    EACH(Token, token, tokens) {
        if (token->kind != TOKEN_NAME)
            continue;
        Decl *decl = declaration_at(self->model, tokens, token_index);
        const Macro *macro = macro_find(self->model->macros_by_name, token->text);
        if (macro && macro->header->platform)
            include_for(self, macro->name, macro->header);
        else if (!decl || !is_meant(decl, same(token_at(tokens, token_index + 1), "(")))
            continue;
        else if (is_platform(decl))
            include_for(self, decl->name, decl->header);
        else if (decl->kind == DECL_FUNCTION || decl->kind == DECL_VARIABLE ||
                 syntax_is_inline(decl))
            restate(self, decl);
        else
            require_type(self, &(Type){TYPE_NAMED, .decl = decl}, true);
    }
}

void restate_signature(Planner *self, const Decl *function) {
    require_type(self, function->type->inner, true);
    EACH(Member, parameter, function->type->parameters) {
        require_type(self, parameter->type, true);
        if (parameter->default_value)
            restate_names(self, tokenize_string(parameter->default_value));
    }
}

static void restate_function_or_variable(Planner *self, Decl *decl) {
    Statement statement = {.decl = decl};
    if (decl->kind == DECL_FUNCTION)
        restate_signature(self, decl);
    else
        require_type(self, decl->type, decl->body != NULL);
    GPtrArray *texts = decl->body ? write_body(self, &statement) : pool_array();
    EACH(GPtrArray, tokens, texts)
        restate_names(self, tokens);
    g_hash_table_add(self->declared, decl);
    add(self, statement);
}

static void restate_typedef(Planner *self, Decl *decl) {
    Decl *target = decl->type->kind == TYPE_NAMED ? decl->type->decl : NULL;
    Decl *defining = target && target->alias == decl ? target : NULL;
    if (target && target->own_typedef == decl && target->members &&
        !g_hash_table_contains(self->declared, target))
        restate(self, target);
    if (defining) {
        g_hash_table_add(self->defined, defining);
        require_members(self, defining);
    } else {
        require_type(self, decl->type, false);
    }
    if (decl->alignment)
        restate_names(self, tokenize_string(decl->alignment));
    /* A struct that it leads to may have needed the typedef, and written it meanwhile. */
    if (g_hash_table_add(self->declared, decl))
        add(self, (Statement){decl, .defining = defining});
}

static void restate_tag(Planner *self, Decl *tag) {
    if (!tag->members) {
        declare_record(self, tag);
        return;
    }
    require_members(self, tag);
    g_hash_table_add(self->declared, tag);
    if (tag->cxx_members)
        restate_names(self, tokenize_string(tag->cxx_members));
    if (tag->own_typedef && g_hash_table_add(self->declared, tag->own_typedef))
        add(self, (Statement){tag->own_typedef, .defining = tag});
    else
        add(self, (Statement){.decl = tag});
}

void restate(Planner *self, Decl *decl) {
    if (decl->outer && g_hash_table_contains(self->defined, decl))
        return;
    while (decl->outer)
        decl = decl->outer;
    if (decl->alias)
        decl = decl->alias;
    if (decl->kind == DECL_TYPEDEF && is_always_included(decl->name))
        return;
    /* An inline function that is reached again from its own body needs a prototype. */
    if (decl->kind == DECL_FUNCTION && decl->body && g_hash_table_contains(self->defined, decl) &&
        g_hash_table_add(self->declared, decl))
        add(self, (Statement){decl, .forward = true});
    if (decl->kind == DECL_TYPEDEF ? g_hash_table_contains(self->declared, decl)
                                   : !g_hash_table_add(self->defined, decl))
        return;
    if (++self->depth > DEEPEST)
        fail("%s depends on a chain of more than %d declarations, the limit. Simplify the header.",
             decl->name ? decl->name : "a type", DEEPEST);
    if (decl->kind == DECL_TYPEDEF) {
        restate_typedef(self, decl);
    } else if (decl->kind != DECL_FUNCTION && decl->kind != DECL_VARIABLE) {
        restate_tag(self, decl);
    } else {
        restate_function_or_variable(self, decl);
    }
    self->depth--;
}
