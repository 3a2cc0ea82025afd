/* Joins the interfaces of all sources into one kernel set, and settles every name in it. C++ has
 * namespaces, overloads and a scope for each source, while NAME.h has one scope for all. Kernels
 * and variables are named here, then the types in type_names.c, and last the parameters, which
 * nobody else sees and so give way to everything. */
#include "kernels/kernel_set.h"

#define KERNEL_ENDINGS "launch launch_at launch_untyped function"

/* Sources that are linked into one module may each hold the same instance of a template. */
static void join_entities(GPtrArray *joined, GHashTable *symbols, GPtrArray *entities,
                          const KernelSource *source, unsigned module) {
    EACH(Entity, entity, entities) {
        entity->source = source;
        entity->module = module;
        if (g_hash_table_add(symbols, pool_printf("%u %s", module, entity->symbol)))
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

static bool meets_the_loader(const char *stem, const char *endings) {
    GPtrArray *list = array_split(endings, " ");
    EACH(const char, ending, list)
        if (is_of_the_loader(pool_printf("%s_%s", stem, ending)))
            return true;
    return false;
}

static void avoid_the_loader(GPtrArray *entities, const char *endings, const Settings *settings) {
    EACH(Entity, it, entities) {
        if (!meets_the_loader(pool_printf("%s%s", settings->prefix, it->name), endings))
            continue;
        it->name = pool_printf("%s%s", stem_prefix(it->source), it->name);
        notice("%s: the loader has a name that %s would need, so it is called %s%s in C",
               it->source->path, it->spelling, settings->prefix, it->name);
    }
}

/* Every namesake is renamed, so that no name depends on the order of the sources. */
static void tell_apart(GPtrArray *entities, const char *prefix) {
    GPtrArray *overloads = namesakes(entities, true);
    EACH(Entity, it, overloads)
        it->name = pool_printf("%s_%s", it->name,
                               identifier_for(it->overload ? it->overload : it->symbol));
    overloads = namesakes(entities, true); /* a::b_c and a_b::c, or two lambdas */
    EACH(Entity, it, overloads)
        it->name = pool_printf("%s_%.6s", it->name, digest_of_text(it->symbol));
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

static void add_function_names(GHashTable *taken, const char *stem, const char *endings) {
    GPtrArray *list = array_split(endings, " ");
    EACH(const char, ending, list)
        g_hash_table_insert(taken, pool_printf("%s_%s", stem, ending), NULL);
}

static GHashTable *function_names(const Interface *joined, const char *set) {
    GHashTable *taken = pool_names();
    add_function_names(taken, set, "load unload set_ images_ symbols_");
    EACH(const Entity, kernel, joined->kernels)
        add_function_names(taken, kernel->name,
                           kernel->problem ? "launch_untyped function"
                                           : "launch launch_at function");
    EACH(const Entity, variable, joined->variables)
        add_function_names(taken, variable->name, "address");
    return taken;
}

static void name_parameters(const Entity *kernel, GHashTable *taken) {
    GPtrArray *own = array_split("launch_ file_ line_ arguments_", " ");
    EACH(Member, parameter, kernel->parameters) {
        const char *name = name_for_c(parameter->name);
        if (may_be_a_macro(name))
            name = pool_printf("%s_", name);
        if (array_has(own, name)) /* as in a parameter pack */
            name = pool_printf("%s%u", name, parameter_index);
        while (array_has(own, name) || g_hash_table_contains(taken, name))
            name = pool_printf("%s_", name);
        g_ptr_array_add(own, (char *)(parameter->name = name));
    }
}

/* Two libraries in one program may each have a set of the default name. The linker would take one
 * for both, and a launcher would start whichever kernel has its number there. */
static const char *link_name_of(GPtrArray *modules, const Settings *settings) {
    GString *code = g_string_append(pool_string(), settings->loader);
    EACH(const Artifact, module, modules)
        g_string_append(code, digest_of(module->bytes, module->size));
    return pool_printf("%s_%.12s", settings->name, digest_of(code->str, code->len));
}

static void give_notes(const Interface *joined, GPtrArray *parts) {
    EACH(const Interface, part, parts)
        EACH(const char, note, part->notes)
            notice("%s: %s", part->source->path, note);
    EACH(const Entity, kernel, joined->kernels)
        if (kernel->problem)
            notice("%s: %s gets no typed launcher, since %s. Use %s_launch_untyped or %s_function.",
                   kernel->source->path, kernel->spelling, kernel->problem, kernel->name,
                   kernel->name);
    if (joined->kernels->len == 0)
        notice("the sources define no kernel. A template needs an explicit instantiation, such as "
               "'template __global__ void sum<float>(float *);'");
}

const KernelSet *names_settle(GPtrArray *modules, const Nvcc *nvcc, GPtrArray *architectures,
                              const Settings *settings) {
    GPtrArray *compiled =
        settings->relocatable ? ((const Artifact *)modules->pdata[0])->objects : modules;
    GPtrArray *parts = pool_array();
    Interface *joined = interface_new(NULL);
    GHashTable *symbols = pool_names();
    EACH(const Artifact, artifact, compiled) {
        Interface *part = artifact->interface;
        unsigned module = settings->relocatable ? 0 : artifact_index;
        join_entities(joined->kernels, symbols, part->kernels, part->source, module);
        join_entities(joined->variables, symbols, part->variables, part->source, module);
        g_ptr_array_add(parts, part);
    }
    if (meets_the_loader(settings->name, "load unload"))
        fail("the loader has %s_load or %s_unload. Choose another --name.", settings->name,
             settings->name);
    avoid_the_loader(joined->kernels, KERNEL_ENDINGS, settings);
    avoid_the_loader(joined->variables, "address", settings);
    tell_apart(joined->kernels, settings->prefix);
    tell_apart(joined->variables, settings->prefix);
    GHashTable *taken = function_names(joined, settings->name);
    type_names_settle(joined, parts, settings, taken);
    cxx_headers_join(joined, parts, function_names(joined, settings->name));
    GPtrArray *hidden_names = hidden_names_find(joined, taken);
    EACH(const Entity, kernel, joined->kernels)
        if (kernel->parameters)
            name_parameters(kernel, taken);
    give_notes(joined, parts);
    KernelSet *set = POOL_NEW(KernelSet);
    *set = (KernelSet){joined,  hidden_names,  link_name_of(modules, settings),
                       modules, architectures, nvcc->version};
    return set;
}
