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

CXCursor child_of_kind(CXCursor cursor, enum CXCursorKind kind) {
    g_autoptr(GArray) children = children_of(cursor);
    for (guint i = 0; i < children->len; i++)
        if (g_array_index(children, CXCursor, i).kind == kind)
            return g_array_index(children, CXCursor, i);
    return clang_getNullCursor();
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
