/* Restates C++ types in C, with the layout that they have on the device. A translator walks from
 * each parameter through all the types that it reaches, and adds a Definition to the interface for
 * each that has a name. What C cannot express is refused, unless it lies behind a pointer. */
#include "kernels/scan/readers.h"

#include "base/template.h"
#include "base/tokens.h"
#include "model/syntax.h"

enum { DEEPEST = 256 };

static const char standard_names[] = "size_t ptrdiff_t intptr_t uintptr_t int8_t uint8_t int16_t "
                                     "uint16_t int32_t uint32_t int64_t uint64_t";

/* A program may or may not have the toolkit's types, so they are restated under other names.
 * Where it does have one of these, that name stands for the real type. */
static const struct {
    const char *header, *condition;
} toolkit_headers[] = {
    {"vector_types.h", "defined(__VECTOR_TYPES_H__)"},
    {"cuda.h", "defined(__cuda_cuda_h__)"},
    {"cuda_fp16.hpp", "defined(__cplusplus) && defined(__CUDA_FP16_H__)"},
    {"cuda_bf16.hpp", "defined(__cplusplus) && defined(__CUDA_BF16_H__)"},
};

static Type *restate(Translator *self, CXType type, bool pointed_to);

Translator *translator_new(const KernelScan *scan) {
    Translator *self = POOL_NEW(Translator);
    scan->interface->forwards = pool_array();
    scan->interface->definitions = pool_array();
    scan->interface->notes = pool_array();
    *self = (Translator){.scan = scan,
                         .reached = pool_array(),
                         .reached_by_decl = pool_pointers(),
                         .taken = pool_names(),
                         .pointed_to = pool_own(g_array_new(FALSE, FALSE, sizeof(CXType)),
                                                (GDestroyNotify)g_array_unref)};
    return self;
}

static Type *refuse(Translator *self, const char *problem) {
    self->problem = problem;
    return NULL;
}

static Type *type_of(Type type) {
    return memcpy(POOL_NEW(Type), &type, sizeof type);
}

static Type *spelled(const char *spelling) {
    return type_of((Type){same(spelling, "void") ? TYPE_VOID : TYPE_SIGNED, .spelling = spelling});
}

static Type *named(Decl *decl) {
    return type_of((Type){TYPE_NAMED, .decl = decl});
}

static Type *derived(TypeKind kind, Type *inner, int64_t size) {
    return inner ? type_of((Type){kind, .inner = inner, .size = size}) : NULL;
}

static Decl *decl_new(DeclKind kind, const char *name) {
    Decl *decl = POOL_NEW(Decl);
    decl->kind = kind;
    decl->name = name;
    return decl;
}

static Reached *reach(Translator *self, CXCursor cursor) {
    void *identity = identity_of(cursor);
    Reached *reached = g_hash_table_lookup(self->reached_by_decl, identity);
    if (reached)
        return reached;
    reached = POOL_NEW(Reached);
    *reached = (Reached){cursor, .left_out = pool_array()};
    g_hash_table_insert(self->reached_by_decl, identity, reached);
    g_ptr_array_add(self->reached, reached);
    return reached;
}

/* "a_b" for a::b, with an underscore more for as long as that is in use. */
static const char *claim_name(Translator *self, const char *spelling) {
    const char *wanted = identifier_for(spelling), *name = name_for_c(wanted);
    while (is_reserved_name(self->scan, name) || !g_hash_table_add(self->taken, (char *)name))
        name = pool_printf("%s_", name);
    if (!same(name, wanted))
        g_ptr_array_add(self->scan->interface->notes,
                        pool_printf("the name %s is taken in C, so %s is called %s", wanted,
                                    spelling + strspn(spelling, ":"), name));
    return name;
}

static Decl *tag_new(Translator *self, DeclKind kind, const char *spelling, bool tagged) {
    Decl *decl = decl_new(kind, spelling ? claim_name(self, spelling) : NULL);
    if (spelling && !tagged)
        drop_tag(decl);
    return decl;
}

static Definition *define(Translator *self, Decl *decl, CXCursor cursor) {
    Definition *definition = POOL_NEW(Definition);
    definition->decl = decl->alias ? decl->alias : decl;
    definition->body = decl->kind == DECL_TYPEDEF ? NULL : decl;
    reach(self, cursor)->definition = definition;
    /* A typedef may name a struct that C never sees defined. One that is defined has its check. */
    if (definition->body || !is_record(type_tag(decl->type)))
        definition->size = MAX(clang_Type_getSizeOf(clang_getCursorType(cursor)), 0);
    g_ptr_array_add(self->scan->interface->definitions, definition);
    return definition;
}

