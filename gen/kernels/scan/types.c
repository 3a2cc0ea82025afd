#include "kernels/scan/types.h"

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

/* A struct, union, enum or typedef that was met. */
typedef struct {
    Decl *decl;
    bool examined;
    const char *problem;
} Known;

static Type *restate(Translator *self, CXType type, bool pointed_to);

Translator *translator_new(const KernelScan *scan) {
    Translator *self = POOL_NEW(Translator);
    scan->interface->forwards = pool_array();
    scan->interface->definitions = pool_array();
    *self = (Translator){.scan = scan,
                         .known = pool_pointers(),
                         .taken = pool_names(),
                         .pointed_to = pool_own(g_array_new(FALSE, FALSE, sizeof(CXType)),
                                                (GDestroyNotify)g_array_unref)};
    return self;
}

static const char *spelling_of(CXType type) {
    return take_string(clang_getTypeSpelling(type));
}

/* Newer versions of libclang lead to a forward declaration, if one came first. */
static CXCursor definition_of(CXType type) {
    CXCursor declaration = clang_getTypeDeclaration(type);
    CXCursor definition = clang_getCursorDefinition(declaration);
    return clang_Cursor_isNull(definition) ? declaration : definition;
}

static const char *file_of(CXCursor cursor) {
    return file_at(clang_getCursorLocation(cursor));
}

