/* An interface as a GVariant, for the cache. Its structs point to each other in cycles, so they
 * are numbered and their fields stand in one array. A field needs only its entry below. */
#include <stddef.h>

#include "kernels/interface.h"

enum { MOST_FIELDS = 9 };

typedef struct Shape Shape;

typedef struct {
    enum { END, FLAG, INT, INT64, POINTER, LIST } kind;
    size_t offset;
    const Shape *target; /* of a pointer, or of a list's items; NULL for text */
} Field;

struct Shape {
    size_t size;
    Field fields[MOST_FIELDS + 1];
};

#define FIELD(kind, Struct, field, target)                                                         \
    { kind, offsetof(Struct, field), target }
#define NUMBER(kind, Struct, field) FIELD(kind, Struct, field, NULL)
#define TEXT(Struct, field) FIELD(POINTER, Struct, field, NULL)
#define TEXTS(Struct, field) FIELD(LIST, Struct, field, NULL)
#define ONE(Struct, field, shape) FIELD(POINTER, Struct, field, &(shape))
#define MANY(Struct, field, shape) FIELD(LIST, Struct, field, &(shape))

static const Shape decl;
static const Shape type = {sizeof(Type),
                           {NUMBER(INT, Type, kind), NUMBER(INT, Type, qualifiers),
                            NUMBER(INT64, Type, size), TEXT(Type, spelling), ONE(Type, inner, type),
                            ONE(Type, decl, decl)}};
static const Shape member = {sizeof(Member),
                             {TEXT(Member, name), ONE(Member, type, type),
                              NUMBER(INT64, Member, value), NUMBER(INT, Member, bits),
                              TEXT(Member, alignment)}};
static const Shape decl = {sizeof(Decl),
                           {NUMBER(INT, Decl, kind), TEXT(Decl, name), ONE(Decl, type, type),
                            MANY(Decl, members, member), NUMBER(INT64, Decl, size),
                            TEXT(Decl, alignment), NUMBER(FLAG, Decl, packed),
                            NUMBER(INT, Decl, pack), ONE(Decl, alias, decl)}};
static const Shape slot = {sizeof(Slot), {NUMBER(INT64, Slot, size), NUMBER(INT, Slot, kind)}};
static const Shape entity = {sizeof(Entity),
                             {TEXT(Entity, symbol), TEXT(Entity, spelling), TEXT(Entity, overload),
                              MANY(Entity, slots, slot), MANY(Entity, parameters, member),
                              TEXT(Entity, problem), TEXT(Entity, name)}};
static const Shape definition = {sizeof(Definition),
                                 {ONE(Definition, decl, decl), ONE(Definition, body, decl),
                                  NUMBER(INT64, Definition, size), TEXT(Definition, header),
                                  TEXT(Definition, spelling_in_header), TEXT(Definition, real_type),
                                  TEXT(Definition, real_type_condition)}};
static const Shape check = {sizeof(Check),
                            {NUMBER(INT, Check, kind), TEXT(Check, subject), TEXT(Check, path),
                             TEXT(Check, type), TEXT(Check, other_type),
                             NUMBER(INT64, Check, value), NUMBER(FLAG, Check, c_only)}};
static const Shape header_name = {sizeof(HeaderName),
                                  {TEXT(HeaderName, name), TEXT(HeaderName, meaning)}};
static const Shape shared_header = {
    sizeof(SharedHeader),
    {TEXT(SharedHeader, path), MANY(SharedHeader, names, header_name),
     MANY(SharedHeader, checks, check), TEXT(SharedHeader, problem)}};
static const Shape cxx_type = {sizeof(CxxType),
                               {ONE(CxxType, decl, decl), TEXT(CxxType, name),
                                TEXTS(CxxType, enumerators), MANY(CxxType, checks, check)}};
static const Shape cxx_header = {sizeof(CxxHeader),
                                 {TEXT(CxxHeader, path), MANY(CxxHeader, names, header_name),
                                  MANY(CxxHeader, types, cxx_type), TEXTS(CxxHeader, files),
                                  TEXTS(CxxHeader, needs), NUMBER(INT64, CxxHeader, standard)}};
static const Shape interface = {
    sizeof(Interface),
    {MANY(Interface, kernels, entity), MANY(Interface, variables, entity),
     MANY(Interface, headers, shared_header), MANY(Interface, cxx_headers, cxx_header),
     TEXTS(Interface, notes), MANY(Interface, forwards, decl),
     MANY(Interface, definitions, definition)}};