/* By its width where that is not the same in every C: long has 32 bits on Windows. */
static Type *restate_number(Translator *self, CXType type) {
    long long bits = clang_Type_getSizeOf(type) * 8;
    if (type.kind == CXType_Long || type.kind == CXType_WChar)
        return spelled(pool_printf("int%lld_t", bits));
    if (type.kind == CXType_ULong || type.kind == CXType_Char16 || type.kind == CXType_Char32)
        return spelled(pool_printf("uint%lld_t", bits));
    const char *spelling = unqualified_spelling(type);
    if (type.kind >= CXType_Void && type.kind <= CXType_Double && bits <= 64)
        return spelled(spelling);
    bool reference = type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
    return refuse(self, reference ? "is or holds a reference"
                                  : pool_printf("needs %s, which portable C lacks", spelling));
}

/* C's enums are ints, so one of another size is a typedef beside its constants. */
static Decl *define_enum(Translator *self, CXCursor cursor, const char *spelling, Type *base) {
    bool plain = clang_Type_getSizeOf(clang_getCursorType(cursor)) == sizeof(int);
    const char *scope = replace_matches(spelling, "(^|::)[^:]*$", "");
    GPtrArray *constants = pool_array();
    g_autoptr(GArray) children = children_of_kind(cursor, CXCursor_EnumConstantDecl);
    for (guint i = 0; i < children->len; i++) {
        CXCursor child = g_array_index(children, CXCursor, i);
        int64_t value = enumerator_value(child);
        if (value > G_MAXINT32 || value < (is_unsigned(integer_type_of(cursor)) ? 0 : G_MININT32)) {
            g_ptr_array_add(reach(self, cursor)->left_out, (char *)field_name(child));
            plain = false;
            continue;
        }
        const char *name = claim_name(
            self, pool_printf("%s::%s", clang_EnumDecl_isScoped(cursor) ? spelling : scope,
                              take_string(clang_getCursorSpelling(child))));
        Member *constant = member_new(name, NULL);
        constant->value = value;
        g_ptr_array_add(constants, constant);
    }
    plain &= constants->len > 0;
    Decl *decl = tag_new(self, DECL_ENUM, plain ? spelling : NULL, has_tag(cursor)), *result = decl;
    decl->members = constants;
    decl->type = spelled("int");
    decl->size = sizeof(int);
    if (!plain) {
        result = decl_new(DECL_TYPEDEF, claim_name(self, spelling));
        result->type = base;
    }
    define(self, result, cursor)->body = constants->len > 0 ? decl : NULL;
    return result;
}

static Type *restate_enum(Translator *self, CXCursor cursor) {
    Type *base = restate_number(self, integer_type_of(cursor));
    const char *spelling = qualified_name(cursor);
    if (!base || !is_users(self->scan, cursor))
        return base;
    Reached *reached = reach(self, cursor);
    if (spelling && !reached->decl)
        reached->decl = define_enum(self, cursor, spelling, base);
    g_autoptr(GArray) children = spelling || reached->examined ? NULL : children_of(cursor);
    for (guint i = 0; children && i < children->len; i++)
        g_ptr_array_add(reached->left_out,
                        (char *)field_name(g_array_index(children, CXCursor, i)));
    reached->examined = true;
    return spelling ? named(reached->decl) : base;
}

static void prefer_real_type(Definition *definition, CXCursor cursor, const char *spelling) {
    for (size_t i = 0; i < G_N_ELEMENTS(toolkit_headers); i++)
        if (g_str_has_prefix(toolkit_headers[i].header,
                             base_name(file_of(cursor)))) { /* .h or .hpp */
            definition->real_type = spelling;
            definition->real_type_condition = toolkit_headers[i].condition;
        }
}

static Member *restate_field(Translator *self, CXCursor field) {
    CXType type = clang_getCursorType(field), bare = clang_getCanonicalType(type);
    Member *member = member_new(field_name(field), restate(self, type, false));
    member->bits = clang_getFieldDeclBitWidth(field);
    /* C's enums may be signed, and would then read their highest bit as a sign. */
    if (member->type && member->bits >= 0 && bare.kind == CXType_Enum)
        member->type = restate_number(self, integer_type_of(definition_of(bare)));
    if (member->type)
        member->type->qualifiers = 0; /* so that a program can fill it in */
    return member->type ? member : NULL;
}

/* The fields of an anonymous member share the scope of the record around it. */
static void list_fields(const Decl *record, GPtrArray *fields) {
    EACH(Member, field, record->members)
        if (*field->name)
            g_ptr_array_add(fields, field);
        else if (is_record(type_tag(field->type)))
            list_fields(type_tag(field->type), fields);
}