static bool is_users(const Translator *self, CXCursor cursor) {
    return is_users_file(self->scan, file_of(cursor));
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

static Known *known_for(Translator *self, CXCursor cursor) {
    void *identity = (void *)clang_getCanonicalCursor(cursor).data[0];
    Known *known = g_hash_table_lookup(self->known, identity);
    if (!known)
        g_hash_table_insert(self->known, identity, known = POOL_NEW(Known));
    return known;
}

/* "a_b", with an underscore more if both a::b and a_b are in use. */
static const char *claim_name(Translator *self, const char *spelling) {
    const char *name = name_for_c(identifier_for(spelling));
    while (!g_hash_table_add(self->taken, (char *)name))
        name = pool_printf("%s_", name);
    return name;
}

/* With its scopes and template arguments, or the typedef that names it. NULL if nothing does. */
static const char *qualified_name(CXCursor cursor) {
    const char *name = spelling_of(clang_getCursorType(cursor));
    return strstr(name, " at ") ? NULL : name;
}

static Decl *tag_new(Translator *self, DeclKind kind, const char *spelling, bool tagged) {
    const char *name = spelling ? claim_name(self, spelling) : NULL;
    Decl *decl = decl_new(kind, tagged ? name : NULL);
    if (name && !tagged) {
        decl->alias = decl_new(DECL_TYPEDEF, name);
        decl->alias->type = named(decl);
    }
    return decl;
}

static Definition *define(Translator *self, Decl *decl, CXCursor cursor) {
    Definition *definition = POOL_NEW(Definition);
    definition->decl = decl->alias ? decl->alias : decl;
    definition->body = decl->kind == DECL_TYPEDEF ? NULL : decl;
    definition->header = shared_header_of(self->scan, cursor, definition->decl->name);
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
    g_autoptr(GArray) children = children_of(cursor);
    for (guint i = 0; i < children->len; i++) {
        CXCursor child = g_array_index(children, CXCursor, i);
        if (child.kind != CXCursor_EnumConstantDecl)
            continue;
        int64_t value = *base->spelling == 'u'
                            ? (int64_t)clang_getEnumConstantDeclUnsignedValue(child)
                            : clang_getEnumConstantDeclValue(child);
        if (value > G_MAXINT32 || value < (*base->spelling == 'u' ? 0 : G_MININT32)) {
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
    Definition *definition = define(self, result, cursor);
    definition->body = constants->len > 0 ? decl : NULL;
    if (!plain && has_tag(cursor)) /* in C, the header gives no type of the bare name */
        definition->header = NULL;
    return result;
}

static Type *restate_enum(Translator *self, CXCursor cursor) {
    Type *base = restate_number(self, clang_getCanonicalType(clang_getEnumDeclIntegerType(cursor)));
    const char *spelling = qualified_name(cursor);
    if (!base || !spelling || !is_users(self, cursor))
        return base;
    Known *known = known_for(self, cursor);
    if (!known->decl)
        known->decl = define_enum(self, cursor, spelling, base);
    return named(known->decl);
}

static enum CXVisitorResult collect_field(CXCursor field, CXClientData fields) {
    g_array_append_val((GArray *)fields, field);
    return CXVisit_Continue;
}

static void prefer_real_type(Definition *definition, CXCursor cursor, const char *spelling) {
    for (size_t i = 0; i < G_N_ELEMENTS(toolkit_headers); i++)
        if (g_str_has_prefix(toolkit_headers[i].header,
                             base_name(file_of(cursor)))) { /* .h or .hpp */
            definition->real_type = spelling;
            definition->real_type_condition = toolkit_headers[i].condition;
        }
}

/* Returns why it cannot be defined, or NULL. */
static const char *define_record(Translator *self, Decl *record, CXType type) {
    CXCursor cursor = definition_of(type);
    const char *spelling = qualified_name(cursor);
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    const char *obstacle = "libclang cannot read";
    if (clang_Type_getSizeOf(type) >= 0 && !clang_isInvalidDeclaration(cursor)) {
        clang_Type_visitFields(type, collect_field, fields);
        obstacle = record_obstacle(cursor, fields, is_users(self, cursor));
    }
    record->members = pool_array();
    for (guint i = 0; !obstacle && i < fields->len; i++) {
        CXCursor field = g_array_index(fields, CXCursor, i);
        Member *member = member_new(name_for_c(field_name(field)),
                                    restate(self, clang_getCursorType(field), false));
        if (!member->type)
            return self->problem;
        member->type->qualifiers = 0; /* so that a program can fill it in */
        member->bits = clang_getFieldDeclBitWidth(field);
        member->value = clang_Type_getOffsetOf(type, member->name);
        g_ptr_array_add(record->members, member);
    }
    if (!obstacle && !record_reproduce_layout(record, type, fields))
        obstacle = "has a layout that C cannot repeat";
    if (obstacle)
        return pool_printf("needs %s, which %s", spelling ? spelling : "an unnamed type", obstacle);
    Definition *definition = spelling ? define(self, record, cursor) : NULL;
    if (definition && !is_users(self, cursor))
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
    bool users = is_users(self, cursor), tagged = spelling && has_tag(cursor);
    if (pointed_to && !users)
        return tagged && same(spelling, identifier_for(spelling))
                   ? named(declare_forward(self, decl_new(kind_of(cursor), spelling)))
                   : NULL;
    Known *known = known_for(self, cursor);
    if (!known->decl)
        known->decl = tag_new(self, kind_of(cursor),
                              users || !spelling
                                  ? spelling
                                  : pool_printf("cuda_dyn_%s", spelling + strspn(spelling, "_")),
                              users && tagged);
    if (pointed_to && tagged) {
        g_array_append_val(self->pointed_to, type);
        return named(declare_forward(self, known->decl));
    }
    if (pointed_to && !spelling)
        return NULL;
    if (!known->examined) {
        known->examined = true;
        known->problem = define_record(self, known->decl, type);
    }
    return known->problem ? refuse(self, known->problem) : named(known->decl);
}

/* Not if it would only repeat a name, or stand for an unnamed type or one of the toolkit's. */
static bool is_worth_a_typedef(const Translator *self, const Type *target, const char *name) {
    const Decl *tag = type_tag(target);
    const char *tag_name = !tag ? NULL : tag->alias ? tag->alias->name : tag->name;
    return !tag ? !target->decl || !same(target->decl->name, name)
                : tag_name && g_hash_table_contains(self->taken, tag_name) &&
                      !same(tag_name, name) && !same(target->decl->name, name);
}

/* The user's own typedefs are kept, so that a program can use them too. */
static Type *restate_typedef(Translator *self, CXType type, bool pointed_to) {
    CXCursor cursor = definition_of(type), scope = clang_getCursorSemanticParent(cursor);
    const char *name = take_string(clang_getCursorSpelling(cursor));
    if (clang_isInvalidDeclaration(cursor))
        return refuse(self, pool_printf("needs %s, which libclang cannot read", name));
    if (!is_users(self, cursor) && is_one_of(name, standard_names))
        return spelled(name);
    Type *target = restate(self, clang_getTypedefDeclUnderlyingType(cursor), pointed_to);
    const char *spelling = spelling_of(clang_getCursorType(cursor));
    if (!target || !is_users(self, cursor) || target->qualifiers ||
        (scope.kind != CXCursor_TranslationUnit && !is_plain_scope(scope)) ||
        !is_worth_a_typedef(self, target, identifier_for(spelling)))
        return target;
    Known *known = known_for(self, cursor);
    if (!known->decl) {
        known->decl = decl_new(DECL_TYPEDEF, claim_name(self, spelling));
        known->decl->type = target;
        define(self, known->decl, cursor);
    }
    return named(known->decl);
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

void translator_finish(Translator *self) {
    for (guint i = 0; i < self->pointed_to->len; i++)
        restate_record(self, g_array_index(self->pointed_to, CXType, i), false);
}
