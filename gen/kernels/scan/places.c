/* Where a declaration comes from, and whether C can have it from there too. A program may include
 * the very header that gave a kernel its type, so NAME.h must then take the type from that header
 * instead of defining it again. libclang reads the header as C to find out. */
#include "kernels/scan/types.h"

#include "base/tokens.h"

const char *file_at(CXSourceLocation location) {
    CXString file;
    clang_getPresumedLocation(location, &file, NULL, NULL);
    return take_string(file);
}

bool is_users_file(const KernelScan *scan, const char *file) {
    return g_hash_table_contains(scan->parts->users_files, file) ||
           !array_has(scan->parts->files, file);
}

/* libclang 14 does not expose extern "C". */
bool is_plain_scope(CXCursor cursor) {
    return cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec ||
           cursor.kind == CXCursor_UnexposedDecl;
}

const char *name_for_c(const char *name) {
    char *plain = g_strcanon(pool_printf("%s", name), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
    /* After the keywords come the macros of <complex.h> and <windows.h>. */
    return is_one_of(plain, "restrict typeof typeof_unqual I complex near far")
               ? pool_printf("%s_", plain)
               : plain;
}

/* Returns false at a definition that the linker would meet twice. */
static bool list_types(CXTranslationUnit unit, GHashTable *names) {
    g_autoptr(GArray) cursors = children_of(clang_getTranslationUnitCursor(unit));
    for (guint i = 0; i < cursors->len; i++) {
        CXCursor cursor = g_array_index(cursors, CXCursor, i);
        bool variable = cursor.kind == CXCursor_VarDecl;
        if (!variable && cursor.kind != CXCursor_FunctionDecl) {
            if (clang_isCursorDefinition(cursor))
                g_hash_table_add(names, (char *)take_string(clang_getCursorSpelling(cursor)));
        } else if (clang_getCursorLinkage(cursor) == CXLinkage_External &&
                   clang_Cursor_getStorageClass(cursor) != CX_SC_Extern &&
                   (variable || (clang_isCursorDefinition(cursor) &&
                                 !clang_Cursor_isFunctionInlined(cursor)))) {
            return false;
        }
    }
    return true;
}

/* The types that a header gives to C: none, unless it compiles on its own. */
static GHashTable *types_in_c(const KernelScan *scan, const char *header) {
    static GHashTable *by_header;
    if (!by_header)
        by_header = pool_names();
    GHashTable *names = g_hash_table_lookup(by_header, header);
    if (names)
        return names;
    names = pool_names();
    g_hash_table_insert(by_header, (char *)header, names);
    Parse *parse = parse_new(header, "c");
    /* NAME.h includes these before it. */
    parse_add_arguments(parse, "-include",
                        array_of((char *[]){"stdbool.h", "stddef.h", "stdint.h", NULL}));
    parse_add_arguments(parse, "-I", scan->settings->include_dirs);
    parse_add_arguments(parse, "-D", scan->settings->defines);
    parse_add_arguments(parse, "-isystem",
                        array_of((char *[]){(char *)scan->parts->toolkit_include_dir, NULL}));
    parse_start(parse);
    parse_wait(parse);
    if (!parse_errors(parse) && !list_types(parse->unit, names))
        g_hash_table_remove_all(names);
    clang_disposeTranslationUnit(g_steal_pointer(&parse->unit));
    return names;
}

const char *shared_header_of(const KernelScan *scan, CXCursor declaration, const char *name) {
    const char *file = file_at(clang_getCursorLocation(declaration));
    const char *real =
        g_hash_table_contains(scan->parts->users_files, file) && !g_str_has_suffix(file, ".cu")
            ? resolve_path(file)
            : NULL;
    return real && g_hash_table_contains(types_in_c(scan, real), name) ? real : NULL;
}
