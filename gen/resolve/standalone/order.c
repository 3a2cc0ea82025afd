/* Puts declarations in an order that compiles: restating one first restates what it depends on.
 * A struct behind a pointer is only declared, and is defined later, which breaks every cycle. */
#include "model/syntax.h"
#include "resolve/standalone/macro_rules.h"
#include "resolve/standalone/planner.h"

enum { DEEPEST = 4000 };

static void add(Planner *self, Statement statement) {
    Statement *copy = POOL_NEW(Statement);
    *copy = statement;
    g_ptr_array_add(self->plan->statements, copy);
}

/* Several of the C library's headers define the common names; this picks the one that must. */
static void include_for(Planner *self, const char *name, const Header *header) {
    static GRegex *always;
    if (!always)
        always = g_regex_new("^(size_t|ptrdiff_t|wchar_t|NULL|offsetof|SIZE_MAX|bool|true|false|"
                             "u?int\\w+_t|U?INT(\\d|_L|_F|MAX|PTR)\\w*)$",
                             0, 0, NULL);
    if (same(name, "va_list"))
        array_add_once(self->plan->includes, "stdarg.h");
    else if (header && !(name && g_regex_match(always, name, 0, NULL)))
        array_add_once(self->plan->includes, header->platform);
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
        tag->name = pool_printf("cuda_dyn_anonymous_%u", ++self->anonymous_count);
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
    Decl *decl = type->decl;
    if (is_platform(decl)) {
        if (g_hash_table_add(self->defined, decl))
            include_for(self, decl->name, decl->header);
        return;
    }
    settle_anonymous(self, decl);
    if (decl->kind == DECL_TYPEDEF) {
        restate(self, decl);
        Decl *tag = complete ? type_tag(type) : NULL;
        if (tag && tag->name && !is_platform(tag))
            restate(self, tag);
    } else if (syntax_is_inline(decl) || type->defines) {
        g_hash_table_add(self->defined, decl);
        require_members(self, decl);
    } else if (!decl->name) {
        restate(self, decl->alias);
    } else if (complete || decl->outer || !is_record(decl)) {
        restate(self, decl);
    } else {
        declare_record(self, decl);
    }
}

void restate_names(Planner *self, GPtrArray *tokens) {
    EACH(Token, token, tokens) {
        if (token->kind != TOKEN_NAME)
            continue;
        Decl *decl = declaration_at(self->model, tokens, token_index);
        const Macro *macro = macro_find(self->model->macros_by_name, token->text);
        bool called = same(token_at(tokens, token_index + 1), "(");
        if (macro && macro->header->platform) {
            include_for(self, macro->name, macro->header);
        } else if (!decl || (decl->kind == DECL_FUNCTION && !decl->chosen &&
                             !(is_platform(decl) && called))) {
            continue; /* a local variable */
        } else if (is_platform(decl)) {
            include_for(self, decl->name, decl->header);
        } else if (decl->kind == DECL_FUNCTION || decl->kind == DECL_VARIABLE) {
            restate(self, decl);
        } else {
            Type named = {.kind = TYPE_NAMED, .decl = decl};
            if (syntax_is_inline(decl))
                restate(self, decl);
            else
                require_type(self, &named, true);
        }
    }
}

/* <math.h> costs more than all the rest of the header, so GCC and Clang's built-ins stand in. */
static const char *without_math_header(Planner *self, const char *body) {
    GPtrArray *tokens = tokenize_string(body), *done = pool_array();
    EACH(Token, token, tokens) {
        const Decl *decl = declaration_at(self->model, tokens, token_index);
        if (!decl || decl->kind != DECL_FUNCTION || !decl->header ||
            !same(decl->header->platform, "math.h") || array_has(done, token->text) ||
            !same(token_at(tokens, token_index + 1), "("))
            continue;
        g_ptr_array_add(done, (char *)token->text);
        g_autoptr(GRegex) call = g_regex_new(pool_printf("\\b%s(?=\\()", token->text), 0, 0, NULL);
        body = pool_take(g_regex_replace(call, body, -1, 0, "CUDA_DYN_MATH_(\\0)", 0, NULL));
        self->plan->uses_math = true;
    }
    return body;
}

void restate_signature(Planner *self, const Decl *function) {
    require_type(self, function->type->inner, true);
    EACH(Member, parameter, function->type->parameters) {
        require_type(self, parameter->type, true);
        if (parameter->default_value)
            restate_names(self, tokenize_string(parameter->default_value));
    }
}

static void restate_function_or_constant(Planner *self, Decl *decl) {
    if (decl->kind == DECL_FUNCTION)
        restate_signature(self, decl);
    else
        require_type(self, decl->type, true);
    if (decl->body) {
        decl->body = without_math_header(self, decl->body);
        restate_names(self, tokenize_string(decl->body));
    }
    add(self, (Statement){.decl = decl});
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
        add(self, (Statement){decl, defining, false});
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
        add(self, (Statement){tag->own_typedef, tag, false});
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
    } else if (decl->kind == DECL_FUNCTION || decl->body) {
        restate_function_or_constant(self, decl);
    }
    self->depth--;
}
