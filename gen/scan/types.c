/* Reads types, and the typedefs, structs, unions and enums behind them. */
#include "base/tokens.h"
#include "scan/prototypes.h"
#include "scan/view.h"

enum { DEEPEST = 256, MOST_PARTS = 4096, MOST_FIELDS = 65536 };

static void check_depth(unsigned depth) {
    if (depth > DEEPEST)
        fail("a type in the headers is nested more than %d deep, the limit. Simplify it.", DEEPEST);
}

/* Takes one from `budget` for each part of a canonical type, and stops when that is spent. */
static void count_parts(CXType type, int *budget) {
    if (type.kind == CXType_Invalid || --*budget < 0)
        return;
    count_parts(clang_getPointeeType(type), budget);
    count_parts(clang_getElementType(type), budget);
    count_parts(clang_Type_getValueType(type), budget);
    count_parts(clang_getResultType(type), budget);
    for (int i = 0; i < clang_getNumArgTypes(type); i++)
        count_parts(clang_getArgType(type, i), budget);
    for (int i = 0; i < clang_Type_getNumTemplateArguments(type); i++)
        count_parts(clang_Type_getTemplateArgumentAsType(type, i), budget);
}

static enum CXVisitorResult count_fields(CXCursor field, CXClientData data) {
    int *budget = data;
    CXType type = clang_getCanonicalType(clang_getCursorType(field));
    if (--*budget >= 0 && type.kind == CXType_Record)
        clang_Type_visitFields(type, count_fields, budget);
    return *budget < 0 ? CXVisit_Break : CXVisit_Continue;
}

/* A type that names an earlier one twice doubles with each line. libclang parses that quickly,
 * but writes the whole type out to spell it, and visits every inner field to give an offset. */
static void check_parts(CXType type) {
    int budget = MOST_PARTS;
    count_parts(clang_getCanonicalType(type), &budget);
    if (budget < 0)
        fail("the type %.100s has over %d parts when it is written out, the limit. Simplify it.",
             take_string(clang_getTypeSpelling(type)), MOST_PARTS);
}

static void check_fields(CXType record) {
    int budget = MOST_FIELDS;
    clang_Type_visitFields(record, count_fields, &budget);
    if (budget < 0)
        fail("%.100s has over %d fields with those of the structs within it, the limit. Simplify "
             "it.",
             take_string(clang_getTypeSpelling(record)), MOST_FIELDS);
}

static Type *builtin_type(View *self, CXType type) {
    CXType bare = clang_getCanonicalType(type);
    TypeKind kind = TYPE_EXOTIC;
    if (type.kind == CXType_Void)
        kind = TYPE_VOID;
    else if (type.kind >= CXType_Bool && type.kind <= CXType_ULongLong)
        kind = TYPE_UNSIGNED;
    else if (type.kind >= CXType_Char_S && type.kind <= CXType_LongLong)
        kind = TYPE_SIGNED;
    else if (type.kind == CXType_Float || type.kind == CXType_Double)
        kind = TYPE_FLOAT;
    else if (type.kind == CXType_LongDouble || type.kind == CXType_Complex ||
             type.kind == CXType_Int128 || type.kind == CXType_UInt128)
        kind = TYPE_WIDE;
    Type *result = type_new(kind);
    result->size = kind == TYPE_VOID ? 0 : clang_Type_getSizeOf(type);
    result->spelling = type.kind == CXType_Bool ? "bool" : unqualified_spelling(bare);
    if (same(result->spelling, "_Complex __float128")) /* which GCC does not take */
        result->spelling = "__typeof__((__float128)0 * (_Complex float)0)";
    self->model->uses_bool |= type.kind == CXType_Bool;
    return result;
}

/* Those of the attributes `names` that the text has, as C, or NULL. */
static const char *attributes_among(const char *text, const char *names) {
    GPtrArray *tokens = tokenize_string(text), *found = pool_array();
    EACH(Token, token, tokens)
        if (is_one_of(token->text, names))
            array_add_once(found, token->text);
    return found->len ? pool_printf("__attribute__((%s)) ", array_join(found, ", ")) : NULL;
}

