#include "kernels/scan/questions.h"

const char *file_at(CXSourceLocation location) {
    CXString file;
    clang_getPresumedLocation(location, &file, NULL, NULL);
    return take_string(file);
}

const char *file_of(CXCursor cursor) {
    return file_at(clang_getCursorLocation(cursor));
}

bool is_users_file(const KernelScan *scan, const char *file) {
    EACH(const Preprocessed, view, scan->views)
        if (g_hash_table_contains(view->system_files, file))
            return false;
    return true;
}

bool is_users(const KernelScan *scan, CXCursor cursor) {
    return is_users_file(scan, file_of(cursor));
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
