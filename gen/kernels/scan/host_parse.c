/* Parses a user's header as the program's compiler will. The views from C and from C++ share this.
 */
#include "kernels/scan/readers.h"
#include "scan/c_library.h"

Parse *parse_for_host(const KernelScan *scan, const char *path, const char *language) {
    const Preprocessed *device = scan->views->pdata[0];
    Parse *parse = parse_new(path, language);
    parse->options = CXTranslationUnit_DetailedPreprocessingRecord;
    /* NAME.h includes these first. */
    parse_add_arguments(parse, "-include",
                        array_of((char *[]){"stdbool.h", "stddef.h", "stdint.h", NULL}));
    parse_add_arguments(parse, "-I", scan->settings->search_dirs);
    parse_add_arguments(parse, "-D", scan->settings->macros);
    parse_add_arguments(parse, "-isystem", array_of_one(device->toolkit_include_dir));
    c_library_add(parse, device->is_from_msvc);
    return parse;
}

bool parses(Parse *parse) {
    parse_start(parse);
    parse_wait(parse);
    return !parse_errors(parse);
}

/* Whether the linker would meet it twice, once NAME.c has included its header too. */
bool defines_a_symbol(CXCursor cursor) {
    bool variable = cursor.kind == CXCursor_VarDecl;
    return (variable || cursor.kind == CXCursor_FunctionDecl) &&
           clang_getCursorLinkage(cursor) == CXLinkage_External &&
           clang_Cursor_getStorageClass(cursor) != CX_SC_Extern &&
           (variable ||
            (clang_isCursorDefinition(cursor) && !clang_Cursor_isFunctionInlined(cursor)));
}

static bool is_include_guard(CXTranslationUnit unit, CXCursor first_macro) {
    CXFile file = NULL;
    size_t size = 0;
    clang_getFileLocation(clang_getCursorLocation(first_macro), &file, NULL, NULL, NULL);
    const char *text = clang_getFileContents(unit, file, &size);
    return clang_isFileMultipleIncludeGuarded(unit, file) &&
           !g_strstr_len(text, (gssize)size, "pragma once");
}

/* A macro and a prototype may be repeated, and so may a typedef of the same type. A definition may
 * not, nor an include guard, since the second header would then give nothing: these mean their
 * file. */
const char *meaning_of(CXTranslationUnit unit, CXCursor cursor, const char *file, bool first) {
    if (cursor.kind == CXCursor_MacroDefinition)
        return first && is_include_guard(unit, cursor) ? file : NULL;
    if (cursor.kind != CXCursor_TypedefDecl && cursor.kind != CXCursor_TypeAliasDecl)
        return clang_isCursorDefinition(cursor) ? file : NULL;
    const char *type = unqualified_spelling(clang_getCanonicalType(clang_getCursorType(cursor)));
    return same(type, field_name(cursor)) ? file : type;
}

static void add_input(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData inputs) {
    (void)stack;
    const char *path = depth > 0 ? compilers_path(take_string(clang_getFileName(file))) : "";
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        array_add_once(inputs, path);
}

/* The host may read headers that nvcc did not, and the cache must watch those too. */
void finish_parse(const KernelScan *scan, Parse *parse) {
    if (parse->unit)
        clang_getInclusions(parse->unit, add_input, scan->inputs);
    parse_dispose(parse);
}
