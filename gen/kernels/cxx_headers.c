/* A C++ program may include the header that gave a kernel its type, before NAME.h or after it. A
 * restated type would clash with the real one, and nothing can tell that a header will follow. So
 * in C++, NAME.h includes that header itself, and each name of C's stands for the real type.
 *
 * It does so only where the program could include the header too. Otherwise the types are restated,
 * as they are for C. */
#include "kernels/kernel_set.h"

bool cxx_type_needs_alias(const CxxType *type) {
    return !same(type->definition->decl->name, type->name);
}

static GPtrArray *enumerators_of(const Definition *definition) {
    const Decl *body = definition->body;
    return body && body->kind == DECL_ENUM ? body->members : pool_array();
}

GPtrArray *cxx_type_constants(const CxxType *type) {
    GPtrArray *constants = pool_array(), *all = enumerators_of(type->definition);
    EACH(Member, enumerator, all)
        if (!array_has(type->enumerators, enumerator->name))
            g_ptr_array_add(constants, enumerator);
    return constants;
}

static void add_constants(GHashTable *names, GPtrArray *constants) {
    EACH(const Member, constant, constants)
        g_hash_table_add(names, (char *)constant->name);
}

/* Those of NAME.h's own scope that it declares even though it includes this header. */
static GHashTable *names_beside(const CxxHeader *header, const Interface *joined) {
    GHashTable *names = pool_names(), *given = pool_pointers();
    EACH(const CxxType, type, header->types) {
        g_hash_table_add(given, (void *)type->definition);
        if (cxx_type_needs_alias(type))
            g_hash_table_add(names, (char *)type->definition->decl->name);
        add_constants(names, cxx_type_constants(type));
    }
    EACH(const Definition, definition, joined->definitions)
        if (!definition->header && !g_hash_table_contains(given, definition)) {
            g_hash_table_add(names, (char *)definition->decl->name);
            add_constants(names, enumerators_of(definition));
        }
    return names;
}

/* C spells a typedef's type otherwise than C++, so of its meanings only the files can be compared.
 */
static void add_meanings(GHashTable *meanings, GPtrArray *names, bool read_as_c) {
    EACH(const HeaderName, name, names)
        if (name->meaning && (!read_as_c || g_path_is_absolute(name->meaning)))
            g_hash_table_insert(meanings, (char *)name->name, (char *)name->meaning);
}

/* A name of the header's that means something else in NAME.h, or NULL. */
static const char *clash_of(const CxxHeader *header, const Interface *joined, GHashTable *functions,
                            GHashTable *meanings) {
    GHashTable *ours = names_beside(header, joined);
    EACH(const HeaderName, name, header->names) {
        const char *meaning = g_hash_table_lookup(meanings, name->name);
        if (g_hash_table_contains(functions, name->name) ||
            g_hash_table_contains(ours, name->name) ||
            (name->meaning && meaning && !same(meaning, name->meaning)))
            return name->name;
    }
    return NULL;
}

/* Each type gets the definition that was kept of its name. */
static void add_types(CxxHeader *header, GPtrArray *types, GHashTable *kept) {
    GHashTable *listed = pool_pointers();
    EACH(const CxxType, type, header->types)
        g_hash_table_add(listed, (void *)type->definition);
    EACH(CxxType, type, types) {
        type->definition = g_hash_table_lookup(kept, type->decl->name);
        if (!type->definition->header && g_hash_table_add(listed, (void *)type->definition))
            g_ptr_array_add(header->types, type);
    }
}

/* Each header once, with all that any source takes from it or from a header that it includes. */
static GPtrArray *merged_headers(GPtrArray *parts, GHashTable *kept) {
    GPtrArray *all = pool_array(), *merged = pool_array();
    GHashTable *seen = pool_names();
    EACH(const Interface, part, parts)
        g_ptr_array_extend(all, part->cxx_headers, NULL, NULL);
    EACH(const CxxHeader, header, all) {
        if (!g_hash_table_add(seen, (char *)header->path))
            continue;
        CxxHeader *whole = memcpy(POOL_NEW(CxxHeader), header, sizeof *header);
        whole->types = pool_array();
        EACH(const CxxHeader, part, all)
            if (array_has(header->files, part->path))
                add_types(whole, part->types, kept);
        g_ptr_array_add(merged, whole);
    }
    return merged;
}

/* In C++ the name may be a typedef, which `struct` cannot precede. So whatever points to this Decl
 * now finds a typedef there. Returns the struct, union or enum. */
static Decl *use_without_tag(Decl *decl) {
    Decl *tag = memcpy(POOL_NEW(Decl), decl, sizeof *decl);
    *decl = (Decl){DECL_TYPEDEF, tag->name, .type = type_new(TYPE_NAMED)};
    decl->type->decl = tag;
    return tag;
}

static void drop_tags_from_uses(const Interface *joined, GPtrArray *parts, GHashTable *kept) {
    GHashTable *given = pool_names();
    EACH(const CxxHeader, header, joined->cxx_headers)
        EACH(const CxxType, type, header->types)
            if (type->definition->decl == type->definition->body)
                g_hash_table_add(given, (char *)type->definition->decl->name);
    EACH(const Interface, part, parts) {
        EACH(Definition, it, part->definitions)
            if (it->decl == it->body && g_hash_table_contains(given, it->decl->name))
                it->decl = it->body = use_without_tag(it->decl);
        EACH(Decl, record, part->forwards) {
            if (!record->name || !g_hash_table_contains(given, record->name))
                continue;
            ((Definition *)g_hash_table_lookup(kept, record->name))->declared_ahead = true;
            if (record->kind != DECL_TYPEDEF)
                use_without_tag(record);
        }
    }
}

void cxx_headers_join(Interface *joined, GPtrArray *parts, GHashTable *functions) {
    GHashTable *kept = pool_names(), *meanings = pool_names();
    GPtrArray *shared = pool_array();
    EACH(Definition, definition, joined->definitions)
        g_hash_table_insert(kept, (char *)definition->decl->name, definition);
    EACH(const SharedHeader, header, joined->headers) {
        add_meanings(meanings, header->names, true);
        g_ptr_array_add(shared, (char *)header->path);
    }
    GPtrArray *merged = merged_headers(parts, kept);
    EACH(CxxHeader, header, merged) {
        header->shared = array_has(shared, header->path);
        const char *clash = header->shared ? NULL : clash_of(header, joined, functions, meanings);
        if (clash) {
            notice(CXX_RESTATED_NOTE, header->path,
                   pool_printf("its name %s has another meaning in this set", clash));
        } else if (header->types->len > 0) {
            add_meanings(meanings, header->names, false);
            g_ptr_array_add(joined->cxx_headers, header);
        }
    }
    drop_tags_from_uses(joined, parts, kept);
}
