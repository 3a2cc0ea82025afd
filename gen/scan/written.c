/* Finds a function's body, or a variable's initialiser, as the header wrote it. libclang's printer
 * will not do: it expands the C library's macros for this machine, and respells literals.
 *
 * Where a macro made the whole definition, the header wrote no such text. That macro is then
 * expanded here, and the part is cut from the result. The printer is the last resort. */
#include "model/macros.h"
#include "scan/view.h"

/* The tokens of the cursor. One that ends in a macro's argument goes on to the parenthesis. */
static GPtrArray *tokens_of(const View *self, CXCursor cursor, unsigned *start) {
    CXSourceRange range = clang_getCursorExtent(cursor);
    CXFile file = NULL, last_file = NULL;
    unsigned end = 0;
    size_t size = 0;
    clang_getExpansionLocation(clang_getRangeStart(range), &file, NULL, NULL, start);
    clang_getFileLocation(clang_getRangeEnd(range), &last_file, NULL, NULL, &end);
    const char *text = file ? clang_getFileContents(self->unit, file, &size) : NULL;
    if (!text || !clang_File_isEqual(file, last_file) || end <= *start)
        return pool_array();
    return tokenize_lines(text + *start, text + end, text + size);
}

static int depth_change(const char *token) {
    return is_one_of(token, "( [ {") - is_one_of(token, ") ] }");
}

/* What follows the name in an expanded definition: a body in braces, or what stands after "=". */
static GPtrArray *cut_part(GPtrArray *tokens, const Decl *decl) {
    bool is_function = decl->kind == DECL_FUNCTION, named = false;
    GPtrArray *part = NULL;
    int depth = 0;
    EACH(Token, token, tokens) {
        bool ends = depth == 0 && is_one_of(token->text, ", ;");
        if (part && ends)
            return part;
        named = depth == 0 && ends ? false : named || same(token->text, decl->name);
        if (!part && named && depth == 0 && same(token->text, is_function ? "{" : "="))
            part = pool_array();
        depth += depth_change(token->text);
        if (part && (depth > 0 || !same(token->text, "=")))
            g_ptr_array_add(part, token);
        if (depth == 0 && same(token->text, "}") && is_function && part)
            return part;
        named &= !(depth == 0 && same(token->text, "}"));
    }
    return depth == 0 ? part : NULL;
}

static CXCursor part_of(CXCursor definition) {
    if (definition.kind == CXCursor_VarDecl)
        return clang_Cursor_getVarDeclInitializer(definition);
    return child_of_kind(definition, CXCursor_CompoundStmt);
}

/* Not if it includes a file, or holds only a part of an #if. */
static bool stands_alone(GPtrArray *tokens) {
    int depth = 0;
    for (long i = 0; i < (long)tokens->len; i++) {
        const char *word = same(token_at(tokens, i), "#") ? token_at(tokens, i + 1) : "";
        if (is_one_of(word, "include include_next embed") ||
            (depth == 0 && (same(word, "endif") || g_str_has_prefix(word, "el"))))
            return false;
        depth += g_str_has_prefix(word, "if") - same(word, "endif");
    }
    return depth == 0;
}

void view_read_written(View *self, Decl *decl, CXCursor definition) {
    Place place = {0};
    unsigned start = 0;
    place.header = view_locate(self, definition, &place.offset);
    GPtrArray *tokens = tokens_of(self, part_of(definition), &start);
    bool braced =
        same(token_at(tokens, 0), "{") && same(token_at(tokens, (long)tokens->len - 1), "}");
    decl->written = decl->body;
    if (!stands_alone(tokens))
        return;
    if (tokens->len > 0 && start > place.offset && (braced || decl->kind == DECL_VARIABLE)) {
        decl->written = tokens_text(tokens);
        decl->written_at = place;
        return;
    }
    tokens = tokenize_string(tokens_text(tokens_of(self, definition, &start)));
    tokens = macros_expand((Scope){view_macros(self), .place = place}, tokens);
    tokens = tokens ? cut_part(tokens, decl) : NULL;
    if (tokens && !strchr(tokens_text(tokens), '#'))
        decl->written = tokens_text(tokens);
}
