#include "kernels/names.h"

static const char *stem_prefix(const Source *source) {
    char *stem =
        g_strcanon(pool_printf("%s_", source->stem), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
    return g_ascii_isalpha(*stem) ? stem : pool_printf("cu_%s", stem);
}

/* Where the definition keeps its own name, and those of its enumerators. */
static GPtrArray *names_of(Definition *definition) {
    GPtrArray *names = pool_array();
    g_ptr_array_add(names, (void *)&definition->decl->name);
    if (definition->body && definition->body->kind == DECL_ENUM)
        EACH(Member, enumerator, definition->body->members)
            g_ptr_array_add(names, (void *)&enumerator->name);
    return names;
}

static void add_prefix(Definition *definition, const char *prefix) {
    GPtrArray *names = names_of(definition);
    EACH(const char *, name, names)
        *name = pool_printf("%s%s", prefix, *name);
}

/* `taken` gives the text of each name's definition. */
static bool clashes(Definition *definition, GHashTable *taken) {
    GPtrArray *names = names_of(definition);
    const char *text = definition_text(definition);
    EACH(const char *, name, names)
        if (g_hash_table_contains(taken, *name) && !same(g_hash_table_lookup(taken, *name), text))
            return true;
    return false;
}

static void claim(Definition *definition, GHashTable *taken) {
    GPtrArray *names = names_of(definition);
    const char *text = definition_text(definition);
    EACH(const char *, name, names)
        if (!g_hash_table_contains(taken, *name))
            g_hash_table_insert(taken, (char *)*name, (char *)text);
}

/* A new name changes the types that use it, which may then clash in turn. */
static void rename_clashes(const Step *step, GHashTable *taken) {
    GPtrArray *definitions = step->artifact->interface.definitions;
    for (bool again = true; again;) {
        again = false;
        EACH(Definition, definition, definitions) {
            if (!clashes(definition, taken))
                continue;
            const char *name = definition->decl->name, *header = definition->header;
            add_prefix(definition, stem_prefix(step->source));
            notice("%s: its type %s clashes with another, and is called %s in C",
                   step->source->path, name, definition->decl->name);
            EACH(Definition, other, definitions) /* the header would bring the old name back */
                other->header = same(other->header, header) ? NULL : other->header;
            again = true;
        }
    }
}

/* A type of a shared header keeps its name, whatever else wants it. */
static void join_types(Interface *joined, GPtrArray *steps, const char *prefix) {
    GHashTable *taken = pool_names(), *written = pool_names();
    EACH(Step, step, steps)
        EACH(Definition, definition, step->artifact->interface.definitions)
            if (!definition->header && !g_str_has_prefix(definition->decl->name, "cuda_dyn_"))
                add_prefix(definition, prefix);
    EACH(Step, step, steps)
        EACH(Definition, definition, step->artifact->interface.definitions)
            if (definition->header)
                claim(definition, taken);
    EACH(Step, step, steps) {
        rename_clashes(step, taken);
        EACH(Definition, definition, step->artifact->interface.definitions) {
            claim(definition, taken);
            if (g_hash_table_add(written, (char *)definition_text(definition)))
                g_ptr_array_add(joined->definitions, definition);
        }
        EACH(Decl, record, step->artifact->interface.forwards)
            if (g_hash_table_add(written, (char *)record->name))
                g_ptr_array_add(joined->forwards, record);
    }
}

static void join_entities(GPtrArray *joined, GPtrArray *entities, const Source *source,
                          unsigned module) {
    EACH(Entity, entity, entities) {
        bool mangled = g_str_has_prefix(entity->symbol, "_Z"); /* extern "C" has no namespace */
        entity->name = identifier_for(mangled ? entity->spelling : entity->symbol);
        entity->source = source;
        entity->module = module;
        g_ptr_array_add(joined, entity);
    }
}

/* Those that share their name with another of the same source, or else of any. */
static GPtrArray *namesakes(GPtrArray *entities, bool same_source) {
    GHashTable *counts = pool_names();
    GPtrArray *keys = pool_array(), *found = pool_array();
    EACH(Entity, entity, entities) {
        char *key = pool_printf("%s %s", same_source ? entity->source->stem : "", entity->name);
        g_hash_table_insert(counts, key, g_hash_table_contains(counts, key) ? key : NULL);
        g_ptr_array_add(keys, key);
    }
    EACH(Entity, entity, entities)
        if (g_hash_table_lookup(counts, keys->pdata[entity_index]))
            g_ptr_array_add(found, entity);
    return found;
}

/* Every namesake is renamed, so that no name depends on the order of the sources. */
static void tell_apart(GPtrArray *entities, const char *prefix) {
    GPtrArray *overloads = namesakes(entities, true);
    EACH(Entity, it, overloads)
        it->name = pool_printf("%s_%s", it->name,
                               identifier_for(it->overload ? it->overload : it->symbol));
    overloads = namesakes(entities, true); /* a::b_c and a_b::c, or two lambdas */
    EACH(Entity, it, overloads)
        it->name = pool_printf("%s_%.6s", it->name, digest_of(it->symbol, strlen(it->symbol)));
    GPtrArray *strangers = namesakes(entities, false);
    EACH(Entity, it, strangers) {
        it->name = pool_printf("%s%s", stem_prefix(it->source), it->name);
        notice("%s: another source has a %s too, so this one is called %s%s in C", it->source->path,
               it->spelling, prefix, it->name);
    }
    strangers = namesakes(entities, false);
    EACH(Entity, it, strangers)
        fail_at(it->source->path, "%s and another would both be called %s in C. Rename one.",
                it->spelling, it->name);
    EACH(Entity, it, entities)
        it->name = pool_printf("%s%s", prefix, it->name);
}

const KernelSet *names_settle(GPtrArray *steps, GPtrArray *architectures, const char *prefix) {
    Interface joined = interface_new();
    join_types(&joined, steps, prefix);
    EACH(Step, step, steps) {
        const Interface *interface = &step->artifact->interface;
        join_entities(joined.kernels, interface->kernels, step->source, step_index);
        join_entities(joined.variables, interface->variables, step->source, step_index);
    }
    tell_apart(joined.kernels, prefix);
    tell_apart(joined.variables, prefix);
    EACH(Entity, kernel, joined.kernels)
        if (kernel->problem)
            notice("%s: %s gets no typed launcher, since %s. Use %s_launch_untyped or %s_function.",
                   kernel->source->path, kernel->spelling, kernel->problem, kernel->name,
                   kernel->name);
    if (joined.kernels->len == 0)
        notice("the sources define no kernel. A template needs an explicit instantiation, such as "
               "'template __global__ void sum<float>(float *);'");
    KernelSet *set = POOL_NEW(KernelSet);
    *set = (KernelSet){joined, steps, architectures};
    return set;
}
