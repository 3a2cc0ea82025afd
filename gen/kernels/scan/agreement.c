/* Compares two views of one type, such as two architectures' or the device's and the host's.
 * Everything that the type reaches is compared, through pointers too: the place, width and kind of
 * each field, and the value of each enumerator.
 *
 * What counts is how the bytes are read, not how the type is spelled. So the host may have a
 * uint16_t where the device has a __half, or an address in an integer where it has a pointer, and
 * a field may have another name as long as it has not changed places with its neighbour.
 *
 * When the second view is C's, the same walk also writes down what it found as checks. NAME.h
 * repeats those, because the program's compiler may be given other macros than we were. */
#include "kernels/scan/readers.h"

typedef enum {
    KIND_BOOL,
    KIND_SIGNED,
    KIND_UNSIGNED,
    KIND_FLOAT,
    KIND_POINTER,
    KIND_ARRAY,
    KIND_RECORD,
    KIND_ENUM,
    KIND_OTHER
} Kind;

typedef enum { CHECKED_NOWHERE, CHECKED_IN_C, CHECKED_EVERYWHERE } Checked;

/* The same thing in both views. */
typedef struct {
    CXType a, b;
    const char *label;          /* for messages */
    const char *subject, *path; /* how a check names it */
    int64_t offset;             /* from the subject, or -1 if offsetof cannot reach it */
    Checked checked;
} Counterparts;

static void compare(Agreement *self, Counterparts pair);

Agreement *agreement_new(const KernelScan *scan, const char *first, const char *second,
                         GPtrArray *checks) {
    Agreement *self = POOL_NEW(Agreement);
    *self = (Agreement){scan, first, second, checks, pool_names(), pool_array(), NULL, false};
    return self;
}

static void differ(Agreement *self, const char *claim, const char *a, const char *b) {
    if (!self->problem)
        self->problem = pool_printf("%s %s %s, but %s %s", claim, a, self->first, b, self->second);
}

static void add_check(Agreement *self, const Counterparts *pair, Check check) {
    if (pair->checked == CHECKED_NOWHERE)
        return;
    check.subject = pair->subject;
    check.path = check.path ? check.path : pair->path;
    check.c_only |= pair->checked == CHECKED_IN_C;
    g_ptr_array_add(self->checks, memcpy(POOL_NEW(Check), &check, sizeof check));
}

static Kind kind_of(CXType type) {
    if (type.kind >= CXType_Char_U && type.kind <= CXType_Int128)
        return is_unsigned(type) ? KIND_UNSIGNED : KIND_SIGNED;
    switch (type.kind) {
    case CXType_Bool:
        return KIND_BOOL;
    case CXType_Float:
    case CXType_Double:
        return KIND_FLOAT;
    case CXType_Pointer:
    case CXType_LValueReference:
    case CXType_RValueReference:
        return KIND_POINTER;
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
        return KIND_ARRAY;
    case CXType_Record:
        return KIND_RECORD;
    case CXType_Enum:
        return KIND_ENUM;
    default:
        return KIND_OTHER;
    }
}

/* What a struct with one field, such as __half, or an enum stands for. */
static CXType content_of(CXType type) {
    if (type.kind == CXType_Enum)
        return integer_type_of(definition_of(type));
    g_autoptr(GArray) fields = type.kind == CXType_Record ? fields_of(type) : NULL;
    return fields && fields->len == 1 ? content_of(clang_getCanonicalType(clang_getCursorType(
                                            g_array_index(fields, CXCursor, 0))))
                                      : type;
}

/* For two types of one size, and of different kinds. */
static bool are_read_alike(CXType a, CXType b) {
    Kind first = kind_of(content_of(a)), second = kind_of(content_of(b));
    Kind low = MIN(first, second), high = MAX(first, second);
    /* The compiler, not the author, chooses the signedness of a plain enum. */
    bool plain_enum =
        (a.kind == CXType_Enum || b.kind == CXType_Enum) && clang_Type_getSizeOf(a) == sizeof(int);
    return (low == high && high <= KIND_POINTER) ||
           (low == KIND_UNSIGNED && high == KIND_POINTER) ||
           (plain_enum && low == KIND_SIGNED && high == KIND_UNSIGNED);
}

