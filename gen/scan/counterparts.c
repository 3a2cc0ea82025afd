/* A standalone header has C++'s form of what a library declares for C. It has no classes, templates
 * or overloads. So a reading as C++ takes only the declarations that have a counterpart in the
 * reading as C, and keeps the names of the others for a note. */
#include "base/tokens.h"
#include "scan/view.h"

static bool is_tag(CXCursor cursor) {
    return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl ||
           cursor.kind == CXCursor_EnumDecl;
}

static bool is_overload(CXCursor cursor, const Decl *twin) {
    bool defined = !clang_Cursor_isNull(clang_getCursorDefinition(cursor));
    return !twin->type || twin->kind != DECL_FUNCTION || defined != (twin->body != NULL) ||
           (!twin->unprototyped &&
            clang_Cursor_getNumArguments(cursor) != (int)twin->type->parameters->len);
}

bool view_has_counterpart(View *self, CXCursor cursor, const Header *header) {
    if (cursor.kind == CXCursor_LinkageSpec || cursor.kind == CXCursor_UnexposedDecl ||
        (is_tag(cursor) && !has_tag(cursor)))
        return true;
    const char *name = take_string(clang_getCursorSpelling(cursor));
    const Decl *twin =
        g_hash_table_lookup(is_tag(cursor) ? self->in_c->tags : self->in_c->names, name);
    bool has_one = cursor.kind == CXCursor_FunctionDecl
                       ? twin && (header->platform || !is_overload(cursor, twin))
                       : twin && (is_tag(cursor) || cursor.kind == CXCursor_TypedefDecl ||
                                  cursor.kind == CXCursor_VarDecl);
    if (!of_described_library(header) || cursor.kind == CXCursor_UsingDeclaration)
        return has_one;
    if (has_one && clang_isInvalidDeclaration(cursor))
        self->obstacle = pool_printf("%s needs more of C++ than cuda-dyn reads", name);
    if (!has_one && (g_ascii_isalpha(*name) || *name == '_') && !g_str_has_prefix(name, "operator"))
        g_hash_table_add(self->only_in_cxx, (char *)name);
    return has_one;
}

static bool is_plain_c(CXCursor cursor) {
    CXCursor definition = clang_getCursorDefinition(cursor);
    if (clang_getCursorSemanticParent(cursor).kind == CXCursor_Namespace ||
        clang_EnumDecl_isScoped(cursor) ||
        !clang_Cursor_isNull(clang_getSpecializedCursorTemplate(cursor)) ||
        definition.kind == CXCursor_ClassDecl || clang_isInvalidDeclaration(cursor))
        return false;
    if (clang_Cursor_isNull(definition))
        return true;
    return clang_Cursor_isNull(child_of_kind(definition, CXCursor_CXXBaseSpecifier));
}

void view_require_plain_c(View *self, CXCursor type) {
    if (!self->obstacle && of_described_library(view_locate(self, type, NULL)) && !is_plain_c(type))
        self->obstacle = pool_printf("%s is a type that C cannot have",
                                     take_string(clang_getCursorSpelling(type)));
}

bool view_is_hidden_from_c(const View *self, Place place) {
    EACH(Header, header, self->in_c->headers) {
        if (!header->in_c_view || !header->pieces || !same(header->path, place.header->path))
            continue;
        for (guint i = 0; i < header->pieces->len; i++)
            if (g_array_index(header->pieces, TextSpan, i).end > place.offset)
                return g_array_index(header->pieces, TextSpan, i).is_skipped;
        return false;
    }
    return true;
}
