#include "scan/cursors.h"

const char *take_string(CXString string) {
    const char *text = clang_getCString(string);
    const char *copy = text ? pool_copy(text, strlen(text)) : "";
    clang_disposeString(string);
    return copy;
}

static enum CXChildVisitResult collect(CXCursor cursor, CXCursor parent, CXClientData cursors) {
    (void)parent;
    if (cursor.kind != CXCursor_MacroExpansion)
        g_array_append_val((GArray *)cursors, cursor);
    return CXChildVisit_Continue;
}

GArray *children_of(CXCursor cursor) {
    GArray *cursors = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    clang_visitChildren(cursor, collect, cursors);
    return cursors;
}

GArray *children_of_kind(CXCursor cursor, enum CXCursorKind kind) {
    GArray *children = children_of(cursor);
    for (guint i = children->len; i-- > 0;)
        if (g_array_index(children, CXCursor, i).kind != kind)
            g_array_remove_index(children, i);
    return children;
}

CXCursor child_of_kind(CXCursor cursor, enum CXCursorKind kind) {
    g_autoptr(GArray) found = children_of_kind(cursor, kind);
    return found->len > 0 ? g_array_index(found, CXCursor, 0) : clang_getNullCursor();
}

/* libclang's versions spell an anonymous tag differently, but all place it at its keyword. */
bool has_tag(CXCursor cursor) {
    return !clang_equalLocations(clang_getCursorLocation(cursor),
                                 clang_getRangeStart(clang_getCursorExtent(cursor)));
}

/* Some versions describe an anonymous member in place of its name. */
const char *field_name(CXCursor field) {
    const char *name = take_string(clang_getCursorSpelling(field));
    return strpbrk(name, " (") ? "" : name;
}

const char *unqualified_spelling(CXType type) {
    const char *spelling = take_string(clang_getTypeSpelling(type));
    while (g_str_has_prefix(spelling, "const ") || g_str_has_prefix(spelling, "volatile "))
        spelling = strchr(spelling, ' ') + 1;
    return spelling;
}

const char *print_cursor(CXCursor cursor, bool with_body) {
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(cursor);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, !with_body);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_Bool, 1);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_AnonymousTagLocations, 0);
    const char *text = take_string(clang_getCursorPrettyPrinted(cursor, policy));
    clang_PrintingPolicy_dispose(policy);
    /* The two expansions of NULL, each of which suits one language only. */
    return replace_all(replace_all(text, "((void *)0)", "NULL"), "__null", "NULL");
}

const char *file_at(CXSourceLocation location) {
    CXString file;
    clang_getPresumedLocation(location, &file, NULL, NULL);
    return compilers_path(take_string(file));
}

const char *file_of(CXCursor cursor) {
    return file_at(clang_getCursorLocation(cursor));
}

/* libclang 14 does not expose extern "C". */
bool is_plain_scope(CXCursor cursor) {
    return cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec ||
           cursor.kind == CXCursor_UnexposedDecl;
}

/* Newer versions of libclang lead to a forward declaration, if one came first. */
CXCursor definition_of(CXType type) {
    CXCursor declaration = clang_getTypeDeclaration(type);
    CXCursor definition = clang_getCursorDefinition(declaration);
    return clang_Cursor_isNull(definition) ? declaration : definition;
}

const char *qualified_name(CXCursor cursor) {
    const char *name = take_string(clang_getTypeSpelling(clang_getCursorType(cursor)));
    return strstr(name, " at ") ? NULL : name;
}

/* Newer versions of libclang spell a typedef without its namespaces. */
const char *name_in_code(CXCursor cursor) {
    if (clang_getCursorType(cursor).kind != CXType_Typedef)
        return replace_all(qualified_name(cursor), "(anonymous namespace)::", "");
    const char *name = field_name(cursor);
    while (is_plain_scope(cursor = clang_getCursorSemanticParent(cursor)))
        if (cursor.kind == CXCursor_Namespace && !clang_Cursor_isAnonymous(cursor))
            name = pool_printf("%s::%s", field_name(cursor), name);
    return name;
}

static enum CXVisitorResult collect_field(CXCursor field, CXClientData fields) {
    g_array_append_val((GArray *)fields, field);
    return CXVisit_Continue;
}

GArray *fields_of(CXType record) {
    GArray *fields = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    clang_Type_visitFields(record, collect_field, fields);
    return fields;
}

bool is_unsigned(CXType type) {
    return type.kind >= CXType_Bool && type.kind <= CXType_UInt128;
}

CXType integer_type_of(CXCursor enumeration) {
    return clang_getCanonicalType(clang_getEnumDeclIntegerType(enumeration));
}

/* libclang extends the sign of any value that it is asked for as signed, even a bool's. */
int64_t enumerator_value(CXCursor enumerator) {
    return is_unsigned(integer_type_of(clang_getCursorSemanticParent(enumerator)))
               ? (int64_t)clang_getEnumConstantDeclUnsignedValue(enumerator)
               : clang_getEnumConstantDeclValue(enumerator);
}

void *identity_of(CXCursor cursor) {
    return (void *)clang_getCanonicalCursor(cursor).data[0];
}

GPtrArray *errors_in(CXTranslationUnit unit) {
    GPtrArray *errors = pool_array();
    for (unsigned i = 0, count = clang_getNumDiagnostics(unit); i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
            CompileError *error = POOL_NEW(CompileError);
            *error = (CompileError){clang_getDiagnosticLocation(diagnostic),
                                    take_string(clang_getDiagnosticSpelling(diagnostic))};
            g_ptr_array_add(errors, error);
        }
        clang_disposeDiagnostic(diagnostic);
    }
    return errors;
}