static bool has_variable_length(CXType type) {
    for (type = clang_getCanonicalType(type); type.kind == CXType_ConstantArray;)
        type = clang_getArrayElementType(type);
    return type.kind == CXType_VariableArray;
}

/* The rows of `double a[n][m]` have a length that no prototype for C++ can state. */
static Type *inner_type(View *self, CXType inner) {
    if (!has_variable_length(inner))
        return view_type(self, inner);
    Type *anything = type_new(TYPE_VOID);
    anything->spelling = "void";
    anything->qualifiers =
        strstr(take_string(clang_getTypeSpelling(inner)), "const") ? QUALIFIER_CONST : 0;
    return anything;
}

/* Thousands of parameters share a few hundred types. A callback has its own, for its names. */
static Type *parameter_type(View *self, CXType type) {
    Type *known = g_hash_table_lookup(self->parameter_types, type.data[0]);
    if (!known || (self->restating && spells_parameters(known))) {
        known = view_type(self, type);
        g_hash_table_insert(self->parameter_types, type.data[0], known);
    }
    return known;
}

static Type *function_type(View *self, CXType type, const CXCursor *function) {
    Type *result = type_new(TYPE_FUNCTION);
    result->inner = parameter_type(self, clang_getResultType(type));
    result->parameters = pool_array();
    enum CXCallingConv convention = clang_getFunctionTypeCallingConv(type);
    if (convention != CXCallingConv_C)
        result->convention = attributes_among(
            take_string(clang_getTypeSpelling(clang_getCanonicalType(type))),
            "ms_abi sysv_abi vectorcall regcall preserve_most preserve_all aarch64_vector_pcs");
    result->unprototyped = !function && clang_getCanonicalType(type).kind == CXType_FunctionNoProto;
    /* libclang calls f() variadic, which C++ and C23 do not. */
    result->variadic = clang_getCanonicalType(type).kind == CXType_FunctionProto &&
                       clang_isFunctionTypeVariadic(type);
    for (int i = 0, count = clang_getNumArgTypes(type); i < count; i++) {
        /* A function that the compiler knows has the compiler's types, but its parameters have
         * the header's: va_list, not the struct behind it. */
        CXCursor written =
            function ? clang_Cursor_getArgument(*function, i) : clang_getNullCursor();
        CXType own = written.kind == CXCursor_ParmDecl ? clang_getCursorType(written)
                                                       : clang_getArgType(type, i);
        Member *parameter =
            member_new(take_string(clang_getCursorSpelling(written)), parameter_type(self, own));
        if (self->restating && function)
            name_parameters(parameter->type, written);
        g_ptr_array_add(result->parameters, parameter);
    }
    return result;
}

Type *view_function_type(View *self, CXCursor function) {
    return function_type(self, clang_getCursorType(function), &function);
}

static Type *unqualified_type(View *self, CXType type) {
    Type *result;
    switch (type.kind) {
    case CXType_Elaborated:
        return view_type(self, clang_Type_getNamedType(type));
    case CXType_Pointer:
        result = type_new(TYPE_POINTER);
        result->inner = inner_type(self, clang_getPointeeType(type));
        return result;
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray:
        result = type_new(TYPE_ARRAY);
        result->inner = inner_type(self, clang_getArrayElementType(type));
        result->kind = result->inner->kind == TYPE_VOID ? TYPE_POINTER : TYPE_ARRAY;
        result->size = clang_getArraySize(type);
        return result;
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        return function_type(self, type, NULL);
    case CXType_Typedef:
    case CXType_Record:
    case CXType_Enum:
        result = type_new(TYPE_NAMED);
        result->decl = view_type_decl(self, clang_getTypeDeclaration(type));
        result->decl->uses++;
        return result;
    default:
        /* typeof and the like */
        return type.kind != clang_getCanonicalType(type).kind
                   ? view_type(self, clang_getCanonicalType(type))
                   : builtin_type(self, type);
    }
}

