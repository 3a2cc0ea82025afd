#include "resolve/abi.h"

#include "model/syntax.h"

/* Two structs, unions or enums that stand in the same place. */
typedef struct {
    const Decl *a, *b;
    const char *title;
    bool compared;
    const Difference *difference;
    GPtrArray *reached; /* the pairs that its fields lead to */
    bool clean;         /* nothing that it reaches differs */
} TypePair;

struct Comparison {
    GHashTable *pairs; /* lists, by the first of the two */
};

Comparison *comparison_new(void) {
    Comparison *self = POOL_NEW(Comparison);
    self->pairs = pool_pointers();
    return self;
}

GHashTable *functions_by_symbol(const Model *model) {
    GHashTable *functions = pool_names();
    EACH(Decl, decl, model->decls)
        if (decl->symbol && library_of(decl)->chosen)
            g_hash_table_insert(functions, (char *)decl->symbol, decl);
    return functions;
}

const char *tag_title(const Decl *tag) {
    if (tag->name)
        return pool_printf("%s %s", syntax_keyword(tag), tag->name);
    return tag->alias ? tag->alias->name : NULL;
}

static const Difference *difference(const char *kind, const char *text) {
    Difference *result = POOL_NEW(Difference);
    *result = (Difference){kind, text};
    return result;
}

static TypePair *pair_of(Comparison *self, const Decl *a, const Decl *b, const char *place) {
    GPtrArray *pairs = g_hash_table_lookup(self->pairs, a);
    if (!pairs)
        g_hash_table_insert(self->pairs, (void *)a, pairs = pool_array());
    EACH(TypePair, pair, pairs)
        if (pair->b == b)
            return pair;
    TypePair *pair = POOL_NEW(TypePair);
    *pair = (TypePair){
        .a = a, .b = b, .title = tag_title(a) ? tag_title(a) : place, .reached = pool_array()};
    g_ptr_array_add(pairs, pair);
    return pair;
}

/* Whether two types have one shape. The structs, unions and enums in them go to `reached`. */
static bool types_agree(Comparison *self, const Type *a, const Type *b, bool is_parameter,
                        const char *place, GPtrArray *reached) {
    a = type_resolve(a);
    b = type_resolve(b);
    bool a_points = a->kind == TYPE_POINTER || (is_parameter && a->kind == TYPE_ARRAY);
    bool b_points = b->kind == TYPE_POINTER || (is_parameter && b->kind == TYPE_ARRAY);
    if (a_points && b_points)
        return types_agree(self, a->inner, b->inner, false, place, reached);
    if (a->kind != b->kind || a->size != b->size)
        return false;
    if (a->kind == TYPE_NAMED) {
        bool opaque = !a->decl->members || !b->decl->members;
        if (!opaque && a->decl->kind == b->decl->kind && !is_platform(a->decl))
            g_ptr_array_add(reached, pair_of(self, a->decl, b->decl, place));
        return a->decl->kind == b->decl->kind &&
               (!opaque ||
                (!a->decl->members == !b->decl->members && same(a->decl->name, b->decl->name)));
    }
    if (a->kind == TYPE_FUNCTION) {
        if (a->parameters->len != b->parameters->len || a->variadic != b->variadic)
            return false;
        EACH(Member, parameter, a->parameters)
            if (!types_agree(self, parameter->type,
                             ((Member *)b->parameters->pdata[parameter_index])->type, true, place,
                             reached))
                return false;
    }
    return !a->inner || types_agree(self, a->inner, b->inner, false, place, reached);
}

static const char *type_text(const Type *type) {
    const Decl *tag = type->kind == TYPE_NAMED ? type->decl : NULL;
    if (tag && tag->kind != DECL_TYPEDEF && syntax_is_inline(tag))
        return pool_printf("an anonymous %s", syntax_keyword(tag));
    return g_strdelimit(syntax_declare(type, ""), "\n", ' ');
}