/* The structs in the order in which they are first pointed to, which is the same in reading. */
typedef struct {
    GPtrArray *structs, *shapes;
    GHashTable *numbers; /* from 1, by struct */
} Graph;

static void add_struct(Graph *self, void *it, const Shape *shape) {
    g_ptr_array_add(self->structs, it);
    g_ptr_array_add(self->shapes, (void *)shape);
    g_hash_table_insert(self->numbers, it, GUINT_TO_POINTER(self->structs->len));
}

static GVariant *pack_pointer(Graph *self, void *it, const Shape *shape) {
    if (!shape)
        return g_variant_new("m^ay", it);
    if (it && !g_hash_table_contains(self->numbers, it))
        add_struct(self, it, shape);
    return g_variant_new_uint32(GPOINTER_TO_UINT(g_hash_table_lookup(self->numbers, it)));
}

static void *unpack_pointer(Graph *self, GVariant *value, const Shape *shape) {
    if (!shape) {
        char *text = NULL;
        g_variant_get(value, "m^ay", &text);
        return pool_take(text);
    }
    guint number = g_variant_get_uint32(value);
    if (number > self->structs->len)
        add_struct(self, pool_alloc(shape->size), shape);
    return number ? self->structs->pdata[number - 1] : NULL;
}

static GVariant *pack_list(Graph *self, GPtrArray *items, const Shape *shape) {
    g_autoptr(GVariantBuilder) list = items ? g_variant_builder_new(G_VARIANT_TYPE("av")) : NULL;
    for (guint i = 0; items && i < items->len; i++)
        g_variant_builder_add(list, "v", pack_pointer(self, items->pdata[i], shape));
    return g_variant_new("mav", list);
}

static GPtrArray *unpack_list(Graph *self, GVariant *value, const Shape *shape) {
    g_autoptr(GVariantIter) list = NULL;
    g_variant_get(value, "mav", &list);
    GPtrArray *items = list ? pool_array() : NULL;
    for (GVariant *item; list && g_variant_iter_loop(list, "v", &item);)
        g_ptr_array_add(items, unpack_pointer(self, item, shape));
    return items;
}

static GVariant *pack_field(Graph *self, const Field *field, void *place) {
    switch (field->kind) {
    case FLAG:
        return g_variant_new_boolean(*(bool *)place);
    case INT:
        return g_variant_new_int32(*(int *)place);
    case INT64:
        return g_variant_new_int64(*(int64_t *)place);
    case POINTER:
        return pack_pointer(self, *(void **)place, field->target);
    default:
        return pack_list(self, *(GPtrArray **)place, field->target);
    }
}

static void unpack_field(Graph *self, const Field *field, void *place, GVariant *value) {
    if (field->kind == FLAG)
        *(bool *)place = g_variant_get_boolean(value);
    else if (field->kind == INT)
        *(int *)place = g_variant_get_int32(value);
    else if (field->kind == INT64)
        *(int64_t *)place = g_variant_get_int64(value);
    else if (field->kind == POINTER)
        *(void **)place = unpack_pointer(self, value, field->target);
    else
        *(GPtrArray **)place = unpack_list(self, value, field->target);
}

GVariant *interface_to_variant(Interface *root) {
    Graph graph = {pool_array(), pool_array(), pool_pointers()};
    add_struct(&graph, root, &interface);
    g_autoptr(GVariantBuilder) values = g_variant_builder_new(G_VARIANT_TYPE("av"));
    EACH(const Shape, shape, graph.shapes) {
        char *it = graph.structs->pdata[shape_index];
        for (const Field *field = shape->fields; field->kind != END; field++)
            g_variant_builder_add(values, "v", pack_field(&graph, field, it + field->offset));
    }
    return g_variant_builder_end(values);
}

void interface_from_variant(Interface *root, GVariant *variant) {
    Graph graph = {pool_array(), pool_array(), pool_pointers()};
    add_struct(&graph, root, &interface);
    gsize next = 0;
    EACH(const Shape, shape, graph.shapes) {
        char *it = graph.structs->pdata[shape_index];
        for (const Field *field = shape->fields; field->kind != END; field++) {
            g_autoptr(GVariant) value = NULL;
            g_variant_get_child(variant, next++, "v", &value);
            unpack_field(&graph, field, it + field->offset, value);
        }
    }
}