Type *view_type(View *self, CXType type) {
    check_depth(++self->depth);
    if (self->depth == 1)
        check_parts(type);
    Type *result = unqualified_type(self, type);
    Type *qualified = result;
    while (qualified->kind == TYPE_ARRAY) /* an array's qualifiers are its elements' */
        qualified = qualified->inner;
    qualified->qualifiers |= (clang_isConstQualifiedType(type) ? QUALIFIER_CONST : 0) |
                             (clang_isVolatileQualifiedType(type) ? QUALIFIER_VOLATILE : 0) |
                             (clang_isRestrictQualifiedType(type) ? QUALIFIER_RESTRICT : 0);
    self->depth--;
    return result;
}

Decl *view_new_decl(View *self, DeclKind kind, const char *name, CXCursor cursor) {
    Decl *decl = POOL_NEW(Decl);
    decl->kind = kind;
    decl->name = decl->public_name = name;
    decl->header = view_locate(self, cursor, &decl->offset);
    decl->visibility = self->is_cxx ? SEEN_IN_CXX : SEEN_IN_C;
    if (!is_platform(decl))
        g_ptr_array_add(self->model->decls, decl);
    return decl;
}

/* The expression stays as written, since sizeof(long) differs on Windows. */
const char *view_alignment(CXCursor cursor) {
    GPtrArray *tokens = tokenize_string(print_cursor(cursor, false)), *expression = pool_array();
    long i = (long)tokens->len - 1;
    while (i >= 0 && !is_one_of(token_at(tokens, i), "aligned __aligned__ align _Alignas alignas"))
        i--;
    if (!same(token_at(tokens, i + 1), "("))
        return "16";
    int depth = 0;
    for (i += 2; i < (long)tokens->len && (depth > 0 || !same(token_at(tokens, i), ")")); i++) {
        depth += same(token_at(tokens, i), "(") - same(token_at(tokens, i), ")");
        g_ptr_array_add(expression, tokens->pdata[i]);
    }
    return tokens_text(expression);
}

/* Returns whether any attribute is written out. One that is not comes from #pragma pack. */
static bool read_layout_attributes(CXCursor cursor, const char **alignment, bool *packed) {
    if (!clang_Cursor_hasAttrs(cursor))
        return false;
    g_autoptr(GArray) children = children_of(cursor);
    bool written = false;
    for (guint i = 0; i < children->len; i++) {
        enum CXCursorKind kind = g_array_index(children, CXCursor, i).kind;
        written |= clang_isAttribute(kind) != 0;
        *packed |= kind == CXCursor_PackedAttr;
        if (kind == CXCursor_AlignedAttr)
            *alignment = view_alignment(cursor);
    }
    return written;
}

static void read_enumerators(View *self, Decl *decl, CXCursor cursor) {
    decl->type = view_type(self, integer_type_of(cursor));
    decl->size = decl->type->size;
    decl->members = pool_array();
    g_autoptr(GArray) children = children_of(cursor);
    for (guint i = 0; i < children->len; i++) {
        CXCursor child = g_array_index(children, CXCursor, i);
        decl->packed |= child.kind == CXCursor_PackedAttr;
        if (child.kind != CXCursor_EnumConstantDecl)
            continue;
        Member *enumerator = member_new(take_string(clang_getCursorSpelling(child)), NULL);
        enumerator->value = enumerator_value(child);
        g_ptr_array_add(decl->members, enumerator);
        g_hash_table_insert(self->model->names, (char *)enumerator->name, decl);
    }
}