static bool is_filler(const char *name) {
    return g_regex_match_simple("reserved|^_*pad|^_*unused", name, G_REGEX_CASELESS, 0);
}

/* Members by name; anonymous ones by their count. */
static GHashTable *index_members(const Decl *decl, GPtrArray *keys) {
    GHashTable *members = pool_names();
    unsigned anonymous = 0;
    EACH(Member, member, decl->members) {
        char *key =
            *member->name ? (char *)member->name : pool_printf("(anonymous %u)", ++anonymous);
        g_hash_table_insert(members, key, member);
        g_ptr_array_add(keys, key);
    }
    return members;
}

/* A last enumerator such as CU_DEVICE_ATTRIBUTE_MAX only counts the others. */
static bool is_counter(const Decl *decl, const Member *enumerator) {
    EACH(Member, other, decl->members)
        if (other->value > enumerator->value && other->value < G_MAXINT32)
            return false;
    return g_regex_match_simple("(max|counts?|size|end|last)$|(^|_|[a-z](?-i:(?=N)))num",
                                enumerator->name, G_REGEX_CASELESS, 0);
}

/* Such as cudaDevAttrReserved96, which holds the place of an enumerator that was withdrawn. */
static bool is_placeholder(const Decl *decl, const Member *member) {
    if (decl->kind == DECL_UNION)
        return is_filler(member->name);
    return g_regex_match_simple("(reserved|unused)[_0-9]*$", member->name, G_REGEX_CASELESS, 0) ||
           is_counter(decl, member);
}

/* A member of `decl` with this value or offset, whose name the other side lacks, or NULL. */
static const Member *member_of_its_own(const Decl *decl, int64_t value, GHashTable *others) {
    const Member *found = NULL;
    EACH(Member, member, decl->members) {
        if (member->value != value || !*member->name)
            continue;
        bool shared = g_hash_table_contains(others, member->name);
        if (shared && decl->kind == DECL_ENUM) /* the rest are further names for it */
            return NULL;
        if (!shared && !found && !is_placeholder(decl, member))
            found = member;
    }
    return found;
}

/* An enum's value, or a union's place, that each side has given to something else. */
static const char *meaning_change(const TypePair *pair) {
    GHashTable *a_names = index_members(pair->a, pool_array()),
               *b_names = index_members(pair->b, pool_array());
    EACH(Member, member, pair->a->members) {
        if (g_hash_table_contains(b_names, member->name))
            continue;
        const Member *a = member_of_its_own(pair->a, member->value, b_names),
                     *b = a ? member_of_its_own(pair->b, member->value, a_names) : NULL;
        if (b && pair->a->kind == DECL_UNION)
            return pool_printf("it holds %s against %s", a->name, b->name);
        if (b)
            return pool_printf("%s means %s against %s", decimal(a->value), a->name, b->name);
    }
    return NULL;
}

static const char *enum_change(const TypePair *pair) {
    GHashTable *others = index_members(pair->b, pool_array());
    EACH(Member, enumerator, pair->a->members) {
        const Member *other = g_hash_table_lookup(others, enumerator->name);
        if (other && other->value != enumerator->value &&
            !(is_counter(pair->a, enumerator) && is_counter(pair->b, other)))
            return pool_printf("%s is %s against %s", enumerator->name, decimal(enumerator->value),
                               decimal(other->value));
    }
    return NULL;
}

