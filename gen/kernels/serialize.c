#include "kernels/serialize.h"

typedef struct {
    GString *written; /* NULL while reading */
    const char *unread;
    GPtrArray *decls;    /* they form cycles, so each stands once, at the end, and has a number */
    GHashTable *numbers; /* from 1, by Decl */
} Stream;

typedef void Transfer(Stream *self, void *place);

#define VALUE(field) bytes(self, &(field), sizeof(field))

static void bytes(Stream *self, void *place, size_t size) {
    if (self->written)
        g_string_append_len(self->written, place, (gssize)size);
    else if (place && self->unread)
        memcpy(place, (self->unread += size) - size, size);
}

/* What the pointer at `place` leads to, which a reader first allocates. */
static void *object(Stream *self, void *place, size_t size) {
    void **pointer = place;
    bool present = *pointer != NULL;
    VALUE(present);
    return present && !*pointer ? *pointer = pool_alloc(size) : *pointer;
}

static void text(Stream *self, void *place) {
    char **string = place;
    size_t size = *string ? strlen(*string) + 1 : 0;
    VALUE(size);
    if (object(self, string, size))
        bytes(self, *string, size);
}

static void list(Stream *self, GPtrArray **array, Transfer *item) {
    int length = *array ? (int)(*array)->len : -1;
    VALUE(length);
    if (!self->written && length >= 0)
        g_ptr_array_set_size(*array = pool_array(), length);
    for (int i = 0; i < length; i++)
        item(self, &(*array)->pdata[i]);
}

static void reference(Stream *self, void *place) {
    Decl **decl = place;
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(self->numbers, *decl));
    number = *decl && !number ? self->decls->len + 1 : number;
    VALUE(number);
    if (number > self->decls->len) {
        g_ptr_array_add(self->decls, *decl ? *decl : POOL_NEW(Decl));
        g_hash_table_insert(self->numbers, self->decls->pdata[number - 1],
                            GUINT_TO_POINTER(number));
    }
    *decl = number ? self->decls->pdata[number - 1] : NULL;
}

static void type(Stream *self, void *place) {
    for (Type *it; (it = object(self, place, sizeof *it)); place = &it->inner) {
        VALUE(it->kind), VALUE(it->qualifiers), VALUE(it->size);
        text(self, &it->spelling);
        reference(self, &it->decl);
    }
}

static void member(Stream *self, void *place) {
    Member *it = object(self, place, sizeof *it);
    VALUE(it->value), VALUE(it->bits);
    text(self, &it->name), text(self, &it->alignment);
    type(self, &it->type);
}

static void slot(Stream *self, void *place) {
    bytes(self, object(self, place, sizeof(Slot)), sizeof(Slot));
}

static void entity(Stream *self, void *place) {
    Entity *it = object(self, place, sizeof *it);
    text(self, &it->symbol), text(self, &it->spelling);
    text(self, &it->overload), text(self, &it->problem), text(self, &it->name);
    list(self, &it->slots, slot), list(self, &it->parameters, member);
}

static void definition(Stream *self, void *place) {
    Definition *it = object(self, place, sizeof *it);
    VALUE(it->size);
    reference(self, &it->decl), reference(self, &it->body);
    text(self, &it->header), text(self, &it->real_type), text(self, &it->real_type_condition);
    text(self, &it->spelling_in_header);
}

static void check(Stream *self, void *place) {
    Check *it = object(self, place, sizeof *it);
    VALUE(it->kind), VALUE(it->value), VALUE(it->c_only);
    text(self, &it->subject), text(self, &it->path);
    text(self, &it->type), text(self, &it->other_type);
}

static void header_name(Stream *self, void *place) {
    HeaderName *it = object(self, place, sizeof *it);
    text(self, &it->name), text(self, &it->meaning);
}

static void shared_header(Stream *self, void *place) {
    SharedHeader *it = object(self, place, sizeof *it);
    text(self, &it->path), text(self, &it->problem);
    list(self, &it->names, header_name), list(self, &it->checks, check);
}

static void cxx_type(Stream *self, void *place) {
    CxxType *it = object(self, place, sizeof *it);
    reference(self, &it->decl), text(self, &it->name);
    list(self, &it->enumerators, text), list(self, &it->checks, check);
}

static void cxx_header(Stream *self, void *place) {
    CxxHeader *it = object(self, place, sizeof *it);
    VALUE(it->standard);
    text(self, &it->path), list(self, &it->files, text), list(self, &it->needs, text);
    list(self, &it->names, header_name), list(self, &it->types, cxx_type);
}

static void artifact(Stream *self, Artifact *it) {
    VALUE(it->size);
    bytes(self, object(self, &it->bytes, it->size), it->size);
    list(self, &it->inputs, text), text(self, &it->inputs_digest);
    list(self, &it->interface.kernels, entity), list(self, &it->interface.variables, entity);
    list(self, &it->header_names, text), list(self, &it->header_folders, text);
    list(self, &it->interface.headers, shared_header), list(self, &it->interface.notes, text);
    list(self, &it->interface.cxx_headers, cxx_header);
    list(self, &it->interface.forwards, reference);
    list(self, &it->interface.definitions, definition);
    EACH(Decl, decl, self->decls) {
        VALUE(decl->kind), VALUE(decl->size), VALUE(decl->pack), VALUE(decl->packed);
        text(self, &decl->name), text(self, &decl->alignment);
        type(self, &decl->type), reference(self, &decl->alias), list(self, &decl->members, member);
    }
}

GString *serialize(Artifact *it) {
    Stream stream = {pool_string(), NULL, pool_array(), pool_pointers()};
    artifact(&stream, it);
    return stream.written;
}

void deserialize(Artifact *it, const char *bytes) {
    artifact(&(Stream){NULL, bytes, pool_array(), pool_pointers()}, it);
}
