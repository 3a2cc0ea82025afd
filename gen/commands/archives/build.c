#include "commands/archives/build.h"

#include "base/template.h"
#include "emit/pattern.h"
#include "resolve/entry_points.h"

struct Build {
    Toolchain *tools;
    Object *pattern, *table;
    Object *registration; /* what nvcc's objects call, which only the runtime's archive has */
    GPtrArray *shared;    /* the objects that go into every archive */
    GHashTable *copied;   /* by library: the functions whose stubs are copies of the pattern */
    GHashTable *compiled; /* by library: the object with its other stubs */
};

static void use_prebuilt(Build *self, GPtrArray *objects) {
    EACH(Object, object, objects)
        if (same(object->name, "cuda_dyn_entry_points.o"))
            self->registration = object;
        else if (object->symbols->len > 0)
            g_ptr_array_add(self->shared, object);
}

/* For size, as the prebuilt one is, unless CFLAGS has an -O. Stubs in C would take too long so. */
static void start_loader(Build *self) {
    GPtrArray *members = emit_loader_members(self->tools->has_other_toolkit);
    g_ptr_array_insert(self->tools->flags, 0, "-Os");
    EACH(MemberSource, member, members)
        g_ptr_array_add(self->shared, toolchain_start(self->tools, *member));
    g_ptr_array_remove_index(self->tools->flags, 0);
}

Build *build_start(Toolchain *tools) {
    Build *self = POOL_NEW(Build);
    toolchain_open(tools);
    *self = (Build){.tools = tools,
                    .pattern = toolchain_start(tools, emit_pattern()),
                    .shared = pool_array(),
                    .copied = pool_pointers(),
                    .compiled = pool_pointers()};
    GPtrArray *prebuilt = toolchain_prebuilt_loader(tools);
    if (prebuilt)
        use_prebuilt(self, prebuilt);
    else
        start_loader(self);
    return self;
}

/* The libraries that the loader loads, as an array of arrays. Starting the compiler costs more than
 * a small member does, so the files of one API go together. */
static GPtrArray *groups_of(const Model *model) {
    GPtrArray *groups = pool_array();
    const char *api = NULL;
    EACH(Library, library, model->libraries) {
        if (!*library->info)
            continue;
        if (!api || !same(api, library->about->api))
            g_ptr_array_add(groups, pool_array());
        g_ptr_array_add(groups->pdata[groups->len - 1], library);
        api = library->about->api;
    }
    return groups;
}

/* Sorts the library's functions into those to copy, which it returns, and `others`. */
static GPtrArray *sort_stubs(const Model *model, const Library *library, bool copying,
                             GPtrArray *others) {
    GPtrArray *copied = pool_array();
    GHashTable *seen = pool_names();
    EACH(Decl, decl, model->decls) {
        if (library_of(decl) != library)
            continue;
        if (!copying || !decl->chosen || !decl->symbol || !pattern_fits(decl))
            g_ptr_array_add(others, decl);
        else if (g_hash_table_add(seen, (char *)decl->symbol))
            g_ptr_array_add(copied, decl);
    }
    return copied;
}

static void queue_stubs(Build *self, const Model *model, GPtrArray *libraries, GPtrArray *decls) {
    Object *object = toolchain_queue(self->tools, emit_stubs_member(model, libraries, decls));
    EACH(Library, library, libraries)
        g_hash_table_insert(self->compiled, library, object);
}

static bool has_stub(GPtrArray *decls) {
    EACH(Decl, decl, decls)
        if ((decl->chosen && decl->symbol) || decl->data_symbol)
            return true;
    return false;
}

/* A module uses each library that it has a stub of, so no member has the stubs of two. */
static void add_stubs(Build *self, const Model *model, GPtrArray *group, bool copying) {
    GPtrArray *stubless = pool_array(), *their_decls = pool_array();
    EACH(Library, library, group) {
        if (!library->chosen)
            continue;
        GPtrArray *others = pool_array();
        g_hash_table_insert(self->copied, library, sort_stubs(model, library, copying, others));
        if (has_stub(others)) {
            queue_stubs(self, model, array_of_one(library), others);
        } else {
            g_ptr_array_add(stubless, library);
            g_ptr_array_extend(their_decls, others, NULL, NULL);
        }
    }
    if (stubless->len > 0)
        queue_stubs(self, model, stubless, their_decls);
}

static Object *add_shared(Build *self, MemberSource source) {
    Object *object = toolchain_queue(self->tools, source);
    g_ptr_array_add(self->shared, object);
    return object;
}

void build_add_libraries(Build *self, const Model *model) {
    toolchain_wait(self->tools, self->pattern);
    if (!has_entry_points(model))
        self->registration = NULL;
    else if (!self->registration)
        self->registration = toolchain_queue(self->tools, emit_registration_member());
    bool copying = pattern_is_usable(self->pattern);
    GPtrArray *groups = groups_of(model);
    EACH(GPtrArray, group, groups)
        add_stubs(self, model, group, copying);
    EACH(GPtrArray, group, groups)
        add_shared(self, emit_state_member(group));
    EACH(Library, library, model->libraries)
        if (library->is_required || (library->chosen && library->has_functions))
            add_shared(self, emit_use_member(model, library));
    add_shared(self, emit_identity_member(model));
    self->table = add_shared(self, emit_table_member(model));
}

GPtrArray *build_members(const Build *self, const Library *library) {
    GPtrArray *objects = pattern_copies(self->pattern, g_hash_table_lookup(self->copied, library));
    g_ptr_array_add(objects, g_hash_table_lookup(self->compiled, library));
    if (self->registration && same(library->about->name, "cudart"))
        g_ptr_array_add(objects, self->registration);
    g_ptr_array_extend(objects, self->shared, NULL, NULL);
    return objects;
}

System build_target(const Build *self) {
    return g_str_has_prefix(self->table->bytes, "\177ELF") ? SYSTEM_LINUX : SYSTEM_WINDOWS;
}