/* A field that has to change its name never takes that of another. */
static void name_fields(const Decl *record) {
    GPtrArray *fields = pool_array();
    GHashTable *taken = pool_names();
    list_fields(record, fields);
    EACH(Member, field, fields)
        g_hash_table_add(taken, (char *)field->name);
    EACH(Member, field, fields) {
        if (same(name_for_c(field->name), field->name))
            continue;
        field->name = name_for_c(field->name);
        while (!g_hash_table_add(taken, (char *)field->name))
            field->name = pool_printf("%s_", field->name);
    }
}

/* Returns why it cannot be defined, or NULL. */
static const char *define_record(Translator *self, Decl *record, CXType type) {
    CXCursor cursor = definition_of(type);
    const char *spelling = qualified_name(cursor);
    record->size = MAX(clang_Type_getSizeOf(type), 0);
    bool readable = clang_Type_getSizeOf(type) >= 0 && !clang_isInvalidDeclaration(cursor);
    g_autoptr(GArray) fields = readable ? fields_of(type) : NULL;
    const char *obstacle = fields ? record_obstacle(cursor, fields, is_users(self->scan, cursor))
                                  : "libclang cannot read";
    record->members = pool_array();
    for (guint i = 0; fields && !obstacle && i < fields->len; i++) {
        Member *member = restate_field(self, g_array_index(fields, CXCursor, i));
        if (!member)
            return self->problem;
        g_ptr_array_add(record->members, member);
    }
    if (!obstacle && !record_reproduce_layout(record, type, fields))
        obstacle = "has a layout that C cannot repeat";
    if (obstacle)
        return pool_printf("needs %s, which %s", spelling ? spelling : "an unnamed type", obstacle);
    if (!clang_Cursor_isAnonymousRecordDecl(cursor))
        name_fields(record);
    Definition *definition = spelling ? define(self, record, cursor) : NULL;
    if (definition && !is_users(self->scan, cursor))
        prefer_real_type(definition, cursor, spelling);
    return NULL;
}

static DeclKind kind_of(CXCursor record) {
    return record.kind == CXCursor_UnionDecl ? DECL_UNION : DECL_STRUCT;
}

static Decl *declare_forward(Translator *self, Decl *record) {
    g_ptr_array_add(self->scan->interface->forwards, record);
    return record;
}

/* A pointer needs no definition, and may be part of a cycle; so that waits until the end. */
static Type *restate_record(Translator *self, CXType type, bool pointed_to) {
    CXCursor cursor = definition_of(type);
    const char *spelling = qualified_name(cursor);
    bool users = is_users(self->scan, cursor), tagged = spelling && has_tag(cursor);
    if (pointed_to && !users && spelling)
        reach(self, cursor)->foreign_pointee = true;
    if (pointed_to && !users)
        return tagged && same(spelling, identifier_for(spelling))
                   ? named(declare_forward(self, decl_new(kind_of(cursor), spelling)))
                   : NULL;
    Reached *reached = reach(self, cursor);
    if (!reached->decl)
        reached->decl = tag_new(self, kind_of(cursor),
                                users || !spelling ? spelling
                                                   : pool_printf(prefixed("cuda_dyn_%s"),
                                                                 spelling + strspn(spelling, "_")),
                                users && tagged);
    if (pointed_to && tagged) {
        g_array_append_val(self->pointed_to, type);
        return named(declare_forward(self, reached->decl));
    }
    if (pointed_to && !spelling)
        return NULL;
    if (!reached->examined) {
        reached->examined = true;
        reached->problem = define_record(self, reached->decl, type);
    }
    return reached->problem ? refuse(self, reached->problem) : named(reached->decl);
}

/* Not if it would only repeat a name, such as uint8_t, or stand for an unnamed type or one of the
 * toolkit's. */
static bool is_worth_a_typedef(const Translator *self, const Type *target, const char *name) {
    const Decl *tag = type_tag(target);
    const char *tag_name = !tag ? NULL : tag->alias ? tag->alias->name : tag->name;
    return !tag ? !is_reserved_name(self->scan, name) &&
                      (!target->decl || !same(target->decl->name, name))
                : tag_name && g_hash_table_contains(self->taken, tag_name) &&
                      !same(tag_name, name) && !same(target->decl->name, name);
}