static int position_of(GArray *cursors, const char *name) {
    for (guint i = 0; *name && i < cursors->len; i++)
        if (same(field_name(g_array_index(cursors, CXCursor, i)), name))
            return (int)i;
    return -1;
}

/* Fields or parameters. Returns whether the one at `index` has the same name in both views. */
static bool compare_order(Agreement *self, const char *label, GArray *a, GArray *b, guint index) {
    const char *name = field_name(g_array_index(a, CXCursor, index));
    if (same(name, field_name(g_array_index(b, CXCursor, index))))
        return true;
    if (position_of(b, name) >= 0)
        differ(self, pool_printf("%s has %s in", label, name), pool_printf("place %u", index + 1),
               pool_printf("place %d", position_of(b, name) + 1));
    return false;
}

static const char *place_of(CXCursor field) {
    long long bit = clang_Cursor_getOffsetOfField(field);
    return clang_Cursor_isBitField(field)
               ? pool_printf("%d bits at bit %lld", clang_getFieldDeclBitWidth(field), bit)
               : pool_printf("byte %lld", bit / 8);
}

static void compare_field(Agreement *self, const Counterparts *record, CXCursor a, CXCursor b,
                          bool named_alike) {
    const char *name = field_name(b);
    Counterparts pair = *record;
    pair.a = clang_getCursorType(a);
    pair.b = clang_getCursorType(b);
    pair.label = *name ? pool_printf("%s.%s", record->label, name) : record->label;
    pair.path = *name ? pool_printf("%s.%s", record->path, name) : record->path;
    pair.offset = record->offset < 0 ? -1 : record->offset + clang_Cursor_getOffsetOfField(b) / 8;
    pair.checked = clang_Cursor_isBitField(b) ? CHECKED_NOWHERE
                   : named_alike              ? pair.checked
                                              : MIN(pair.checked, CHECKED_IN_C);
    if (!same(place_of(a), place_of(b)))
        differ(self, pool_printf("%s lies in", pair.label), place_of(a), place_of(b));
    if (*name && pair.offset >= 0)
        add_check(self, &pair, (Check){CHECK_OFFSET, .value = pair.offset});
    compare(self, pair);
}

static void compare_records(Agreement *self, const Counterparts *pair) {
    g_autoptr(GArray) a_bases = children_of_kind(definition_of(pair->a), CXCursor_CXXBaseSpecifier);
    g_autoptr(GArray) b_bases = children_of_kind(definition_of(pair->b), CXCursor_CXXBaseSpecifier);
    if (a_bases->len != b_bases->len) /* C has to spell a base as fields; the sizes are equal */
        return;
    for (guint i = 0; i < a_bases->len; i++)
        compare(self, (Counterparts){clang_getCursorType(g_array_index(a_bases, CXCursor, i)),
                                     clang_getCursorType(g_array_index(b_bases, CXCursor, i)),
                                     .label = pool_printf("the base of %s", pair->label), "", ""});
    g_autoptr(GArray) a = fields_of(pair->a), b = fields_of(pair->b);
    if (a->len != b->len)
        differ(self, pool_printf("%s has", pair->label), pool_printf("%u fields", a->len),
               decimal(b->len));
    for (guint i = 0; !self->problem && i < a->len; i++)
        compare_field(self, pair, g_array_index(a, CXCursor, i), g_array_index(b, CXCursor, i),
                      compare_order(self, pair->label, a, b, i));
}

/* Enumerators are matched by name. One whose name is new, as Mode_Add for Mode::Add, is matched by
 * its position, unless the one there has a match of its own. */
