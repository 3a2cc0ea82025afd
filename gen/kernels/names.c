#include "kernels/names.h"

/* The final names of one source's types. */
typedef struct {
    const Step *step;
    GHashTable *renamed;
} Scope;

static const char *stem_prefix(const Source *source) {
    char *stem =
        g_strcanon(pool_printf("%s_", source->stem), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
    return g_ascii_isalpha(*stem) ? stem : pool_printf("cu_%s", stem);
}

static const char *resolve(const Scope *scope, const char *text) {
    GString *out = pool_string();
    for (const char *mark; (mark = strchr(text, '$'));) {
        g_string_append_len(out, text, mark++ - text);
        text = mark + strspn(mark, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
        const char *name = pool_copy(mark, (size_t)(text - mark));
        const char *final = g_hash_table_lookup(scope->renamed, name);
        g_string_append(out, final ? final : name);
    }
    return g_string_append(out, text)->str;
}

static GPtrArray *names_of(const Definition *definition) {
    return array_split(definition->names, " ");
}

static const char *final_name(const Scope *scope, const char *name) {
    return resolve(scope, pool_printf("$%s", name));
}

static void add_prefix(Scope *scope, const Definition *definition, const char *prefix) {
    GPtrArray *names = names_of(definition);
    EACH(char, name, names)
        g_hash_table_insert(scope->renamed, name,
                            pool_printf("%s%s", prefix, final_name(scope, name)));
}

/* `taken` gives each name's definition, as text. */
static bool clashes(const Scope *scope, const Definition *definition, GHashTable *taken) {
    GPtrArray *names = names_of(definition);
    EACH(const char, name, names) {
        const char *other = g_hash_table_lookup(taken, final_name(scope, name));
        if (other && *definition->text && !same(other, resolve(scope, definition->text)))
            return true;
    }
    return false;
}

/* A new name changes the types that use it, which may then clash in turn. */
static void rename_clashes(Scope *scope, GHashTable *taken) {
    const Source *source = scope->step->source;
    for (bool again = true; again;) {
        again = false;
        EACH(Definition, definition, scope->step->artifact->interface.definitions) {
            if (!clashes(scope, definition, taken))
                continue;
            const char *name = names_of(definition)->pdata[0];
            add_prefix(scope, definition, stem_prefix(source));
            notice("%s: its type %s clashes with another, and is called %s in C", source->path,
                   name, final_name(scope, name));
            again = true;
        }
    }
}

static void claim(const Scope *scope, const Definition *definition, GHashTable *taken) {
    GPtrArray *names = names_of(definition);
    EACH(const char, name, names)
        if (*definition->text && !g_hash_table_contains(taken, final_name(scope, name)))
            g_hash_table_insert(taken, (char *)final_name(scope, name),
                                (char *)resolve(scope, definition->text));
}

/* A header would bring back the old name of a type that had to give it up. */
static bool is_shareable(const Scope *scope, const char *header) {
    EACH(Definition, definition, scope->step->artifact->interface.definitions)
        if (*header && same(definition->header, header) &&
            g_hash_table_contains(scope->renamed, names_of(definition)->pdata[0]))
            return false;
    return true;
}

static void add_definitions(Scope *scope, GHashTable *taken, GHashTable *written, GPtrArray *all) {
    rename_clashes(scope, taken);
    EACH(Definition, definition, scope->step->artifact->interface.definitions) {
        claim(scope, definition, taken);
        const char *name = names_of(definition)->pdata[0];
        Definition *final = POOL_NEW(Definition);
        *final = (Definition){final_name(scope, name), resolve(scope, definition->forward),
                              resolve(scope, definition->text), resolve(scope, definition->size),
                              is_shareable(scope, definition->header) ? definition->header : ""};
        if (g_hash_table_add(written, (char *)(*final->text ? final->text : final->forward)))
            g_ptr_array_add(all, final);
    }
}

/* A type of a header that the program shares keeps its name, whatever else wants it. */
static Scope *scope_new(const Step *step, const char *prefix, GHashTable *taken) {
    Scope *scope = POOL_NEW(Scope);
    *scope = (Scope){step, pool_names()};
    GPtrArray *definitions = step->artifact->interface.definitions;
    EACH(Definition, definition, definitions)
        if (*prefix && !*definition->header && *definition->text &&
            !g_str_has_prefix(definition->names, "cuda_dyn_"))
            add_prefix(scope, definition, prefix);
    EACH(Definition, definition, definitions)
        if (*definition->header)
            claim(scope, definition, taken);
    return scope;
}

static void add_exports(GPtrArray *exports, GPtrArray *entities, const Scope *scope,
                        unsigned module) {
    EACH(Entity, entity, entities) {
        Export *export = POOL_NEW(Export);
        bool mangled = g_str_has_prefix(entity->symbol, "_Z"); /* extern "C" has no namespace */
        *export = (Export){identifier_for(mangled ? entity->spelling : entity->symbol),
                           resolve(scope, entity->parameters), entity, scope->step->source, module};
        g_ptr_array_add(exports, export);
    }
}

/* Those that share their name with another of the same source, or else of any. */
static GPtrArray *namesakes(GPtrArray *exports, bool same_source) {
    GHashTable *counts = pool_names();
    GPtrArray *keys = pool_array(), *found = pool_array();
    EACH(Export, export, exports) {
        char *key = pool_printf("%u %s", same_source ? export->module : 0, export->name);
        g_hash_table_insert(counts, key, g_hash_table_contains(counts, key) ? key : NULL);
        g_ptr_array_add(keys, key);
    }
    EACH(Export, export, exports)
        if (g_hash_table_lookup(counts, keys->pdata[export_index]))
            g_ptr_array_add(found, export);
    return found;
}

/* Every namesake is renamed, so that no name depends on the order of the sources. */
static void tell_apart(GPtrArray *exports, const char *prefix) {
    GPtrArray *overloads = namesakes(exports, true);
    EACH(Export, export, overloads)
        export->name =
            pool_printf("%s_%s", export->name,
                        identifier_for(*export->entity->overload ? export->entity->overload
                                                                 : export->entity->symbol));
    overloads = namesakes(exports, true); /* a::b_c and a_b::c, or two lambdas */
    EACH(Export, export, overloads)
        export->name =
            pool_printf("%s_%.6s", export->name,
                        digest_of(export->entity->symbol, strlen(export->entity->symbol)));
    GPtrArray *strangers = namesakes(exports, false);
    EACH(Export, export, strangers) {
        export->name = pool_printf("%s%s", stem_prefix(export->source), export->name);
        notice("%s: another source has a %s too, so this one is called %s%s in C",
               export->source->path, export->entity->spelling, prefix, export->name);
    }
    strangers = namesakes(exports, false);
    EACH(Export, export, strangers)
        fail_at(export->source->path, "%s and another would both be called %s in C. Rename one.",
                export->entity->spelling, export->name);
    EACH(Export, export, exports)
        export->name = pool_printf("%s%s", prefix, export->name);
}

Exports names_settle(GPtrArray *steps, const char *prefix) {
    Exports exports = {pool_array(), pool_array(), pool_array()};
    GHashTable *taken = pool_names(), *written = pool_names();
    GPtrArray *scopes = pool_array();
    EACH(Step, step, steps)
        g_ptr_array_add(scopes, scope_new(step, prefix, taken));
    EACH(Scope, scope, scopes) {
        const Interface *interface = &scope->step->artifact->interface;
        add_definitions(scope, taken, written, exports.definitions);
        add_exports(exports.kernels, interface->kernels, scope, scope_index);
        add_exports(exports.variables, interface->variables, scope, scope_index);
    }
    tell_apart(exports.kernels, prefix);
    tell_apart(exports.variables, prefix);
    return exports;
}