static Decl *read_typedef(View *self, CXCursor cursor, const char *name) {
    Type *target = view_type(self, clang_getTypedefDeclUnderlyingType(cursor));
    Decl *decl = view_new_decl(self, DECL_TYPEDEF, name, cursor);
    decl->type = target;
    if (self->restating && !is_platform(decl)) {
        decl->size = clang_Type_getSizeOf(clang_getCursorType(cursor));
        decl->actual_alignment = clang_Type_getAlignOf(clang_getCursorType(cursor));
    }
    decl->depth = target->decl ? target->decl->depth + 1 : 0;
    check_depth(decl->depth);
    if (read_layout_attributes(cursor, &decl->alignment, &decl->packed) && self->restating)
        decl->attributes = attributes_among(print_cursor(cursor, false), "may_alias");
    if (self->restating && !is_platform(decl) && spells_parameters(target)) {
        name_parameters(target, cursor);
        decl->attributes = add_call_attributes(decl->attributes, cursor);
    }
    Decl *tag =
        target->kind == TYPE_NAMED && !target->qualifiers && !decl->alignment ? target->decl : NULL;
    if (tag && !tag->name && !tag->alias)
        tag->alias = decl;
    else if (tag && tag->name && tag->kind != DECL_TYPEDEF && !tag->own_typedef &&
             tag->header == decl->header && tag->offset < decl->offset)
        tag->own_typedef = decl;
    g_hash_table_insert(self->model->names, (char *)name, decl);
    return decl;
}

Decl *view_type_decl(View *self, CXCursor cursor) {
    const void *identity = identity_of(cursor);
    Decl *decl = g_hash_table_lookup(self->decls, identity);
    if (decl)
        return decl;
    if (self->in_c)
        view_require_plain_c(self, cursor);
    bool is_typedef = cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_TypeAliasDecl;
    const char *name =
        is_typedef || has_tag(cursor) ? take_string(clang_getCursorSpelling(cursor)) : NULL;
    /* The name joins the views. Within one of C++, two namespaces may each have their own. */
    bool by_name = name && (self->is_cxx || !self->model->request->as_cxx);
    decl = by_name ? g_hash_table_lookup(is_typedef ? self->model->names : self->model->tags, name)
                   : NULL;
    if (is_typedef && (!decl || decl->kind != DECL_TYPEDEF)) {
        decl = read_typedef(self, cursor, name);
    } else if (!decl) {
        CXCursor definition = clang_getCursorDefinition(cursor);
        bool defined = !clang_Cursor_isNull(definition);
        decl = view_new_decl(self,
                             cursor.kind == CXCursor_EnumDecl    ? DECL_ENUM
                             : cursor.kind == CXCursor_UnionDecl ? DECL_UNION
                                                                 : DECL_STRUCT,
                             name, defined ? definition : cursor);
        if (name)
            g_hash_table_insert(self->model->tags, (char *)name, decl);
        if (defined && decl->kind == DECL_ENUM)
            read_enumerators(self, decl, definition);
        else if (defined) /* later, so that a long chain of structs is no deep recursion */
            g_array_append_val(self->incomplete, definition);
    }
    g_hash_table_insert(self->decls, (void *)identity, decl);
    return decl;
}

typedef struct {
    View *view;
    Decl *record;
    int64_t widest;     /* the largest alignment that a field asks for */
    int64_t misaligned; /* the least alignment of a field that lies off its own */
    bool has_bits;
} Fields;

static void keep_nested(Decl *record, Type *type, CXCursor field) {
    Decl *inner = type->decl;
    if (!is_record(inner) || !inner->name || inner->outer || (!record->name && !record->alias))
        return;
    CXCursor definition =
        clang_getTypeDeclaration(clang_getCanonicalType(clang_getCursorType(field)));
    if (clang_equalCursors(clang_getCursorLexicalParent(definition),
                           clang_getCursorLexicalParent(field))) {
        type->defines = true;
        inner->outer = record;
        inner->own_typedef = NULL;
    }
}