static void compare_enums(Agreement *self, const Counterparts *pair) {
    g_autoptr(GArray) a = children_of_kind(definition_of(pair->a), CXCursor_EnumConstantDecl);
    g_autoptr(GArray) b = children_of_kind(definition_of(pair->b), CXCursor_EnumConstantDecl);
    CXCursor whole = definition_of(pair->a);
    bool global = !clang_EnumDecl_isScoped(whole) && !strstr(unqualified_spelling(pair->a), "::");
    for (guint i = 0; !self->problem && i < b->len; i++) {
        CXCursor second = g_array_index(b, CXCursor, i);
        const char *name = field_name(second);
        int match = i < a->len && same(field_name(g_array_index(a, CXCursor, i)), name)
                        ? (int)i
                        : position_of(a, name);
        bool named_alike = match >= 0;
        if (!named_alike && i < a->len &&
            position_of(b, field_name(g_array_index(a, CXCursor, i))) < 0)
            match = (int)i;
        if (match < 0)
            continue;
        int64_t value = enumerator_value(g_array_index(a, CXCursor, match));
        if (value != enumerator_value(second))
            differ(self, pool_printf("%s is", name), decimal(value),
                   decimal(enumerator_value(second)));
        add_check(self, pair,
                  (Check){CHECK_VALUE, .path = name, .value = value,
                          .c_only = !self->checks_one_type && (!global || !named_alike)});
    }
}

/* "struct Box" or "Point", if that means this type in C and in C++ alike. */
static const char *common_name(const Counterparts *pair) {
    const char *in_c = unqualified_spelling(pair->b), *bare = strchr(in_c, ' ');
    return has_tag(definition_of(pair->a)) == has_tag(definition_of(pair->b)) &&
                   same(unqualified_spelling(pair->a), bare ? bare + 1 : in_c) && !strchr(in_c, '(')
               ? in_c
               : NULL;
}

/* A type with a name has checks of its own. An enum without one cannot qualify its enumerators. */
static void stop_at_other_types(Agreement *self, Counterparts *pair) {
    const char *name = qualified_name(definition_of(pair->b));
    if (!*pair->path || (!name && pair->b.kind != CXType_Enum))
        return;
    bool plain =
        name && same(name, identifier_for(name)) && is_users(self->scan, definition_of(pair->a));
    add_check(self, pair,
              plain ? (Check){CHECK_TYPE, .type = name}
                    : (Check){CHECK_SIZE, .value = clang_Type_getSizeOf(pair->b)});
    pair->checked = CHECKED_NOWHERE;
}

/* Structs, unions and enums wait in a queue, since pointers can chain them without end. */
static void enqueue(Agreement *self, Counterparts pair) {
    CXCursor definition = definition_of(pair.a);
    const char *name = common_name(&pair), *spelling = unqualified_spelling(pair.a);
    bool portable = is_users(self->scan, definition) || *spelling != '_'; /* unlike _IO_FILE */
    if (self->checks_one_type)
        stop_at_other_types(self, &pair);
    else if (name && portable && !(same(name, pair.subject) && !*pair.path))
        add_check(self, &pair, (Check){CHECK_TYPE, .type = name});
    if (name && pair.checked != CHECKED_NOWHERE && !self->checks_one_type)
        pair = (Counterparts){pair.a,
                              pair.b,
                              pair.label,
                              name,
                              "",
                              0,
                              is_users(self->scan, definition) ? pair.checked : CHECKED_NOWHERE};
    pair.label = strchr(spelling, '(') ? pair.label : spelling;
    if (!g_hash_table_add(self->seen, pool_printf("%p %p %d", definition.data[0],
                                                  definition_of(pair.b).data[0], pair.checked)))
        return;
    g_ptr_array_add(self->queue, memcpy(POOL_NEW(Counterparts), &pair, sizeof pair));
}

static void check_number(Agreement *self, const Counterparts *pair) {
    Check check = {CHECK_TYPE, .type = unqualified_spelling(pair->b),
                   .c_only = pair->a.kind != pair->b.kind};
    if (pair->b.kind == CXType_Bool)
        check.type = "bool";
    if (kind_of(pair->b) != KIND_FLOAT && clang_Type_getSizeOf(pair->b) == sizeof(int64_t)) {
        check.type = is_unsigned(pair->b) ? "uint64_t" : "int64_t";
        check.other_type = is_unsigned(pair->b) ? "unsigned long long" : "long long";
    }
    add_check(self, pair, check);
}

/* The pointee, or the first element. */
static void compare_inner(Agreement *self, Counterparts pair, bool array) {
    pair.a = array ? clang_getArrayElementType(pair.a) : clang_getPointeeType(pair.a);
    pair.b = array ? clang_getArrayElementType(pair.b) : clang_getPointeeType(pair.b);
    pair.offset = array && *pair.path ? pair.offset : -1;
    pair.label = pool_printf("%s[0]", pair.label);
    pair.path = pool_printf("%s[0]", pair.path);
    compare(self, pair);
}

