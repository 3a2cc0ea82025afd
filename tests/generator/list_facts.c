/* Lists what a header declares, as uses of the macros of facts.h. It shares no code with the
 * generator, so that a test can hold the two against each other.
 * Usage: list_facts FOLDER HEADER [COMPILER FLAG...]; only files under FOLDER are listed. */
#include <clang-c/Index.h>
#include <stdio.h>
#include <string.h>

enum { NAME_SIZE = 512 };

static const char *folder;

static void copy_name(char name[NAME_SIZE], CXString string) {
    snprintf(name, NAME_SIZE, "%s", clang_getCString(string) ? clang_getCString(string) : "");
    clang_disposeString(string);
}

static int is_anonymous(const char *spelling) {
    return !*spelling || strstr(spelling, "(anonymous") || strstr(spelling, "(unnamed");
}

struct place {
    const char *type, *path;
};

static enum CXVisitorResult list_field(CXCursor field, CXClientData data) {
    const struct place *place = data;
    CXType type = clang_getCursorType(field), plain = clang_getCanonicalType(type);
    char name[NAME_SIZE], spelling[NAME_SIZE], path[2 * NAME_SIZE];
    copy_name(name, clang_getCursorSpelling(field));
    copy_name(spelling, clang_getTypeSpelling(type));
    int named = !is_anonymous(name);
    snprintf(path, sizeof path, "%s%s", place->path, named ? name : "");
    if (named && clang_Cursor_isBitField(field))
        printf("BITS(%s, %s)\n", place->type, path);
    else if (named)
        printf("OFFSET(%s, %s)\n", place->type, path);
    if (named && !clang_Cursor_isBitField(field) && !is_anonymous(spelling))
        printf("TYPE(__typeof__(((%s *)0)->%s))\n", place->type, path);
    if (plain.kind == CXType_Record && is_anonymous(spelling)) {
        char inner[2 * NAME_SIZE + 1];
        snprintf(inner, sizeof inner, "%s%s", path, named ? "." : "");
        clang_Type_visitFields(plain, list_field, &(struct place){place->type, inner});
    }
    return CXVisit_Continue;
}

static void list_type(const char *spelling, CXType type) {
    type = clang_getCanonicalType(type);
    printf("TYPE(%s)\n", spelling);
    if (type.kind == CXType_FunctionProto || clang_Type_getSizeOf(type) < 0)
        return;
    printf("NUMBER(sizeof(%s))\nNUMBER(__alignof__(%s))\n", spelling, spelling);
    if (type.kind == CXType_Record)
        clang_Type_visitFields(type, list_field, &(struct place){spelling, ""});
}

static enum CXChildVisitResult list(CXCursor cursor, CXCursor parent, CXClientData unused) {
    (void)parent, (void)unused;
    CXFile file = NULL;
    char path[NAME_SIZE], name[NAME_SIZE], spelling[NAME_SIZE];
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
    copy_name(path, clang_getFileName(file));
    copy_name(name, clang_getCursorSpelling(cursor));
    copy_name(spelling, clang_getTypeSpelling(clang_getCursorType(cursor)));
    if (strncmp(path, folder, strlen(folder)) != 0)
        return CXChildVisit_Continue;
    if (cursor.kind == CXCursor_EnumConstantDecl)
        printf("CONSTANT(%s)\n", name);
    else if (cursor.kind == CXCursor_FunctionDecl)
        printf("FUNCTION(%s)\n", name);
    else if (cursor.kind == CXCursor_TypedefDecl)
        list_type(name, clang_getCursorType(cursor));
    else if (cursor.kind >= CXCursor_StructDecl && cursor.kind <= CXCursor_EnumDecl &&
             clang_isCursorDefinition(cursor) && strchr(spelling, ' ') && !is_anonymous(spelling))
        list_type(spelling, clang_getCursorType(cursor));
    return cursor.kind == CXCursor_EnumDecl ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

int main(int argc, char **argv) {
    if (argc < 3)
        return 2;
    folder = argv[1];
    CXIndex index = clang_createIndex(0, 1);
    CXTranslationUnit unit = clang_parseTranslationUnit(
        index, argv[2], (const char *const *)argv + 3, argc - 3, NULL, 0, 0);
    if (!unit)
        return 1;
    clang_visitChildren(clang_getTranslationUnitCursor(unit), list, NULL);
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
    return 0;
}