/* The user's own typedefs are kept, so that a program can use them too. */
static Type *restate_typedef(Translator *self, CXType type, bool pointed_to) {
    CXCursor cursor = definition_of(type), scope = clang_getCursorSemanticParent(cursor);
    const char *name = take_string(clang_getCursorSpelling(cursor));
    if (clang_isInvalidDeclaration(cursor))
        return refuse(self, pool_printf("needs %s, which libclang cannot read", name));
    if (!is_users(self->scan, cursor) && is_one_of(name, standard_names))
        return spelled(name);
    Type *target = restate(self, clang_getTypedefDeclUnderlyingType(cursor), pointed_to);
    const char *spelling = take_string(clang_getTypeSpelling(clang_getCursorType(cursor)));
    if (!target || !is_users(self->scan, cursor) || target->qualifiers ||
        (scope.kind != CXCursor_TranslationUnit && !is_plain_scope(scope)) ||
        !is_worth_a_typedef(self, target, identifier_for(spelling)))
        return target;
    Reached *reached = reach(self, cursor);
    if (!reached->decl) {
        reached->decl = decl_new(DECL_TYPEDEF, claim_name(self, spelling));
        reached->decl->type = target;
        define(self, reached->decl, cursor);
    }
    return named(reached->decl);
}

/* Any address is as good as a pointer to void. */
static Type *pointer_to(Translator *self, CXType pointee) {
    Type *inner = restate(self, pointee, true);
    if (!inner) {
        inner = spelled("void");
        inner->qualifiers =
            clang_isConstQualifiedType(clang_getCanonicalType(pointee)) ? QUALIFIER_CONST : 0;
    }
    return derived(TYPE_POINTER, inner, 0);
}

static Type *restate_bare(Translator *self, CXType type, bool pointed_to) {
    CXType canonical = clang_getCanonicalType(type);
    switch (type.kind) {
    case CXType_Elaborated:
        return restate(self, clang_Type_getNamedType(type), pointed_to);
    case CXType_Typedef:
        return restate_typedef(self, type, pointed_to);
    case CXType_Pointer:
        return pointer_to(self, clang_getPointeeType(type));
    case CXType_ConstantArray:
        return clang_getArraySize(type) == 0
                   ? refuse(self, "holds an array without elements")
                   : derived(TYPE_ARRAY, restate(self, clang_getArrayElementType(type), false),
                             clang_getArraySize(type));
    case CXType_Record:
        return restate_record(self, canonical, pointed_to);
    case CXType_Enum:
        return restate_enum(self, definition_of(canonical));
    default:
        return type.kind != canonical.kind ? restate(self, canonical, pointed_to)
                                           : restate_number(self, canonical);
    }
}

static Type *restate(Translator *self, CXType type, bool pointed_to) {
    if (self->depth == DEEPEST)
        return refuse(self, "has a type that is nested too deeply");
    self->depth++;
    Type *result = restate_bare(self, type, pointed_to);
    self->depth--;
    if (result && result->kind != TYPE_ARRAY)
        result->qualifiers |= (clang_isConstQualifiedType(type) ? QUALIFIER_CONST : 0) |
                              (clang_isVolatileQualifiedType(type) ? QUALIFIER_VOLATILE : 0);
    return result;
}

Type *restate_parameter(Translator *self, CXType type, int64_t *size) {
    CXType canonical = clang_getCanonicalType(type);
    bool array = canonical.kind == CXType_ConstantArray || canonical.kind == CXType_IncompleteArray;
    *size = array ? (int64_t)sizeof(uint64_t) : clang_Type_getSizeOf(canonical);
    Type *result = array ? pointer_to(self, clang_getArrayElementType(
                                                type.kind == canonical.kind ? type : canonical))
                         : restate(self, type, false);
    if (result && result->decl && result->decl->kind != DECL_TYPEDEF &&
        syntax_is_inline(result->decl))
        return refuse(self, "has an unnamed type");
    if (result)
        result->qualifiers = 0;
    return result;
}

static void note_left_out(const KernelScan *scan, const Reached *type) {
    if (type->left_out->len == 0)
        return;
    EACH(const SharedHeader, header, scan->interface->headers)
        if (same(header->path, resolve_path(file_of(type->cursor))))
            return;
    g_ptr_array_add(
        scan->interface->notes,
        pool_printf("C does not get %s, since %s", array_join(type->left_out, ", "),
                    type->decl ? "its enumerators must fit an int" : "the enum has no name"));
}

void translator_finish(Translator *self) {
    for (guint i = 0; i < self->pointed_to->len; i++)
        restate_record(self, g_array_index(self->pointed_to, CXType, i), false);
    c_view_compare(self->scan, self->reached);
    EACH(const Reached, type, self->reached)
        note_left_out(self->scan, type);
}