/* Goes through every field, so that all that the record reaches is known. */
static const char *record_change(Comparison *self, TypePair *pair) {
    GPtrArray *a_keys = pool_array(), *b_keys = pool_array(), *changes = pool_array();
    GHashTable *a_fields = index_members(pair->a, a_keys),
               *b_fields = index_members(pair->b, b_keys);
    bool is_struct = pair->a->kind == DECL_STRUCT;
    EACH(const char, key, a_keys) {
        const Member *a = g_hash_table_lookup(a_fields, key),
                     *b = g_hash_table_lookup(b_fields, key);
        if (is_filler(key) || (!b && !is_struct))
            continue;
        if (!b)
            g_ptr_array_add(changes, pool_printf("field %s is only in the first", key));
        else if (a->value != b->value || a->bits != b->bits)
            g_ptr_array_add(changes, pool_printf("field %s has another offset or width", key));
        else if (!types_agree(self, a->type, b->type, false, pool_printf("%s.%s", pair->title, key),
                              pair->reached))
            g_ptr_array_add(changes, pool_printf("field %s is %s against %s", key,
                                                 type_text(a->type), type_text(b->type)));
    }
    EACH(const char, key, b_keys)
        if (is_struct && !g_hash_table_contains(a_fields, key) && !is_filler(key))
            g_ptr_array_add(changes, pool_printf("field %s is only in the second", key));
    return changes->len ? changes->pdata[0] : NULL;
}

static const Difference *compare_pair(Comparison *self, TypePair *pair) {
    if (pair->compared)
        return pair->difference;
    pair->compared = true;
    const Decl *a = pair->a, *b = pair->b;
    const char *change = is_record(a) ? record_change(self, pair) : enum_change(pair);
    if (!change && a->kind != DECL_STRUCT)
        change = meaning_change(pair);
    if (a->size != b->size)
        change = pool_printf("size is %d bytes against %d", (int)a->size, (int)b->size);
    else if (a->actual_alignment != b->actual_alignment)
        change = pool_printf("alignment is %d against %d", (int)a->actual_alignment,
                             (int)b->actual_alignment);
    if (change)
        pair->difference = difference(is_record(a) ? "struct" : "enum",
                                      pool_printf("%s: %s", pair->title, change));
    return pair->difference;
}

const Difference *compare_tags(Comparison *self, const Decl *a, const Decl *b) {
    return compare_pair(self, pair_of(self, a, b, ""));
}

static void compare_reached(Comparison *self, GPtrArray *reached, GPtrArray *differences) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint before = differences->len;
    EACH(TypePair, pair, reached) {
        if (pair->clean || !g_hash_table_add(seen, pair))
            continue;
        if (compare_pair(self, pair))
            g_ptr_array_add(differences, (void *)pair->difference);
        g_ptr_array_extend(reached, pair->reached, NULL, NULL);
    }
    EACH(TypePair, pair, reached)
        pair->clean |= differences->len == before;
}

GPtrArray *compare_functions(Comparison *self, const Decl *a, const Decl *b) {
    GPtrArray *differences = pool_array(), *a_list = a->type->parameters,
              *b_list = b->type->parameters;
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    if (!same(a->symbol, b->symbol))
        g_ptr_array_add(differences,
                        (void *)difference("symbol", pool_printf("the symbol is %s against %s",
                                                                 a->symbol, b->symbol)));
    if (!types_agree(self, a->type->inner, b->type->inner, false, a->name, reached))
        g_ptr_array_add(differences,
                        (void *)difference("result", pool_printf("the result is %s against %s",
                                                                 type_text(a->type->inner),
                                                                 type_text(b->type->inner))));
    if (a_list->len != b_list->len || a->type->variadic != b->type->variadic)
        g_ptr_array_add(differences,
                        (void *)difference("parameter",
                                           pool_printf("it takes %u%s parameters against %u%s",
                                                       a_list->len, a->type->variadic ? "+" : "",
                                                       b_list->len, b->type->variadic ? "+" : "")));
    else
        EACH(Member, parameter, a_list) {
            const Member *other = b_list->pdata[parameter_index];
            if (!types_agree(self, parameter->type, other->type, true, a->name, reached))
                g_ptr_array_add(differences,
                                (void *)difference("parameter",
                                                   pool_printf("parameter %u (%s) is %s against %s",
                                                               parameter_index + 1, parameter->name,
                                                               type_text(parameter->type),
                                                               type_text(other->type))));
        }
    compare_reached(self, reached, differences);
    return differences;
}