static enum CXVisitorResult read_field(CXCursor cursor, CXClientData data) {
    Fields *self = data;
    CXType type = clang_getCursorType(cursor);
    Member *field = member_new(field_name(cursor), view_type(self->view, type));
    field->value = clang_Cursor_getOffsetOfField(cursor);
    field->bits = clang_getFieldDeclBitWidth(cursor);
    read_layout_attributes(cursor, &field->alignment, &field->packed);
    if (self->view->restating && spells_parameters(field->type)) {
        name_parameters(field->type, cursor);
        field->attributes = add_call_attributes(NULL, cursor);
    }
    if (!*field->name && field->type->decl)
        field->type->decl->is_anonymous_member = is_record(field->type->decl);
    self->has_bits |= field->bits >= 0;
    if (field->bits >= 0 && type_tag(field->type))
        type_tag(field->type)->in_bit_field = true;
    keep_nested(self->record, field->type, cursor);
    int64_t alignment = clang_Type_getAlignOf(type), offset = field->value / 8;
    if (!field->packed && (field->bits < 0 || *field->name)) {
        self->widest = MAX(self->widest, alignment);
        if (field->bits < 0 && alignment > 0 && offset % alignment != 0)
            self->misaligned = MIN(self->misaligned, offset & -offset);
    }
    g_ptr_array_add(self->record->members, field);
    g_hash_table_add(self->view->model->field_names, (char *)field->name);
    return CXVisit_Continue;
}

/* A constructor alone, as dim3 has, changes neither the layout nor how it is passed. */
static bool is_class(CXCursor record) {
    if (!clang_Cursor_isNull(clang_getSpecializedCursorTemplate(record)))
        return true;
    g_autoptr(GArray) children = children_of(record);
    for (guint i = 0; i < children->len; i++) {
        CXCursor child = g_array_index(children, CXCursor, i);
        bool is_special = child.kind == CXCursor_Destructor ||
                          clang_CXXConstructor_isCopyConstructor(child) ||
                          clang_CXXConstructor_isMoveConstructor(child);
        if (child.kind == CXCursor_CXXBaseSpecifier || clang_CXXMethod_isVirtual(child) ||
            (is_special && !clang_CXXMethod_isDefaulted(child)))
            return true;
    }
    return false;
}

static void complete_record(View *self, CXCursor cursor) {
    Decl *record = g_hash_table_lookup(self->decls, identity_of(cursor));
    CXType type = clang_getCursorType(cursor);
    Fields fields = {self, record, 1, G_MAXINT, false};
    check_fields(type);
    record->members = pool_array();
    record->is_class = (self->is_cxx || self->model->request->as_cxx) && is_class(cursor);
    record->size = clang_Type_getSizeOf(type);
    record->actual_alignment = clang_Type_getAlignOf(type);
    clang_Type_visitFields(type, read_field, &fields);
    /* libclang does not show #pragma pack, so it is inferred from its effects. */
    bool written = read_layout_attributes(cursor, &record->alignment, &record->packed);
    if (record->alignment && self->target && self->target->triple &&
        strstr(record->alignment, "long"))
        record->alignment = decimal(record->actual_alignment); /* it is known here, for once */
    if (written)
        record->attributes =
            attributes_among(print_cursor(cursor, false), "may_alias ms_struct transparent_union");
    bool squeezed = fields.misaligned < G_MAXINT || record->actual_alignment < fields.widest;
    if (!record->packed && clang_Cursor_hasAttrs(cursor) && (!written || squeezed))
        record->pack = (int)MIN(MIN(record->actual_alignment, fields.misaligned), 16);
    /* Bit-fields can hide those effects, and compilers differ on how. */
    int stated = record->pack && fields.has_bits
                     ? view_written_pack(self, (Place){record->header, record->offset})
                     : 0;
    record->pack = stated ? stated : record->pack;
}

void view_complete_records(View *self) {
    for (guint i = 0; i < self->incomplete->len; i++)
        complete_record(self, g_array_index(self->incomplete, CXCursor, i));
    g_array_set_size(self->incomplete, 0);
}
