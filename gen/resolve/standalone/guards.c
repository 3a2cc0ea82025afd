/* A source file may include the libraries' own headers beside the standalone one. If theirs come
 * later, they must add nothing, so their guards are set. If they come first, one of their macros
 * tells so, and the restated text is skipped.
 *
 * A guard is a macro that stands within its own #ifndef. An include guard covers a whole header.
 * Any other covers a block, often one that unrelated headers share, such as the typedef of a BOOL.
 * That tells nothing: what stood in the block is restated under the same #ifndef. */
#include "model/syntax.h"
#include "resolve/standalone/planner.h"

GPtrArray *find_blocks(const Model *model) {
    GPtrArray *blocks = pool_array();
    EACH(Macro, macro, model->macros)
        if (macro->guards_to && macro != macro->header->guard && !macro->undefined &&
            !macro_is_feature_test(macro))
            g_ptr_array_add(blocks, macro);
    return blocks;
}

const char *guard_around(const Planner *self, const Header *header, unsigned offset) {
    const Macro *found = NULL;
    EACH(Macro, guard, self->blocks)
        if (guard->header == header && guard->guards_from < offset && offset < guard->guards_to &&
            (!found || guard->guards_from > found->guards_from))
            found = guard;
    return found ? found->name : NULL;
}

/* A subset that lacks what a block declares must leave the block to the library's header. */
static bool is_restated_block(const Planner *self, const Macro *guard) {
    bool declares = false;
    EACH(Decl, decl, self->model->decls) {
        if (decl->header != guard->header || decl->offset < guard->guards_from ||
            decl->offset > guard->guards_to)
            continue;
        if (g_hash_table_contains(self->declared, decl))
            return true;
        declares = true;
    }
    return guard->header->wanted && (!declares || macro_body(guard)->len > 0);
}

void restate_guards(const Planner *self) {
    GHashTable *touched = pool_pointers();
    EACH(Decl, decl, self->model->decls)
        if (g_hash_table_contains(self->declared, decl) && decl->visibility == SEEN_IN_C)
            g_hash_table_add(touched, decl->header);
    EACH(Header, header, self->model->headers)
        if (header->guard && header->in_c_view && !header->guard->undefined &&
            (header->wanted || (header->library && g_hash_table_contains(touched, header)))) {
            g_ptr_array_add(self->contents->guards, define_new(header->guard, false));
            if (self->model == self->host)
                array_add_once(self->plan->presence_macros, header->guard->name);
        }
    EACH(Macro, guard, self->blocks)
        if (is_restated_block(self, guard) && !any_glob_matches(self->ignored, guard->name))
            g_ptr_array_add(self->contents->guards, define_new(guard, true));
}

static bool is_spelled_by_function(const Model *model, const Decl *tag) {
    const char *spelling = pool_printf(" %s ", tag->name);
    EACH(Decl, decl, model->decls)
        if (decl->chosen && decl->kind == DECL_FUNCTION && decl->header == tag->header &&
            strstr(syntax_pointer_to(decl->type), spelling))
            return true;
    return false;
}

/* One that begins as the header's declarations do. Others, such as TRUE, may come from anywhere. */
static const Macro *own_macro_of(const Model *model, const Decl *decl) {
    EACH(Macro, macro, model->macros)
        if (macro->header == decl->header && !macro->undefined && !macro->conditional &&
            is_free_to_define(macro) && g_ascii_strncasecmp(macro->name, decl->name, 2) == 0)
            return macro;
    return NULL;
}

/* A header under #pragma once has no guard to set. A macro of its own tells that it came first.
 * If it comes later, the tag of its first opaque handle, which programs do not write, is poisoned.
 */
void watch_unguarded_headers(const Planner *self) {
    const Model *model = self->model;
    GHashTable *seen = pool_pointers();
    EACH(Decl, decl, model->decls) {
        Header *header = decl->header;
        if (!decl->name || !header->wanted || !header->in_c_view || header->guard ||
            !g_hash_table_add(seen, header))
            continue;
        const Macro *own = header->described ? own_macro_of(model, decl) : NULL;
        if (own)
            array_add_once(self->plan->presence_macros, own->name);
        if (is_record(decl) && !decl->members && g_hash_table_contains(self->declared, decl) &&
            header->library && header->library->about->built_in &&
            !g_hash_table_contains(model->names, decl->name) &&
            !is_spelled_by_function(model, decl))
            g_ptr_array_add(self->plan->poisoned_tags, (char *)decl->name);
    }
}
