/* C++ gives a template's instance its fields only when something needs them. A pointer does not,
 * and libclang skips the kernels' bodies, which might. So we look for the instances that the
 * parameters reach and that are still without fields, and the next parse asks for their sizes. */
#include "kernels/scan/readers.h"

static bool could_be_instantiated(CXCursor record) {
    CXCursor pattern = clang_getSpecializedCursorTemplate(record);
    return !clang_Cursor_isNull(pattern) && !clang_isInvalidDeclaration(record) &&
           qualified_name(record);
}

/* Adds the record that the type is, or leads to, unless it was seen. */
static void follow(GArray *records, GHashTable *seen, CXType type) {
    type = clang_getCanonicalType(type);
    if (clang_getPointeeType(type).kind != CXType_Invalid)
        follow(records, seen, clang_getPointeeType(type));
    else if (clang_getArrayElementType(type).kind != CXType_Invalid)
        follow(records, seen, clang_getArrayElementType(type));
    else if (type.kind == CXType_Record &&
             g_hash_table_add(seen, (void *)definition_of(type).data[0]))
        g_array_append_val(records, type);
}

static void follow_members(GArray *records, GHashTable *seen, CXType record) {
    g_autoptr(GArray) fields = fields_of(record);
    g_autoptr(GArray) bases = children_of_kind(definition_of(record), CXCursor_CXXBaseSpecifier);
    for (guint i = 0; i < fields->len; i++)
        follow(records, seen, clang_getCursorType(g_array_index(fields, CXCursor, i)));
    for (guint i = 0; i < bases->len; i++)
        follow(records, seen, clang_getCursorType(g_array_index(bases, CXCursor, i)));
}

GPtrArray *instances_lacking(const KernelScan *scan, const CXCursor *functions) {
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(CXType));
    GHashTable *seen = pool_pointers();
    GPtrArray *names = pool_array();
    for (guint k = 0; k < scan->interface->kernels->len; k++)
        for (int i = 0; i < clang_Cursor_getNumArguments(functions[k]); i++)
            follow(records, seen, clang_getCursorType(clang_Cursor_getArgument(functions[k], i)));
    for (guint i = 0; i < records->len; i++) {
        CXType record = g_array_index(records, CXType, i);
        if (clang_Type_getSizeOf(record) >= 0)
            follow_members(records, seen, record);
        else if (could_be_instantiated(definition_of(record)))
            g_ptr_array_add(names, (char *)name_in_code(definition_of(record)));
    }
    return names;
}