/* A view that leaves a type incomplete, or says void, claims nothing about it. */
static bool is_known(CXType type) {
    return type.kind == CXType_IncompleteArray ||
           (type.kind != CXType_FunctionProto && type.kind != CXType_FunctionNoProto &&
            clang_Type_getSizeOf(type) >= 0);
}

static void compare(Agreement *self, Counterparts pair) {
    pair.a = clang_getCanonicalType(pair.a);
    pair.b = clang_getCanonicalType(pair.b);
    if (self->problem || !is_known(pair.a) || !is_known(pair.b))
        return;
    Kind kind = kind_of(pair.b);
    long long size = clang_Type_getSizeOf(pair.b);
    bool same_kind = kind_of(pair.a) == kind, same_size = clang_Type_getSizeOf(pair.a) == size;
    const char *a = unqualified_spelling(pair.a), *b = unqualified_spelling(pair.b);
    if (same_kind && !same_size && (kind == KIND_RECORD || kind == KIND_ENUM))
        differ(self, pool_printf("%s takes", strchr(a, '(') ? pair.label : a),
               pool_printf("%lld bytes", clang_Type_getSizeOf(pair.a)), decimal(size));
    else if (!same_size ||
             (same_kind ? kind == KIND_OTHER && !same(a, b) : !are_read_alike(pair.a, pair.b)))
        differ(self, pool_printf("%s is", pair.label), a, b);
    if (kind <= KIND_FLOAT && size <= (long long)sizeof(int64_t))
        check_number(self, &pair);
    else if (size > 0 && (!same_kind || (kind != KIND_RECORD && kind != KIND_ENUM)))
        add_check(self, &pair, (Check){CHECK_SIZE, .value = size});
    if (same_kind && (kind == KIND_POINTER || kind == KIND_ARRAY))
        compare_inner(self, pair, kind == KIND_ARRAY);
    else if (same_kind && (kind == KIND_RECORD || kind == KIND_ENUM))
        enqueue(self, pair);
}

static const char *finish(Agreement *self) {
    EACH(const Counterparts, pair, self->queue) {
        if (!clang_Cursor_isAnonymousRecordDecl(definition_of(pair->b)))
            add_check(self, pair, (Check){CHECK_SIZE, .value = clang_Type_getSizeOf(pair->b)});
        (pair->a.kind == CXType_Enum ? compare_enums : compare_records)(self, pair);
    }
    g_ptr_array_set_size(self->queue, 0);
    return self->problem;
}

const char *compare_declarations(Agreement *self, CXCursor a, CXCursor b) {
    CXType first = clang_getCursorType(a), second = clang_getCursorType(b);
    bool tag_in_c_only =
        b.kind != CXCursor_TypedefDecl && (a.kind == CXCursor_TypedefDecl || !has_tag(a));
    compare(self, (Counterparts){first, second, unqualified_spelling(first),
                                 unqualified_spelling(second), "", 0,
                                 !self->checks   ? CHECKED_NOWHERE
                                 : tag_in_c_only ? CHECKED_IN_C
                                                 : CHECKED_EVERYWHERE});
    return finish(self);
}

static GArray *parameters_of(CXCursor function) {
    GArray *parameters = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    for (int i = 0; i < clang_Cursor_getNumArguments(function); i++)
        g_array_append_vals(parameters, (CXCursor[]){clang_Cursor_getArgument(function, i)}, 1);
    return parameters;
}

const char *compare_kernels(Agreement *self, CXCursor first, CXCursor second) {
    g_autoptr(GArray) a = parameters_of(first), b = parameters_of(second);
    CXType a_type = clang_getCanonicalType(clang_getCursorType(first)),
           b_type = clang_getCanonicalType(clang_getCursorType(second));
    for (guint i = 0; a->len == b->len && i < a->len; i++) {
        const char *name = field_name(g_array_index(a, CXCursor, i));
        compare_order(self, "it", a, b, i);
        compare(self,
                (Counterparts){clang_getArgType(a_type, i), clang_getArgType(b_type, i),
                               .label = *name ? name : pool_printf("parameter %u", i + 1), "", ""});
    }
    return finish(self);
}
