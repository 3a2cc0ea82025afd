/* Joins the types of all sources, and gives them names that are free in NAME.h.
 *
 * A name goes to whoever has the better claim: first the launchers, then the shared headers, which
 * we cannot change, then the restated types in the order of the sources. A type that two sources
 * define alike is kept once. One whose name is gone gets its source's name before it, and a note.
 * A name of the C library's or the loader's gets an underscore after it.
 */
#include "base/template.h"
#include "kernels/kernel_set.h"

typedef struct {
    /* The text of what has each name, so that the same thing may claim it again. A launcher's is
     * NULL. */
    GHashTable *taken;
    GHashTable *meanings; /* of the shared headers' names */
} Claims;

#define OF_A_HEADER "a shared header's"

const char *stem_prefix(const KernelSource *source) {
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

static void add_prefix(GPtrArray *names, const char *prefix) {
    EACH(const char *, name, names)
        *name = pool_printf("%s%s", prefix, *name);
}

/* `text` may be NULL, which nothing equals. */
static bool any_is_taken(GHashTable *taken, GPtrArray *names, const char *text) {
    EACH(const char *, name, names)
        if (g_hash_table_contains(taken, *name) &&
            (!text || !same(g_hash_table_lookup(taken, *name), text)))
            return true;
    return false;
}

static void claim(GHashTable *taken, GPtrArray *names, const char *text) {
    EACH(const char *, name, names)
        g_hash_table_insert(taken, (char *)*name, (char *)text);
}

static bool conflicts_with_another(const Claims *claims, const SharedHeader *header) {
    EACH(const HeaderName, name, header->names) {
        const char *meaning = g_hash_table_lookup(claims->meanings, name->name);
        if (name->meaning && meaning && !same(meaning, name->meaning))
            return true;
    }
    return false;
}

static void claim_header(Claims *claims, const SharedHeader *header) {
    EACH(const HeaderName, name, header->names) {
        if (g_hash_table_contains(claims->taken, name->name) &&
            !g_hash_table_lookup(claims->taken, name->name))
            fail_at(
                header->path,
                "it has the name %s, which a launcher needs. Rename one, or give --name-prefix.",
                name->name);
        g_hash_table_insert(claims->taken, (char *)name->name, OF_A_HEADER);
        if (name->meaning)
            g_hash_table_insert(claims->meanings, (char *)name->name, (char *)name->meaning);
    }
}

/* A header can disagree with one source, which sets a macro before it, and agree with another. */
static bool agrees_elsewhere(GPtrArray *parts, const char *path) {
    EACH(const Interface, part, parts)
        EACH(const SharedHeader, header, part->headers)
            if (same(header->path, path) && !header->problem)
                return true;
    return false;
}

/* The types of a header that NAME.h cannot include are restated like any other. */
static void join_headers(Interface *joined, Claims *claims, GPtrArray *parts,
                         const Interface *part) {
    EACH(SharedHeader, header, part->headers) {
        if (header->problem && !agrees_elsewhere(parts, header->path))
            fail_at(part->source->path,
                    "the host would read a type of %s otherwise: %s. " HOST_REMEDY, header->path,
                    header->problem);
        if (!header->problem && !conflicts_with_another(claims, header)) {
            claim_header(claims, header);
            g_ptr_array_add(joined->headers, header);
            continue;
        }
        if (!header->problem)
            notice("%s: %s clashes with another header, so its types are restated instead",
                   part->source->path, header->path);
        EACH(Definition, definition, part->definitions)
            if (same(definition->header, header->path))
                definition->header = NULL;
    }
}

/* The new names are free among the source's own too, which have not been claimed yet. */
static void rename_type(const Interface *part, GPtrArray *names) {
    GHashTable *own = pool_names();
    EACH(Definition, definition, part->definitions)
        claim(own, names_of(definition), NULL);
    EACH(const Decl, record, part->forwards)
        if (record->name)
            g_hash_table_add(own, (char *)record->name);
    const char **name = names->pdata[0], *old = *name;
    do
        add_prefix(names, stem_prefix(part->source));
    while (any_is_taken(own, names, NULL));
    notice("%s: its type %s clashes with another, and is called %s in C", part->source->path, old,
           *name);
}

/* A new name changes the types that use it, which may then clash in turn. */
static void rename_clashes(const Interface *part, GHashTable *taken) {
    for (bool again = true; again;) {
        again = false;
        EACH(Definition, definition, part->definitions)
            if (!definition->header &&
                any_is_taken(taken, names_of(definition), definition_text(definition))) {
                rename_type(part, names_of(definition));
                again = true;
            }
    }
}

/* Whether a record that is only declared would be taken for something else. If its source never saw
 * its fields, it may well be the struct of that name which another source defines. */
static bool is_mistaken(const Decl *record, GHashTable *taken, GHashTable *tags) {
    const Decl *other = g_hash_table_lookup(tags, record->name);
    bool restated = g_hash_table_contains(taken, record->name) &&
                    !same(g_hash_table_lookup(taken, record->name), OF_A_HEADER);
    return other ? other->kind != record->kind || (restated && record->size > 0) : restated;
}

static void join_forwards(Interface *joined, GPtrArray *parts, GHashTable *taken) {
    GHashTable *tags = pool_names(), *defined = pool_pointers(), *written = pool_names();
    EACH(const Interface, part, parts)
        EACH(const Definition, definition, part->definitions) {
            g_hash_table_add(defined, definition->decl);
            if (is_record(definition->decl))
                g_hash_table_insert(tags, (char *)definition->decl->name, definition->decl);
        }
    EACH(const Interface, part, parts)
        EACH(Decl, record, part->forwards) {
            if (!record->name) /* its shared header has no tag for it */
                continue;
            while (!g_hash_table_contains(defined, record) && is_mistaken(record, taken, tags))
                rename_type(part, array_of_one(&record->name));
            if (!g_hash_table_add(written, (char *)record->name))
                continue;
            g_hash_table_insert(tags, (char *)record->name, record);
            g_ptr_array_add(joined->forwards, record);
        }
}

/* `kept` has the definition of each name so far. A later one of that name is the same type. */
static void join_definitions(Interface *joined, const Interface *part, GHashTable *taken,
                             GHashTable *kept) {
    EACH(Definition, definition, part->definitions) {
        if (!definition->header)
            claim(taken, names_of(definition), definition_text(definition));
        Definition *first = g_hash_table_lookup(kept, definition->decl->name);
        if (first && definition->header)
            *first = *definition;
        if (first)
            continue;
        g_hash_table_insert(kept, (char *)definition->decl->name, definition);
        g_ptr_array_add(joined->definitions, definition);
    }
}

/* The same name changes alike in every source, so that one type stays one. */
static void avoid_foreign_names(GPtrArray *parts) {
    GHashTable *used = pool_names(), *noted = pool_names();
    GPtrArray *names = pool_array();
    EACH(const Interface, part, parts)
        EACH(Definition, definition, part->definitions) {
            claim(used, names_of(definition), NULL);
            if (!definition->header && !definition->real_type)
                g_ptr_array_extend(names, names_of(definition), NULL, NULL);
        }
    EACH(const char *, name, names) {
        const char *old = *name, *owner = is_of_the_c_library(old) ? "the C library" : "the loader";
        while (is_of_the_c_library(*name) || is_of_the_loader(*name) ||
               (*name != old && g_hash_table_contains(used, *name)))
            *name = pool_printf("%s_", *name);
        if (*name != old && g_hash_table_add(noted, (char *)old))
            notice("%s has the name %s, so the kernels' own is called %s in C", owner, old, *name);
    }
}

/* It depends on the text, so that two headers can restate the same type but no different one. */
static const char *guard_of(const Definition *definition) {
    const char *text = definition_text(definition);
    return pool_printf(prefixed("CUDA_DYN_TYPE_%s_%.8s"), definition->decl->name,
                       digest_of_text(text));
}

void type_names_settle(Interface *joined, GPtrArray *parts, const Settings *settings,
                       GHashTable *taken) {
    Claims claims = {taken, pool_names()};
    EACH(const Interface, part, parts)
        EACH(Definition, definition, part->definitions)
            if (!definition->header &&
                !g_str_has_prefix(definition->decl->name, prefixed("cuda_dyn_")))
                add_prefix(names_of(definition), settings->prefix);
    EACH(const Interface, part, parts)
        join_headers(joined, &claims, parts, part);
    avoid_foreign_names(parts);
    EACH(const Interface, part, parts)
        EACH(Definition, definition, part->definitions)
            if (definition->header)
                claim(taken, names_of(definition), definition_text(definition));
    GHashTable *kept = pool_names();
    EACH(const Interface, part, parts) {
        rename_clashes(part, taken);
        join_definitions(joined, part, taken, kept);
    }
    join_forwards(joined, parts, taken);
    EACH(Definition, definition, joined->definitions)
        definition->guard = guard_of(definition);
}
