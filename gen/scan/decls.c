/* Reads the declarations of a view: functions, variables and types. */
#include "base/tokens.h"
#include "scan/view.h"

static void leave_unbound(View *self, Decl *decl, const char *reason) {
    Unbound *unbound = POOL_NEW(Unbound);
    *unbound = (Unbound){decl, reason};
    g_ptr_array_add(self->model->unbound, unbound);
    decl->symbol = NULL;
}

static void read_attributes(Decl *function, CXCursor cursor) {
    if (!clang_Cursor_hasAttrs(cursor))
        return;
    function->deprecated |= clang_getCursorAvailability(cursor) == CXAvailability_Deprecated;
    g_autoptr(GArray) children = children_of(cursor);
    for (guint i = 0; i < children->len; i++)
        if (g_array_index(children, CXCursor, i).kind == CXCursor_AsmLabelAttr && function->symbol)
            function->symbol =
                take_string(clang_getCursorSpelling(g_array_index(children, CXCursor, i)));
}

static const char *initialiser_of(CXCursor cursor) {
    const char *equals = strstr(print_cursor(cursor, true), " = ");
    return equals ? equals + strlen(" = ") : NULL;
}

static void read_default_arguments(Decl *function, CXCursor cursor) {
    GPtrArray *parameters = function->type->parameters;
    if (clang_Cursor_getNumArguments(cursor) != (int)parameters->len)
        return;
    for (guint i = parameters->len; i-- > 0;) {
        CXCursor parameter = clang_Cursor_getArgument(cursor, i);
        if (clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(parameter)))
            return;
        ((Member *)parameters->pdata[i])->default_value = initialiser_of(parameter);
    }
}

/* The body starts at the first brace that ends a line; attributes may hold others. */
static const char *body_of(CXCursor definition) {
    return strstr(print_cursor(definition, true), "{\n");
}

static bool is_passable(const Type *type, bool as_parameter) {
    type = type_resolve(type);
    if (type->kind == TYPE_ARRAY)
        return as_parameter || is_passable(type->inner, false);
    if (type->kind != TYPE_NAMED)
        return type->kind != TYPE_EXOTIC;
    if (!type->decl->members)
        return false;
    if (is_record(type->decl) && !type->decl->passable) {
        EACH(Member, field, type->decl->members)
            if (!is_passable(field->type, false))
                return false;
        type->decl->passable = true;
    }
    return true;
}

static const char *obstacle_to_binding(const Decl *function, CXCursor cursor) {
    CXType type = clang_getCursorType(cursor);
    const Type *result = type_resolve(function->type->inner);
    for (const char *at = function->symbol; *at; at++)
        if (!g_ascii_isalnum(*at) && *at != '_')
            return "its symbol is not a C identifier";
    if (clang_getFunctionTypeCallingConv(type) != CXCallingConv_C)
        return "it has a calling convention of its own";
    if (result->kind == TYPE_VOID &&
        (strstr(take_string(clang_getTypeSpelling(type)), "((noreturn))") ||
         (clang_Cursor_hasAttrs(cursor) && strstr(print_cursor(cursor, false), "_Noreturn"))))
        return "it must not return, which a stub would if the library were missing";
    bool passable = is_passable(result, false);
    EACH(Member, parameter, function->type->parameters)
        passable &= is_passable(parameter->type, true);
    if (!passable)
        return "it passes a vector, atomic, reference or incomplete type by value";
    if (function->type->variadic && returns_wide(function))
        return "it is variadic and returns a struct or a wide number";
    return NULL;
}

static void read_function(View *self, CXCursor cursor, const char *name, const Header *header) {
    CXCursor definition = clang_getCursorDefinition(cursor);
    bool defined = !clang_Cursor_isNull(definition);
    bool internal = clang_getCursorLinkage(cursor) != CXLinkage_External;
    Decl *function = g_hash_table_lookup(self->model->names, name);
    if (function) {
        if (function->kind != DECL_FUNCTION || !function->type || (self->is_cxx && defined))
            return;
        if (!self->is_cxx)
            read_attributes(function, cursor);
        else if (self->restating)
            read_default_arguments(function, cursor);
        return;
    }
    if (self->is_cxx && !header->library)
        return;
    function = view_new_decl(self, DECL_FUNCTION, name, cursor);
    g_hash_table_insert(self->model->names, (char *)name, function);
    if (!header->library) {
        if (!header->platform && !defined && !internal)
            leave_unbound(self, function, NULL);
        return;
    }
    function->type = view_function_type(self, defined ? definition : cursor);
    if (!header->in_c_view)
        function->visibility = SEEN_ELSEWHERE;
    function->body = defined ? body_of(definition) : NULL;
    if (internal || (defined && (self->is_cxx || !clang_Cursor_isFunctionInlined(definition))))
        return;
    function->unprototyped = clang_getCursorType(cursor).kind == CXType_FunctionNoProto &&
                             !header->library->about->built_in;
    function->symbol = self->is_cxx ? take_string(clang_Cursor_getMangling(cursor)) : name;
    read_attributes(function, cursor);
    view_complete_records(self);
    const char *obstacle = self->is_cxx && g_str_has_prefix(function->symbol, "_Z")
                               ? "it has C++ linkage"
                               : obstacle_to_binding(function, cursor);
    if (obstacle)
        leave_unbound(self, function, obstacle);
    if (self->is_cxx && self->restating)
        read_default_arguments(function, cursor);
}

static void read_variable(View *self, CXCursor cursor, const char *name, const Header *header) {
    if (self->is_cxx || g_hash_table_contains(self->model->names, name))
        return;
    Decl *variable = view_new_decl(self, DECL_VARIABLE, name, cursor);
    g_hash_table_insert(self->model->names, (char *)name, variable);
    if (!header->library)
        return;
    variable->type = view_type(self, clang_getCursorType(cursor));
    if (clang_getCursorLinkage(cursor) == CXLinkage_External)
        leave_unbound(self, variable,
                      "it is data, which no stub can stand in for; get its address from the "
                      "loader's symbol function");
    else
        variable->body = initialiser_of(cursor);
}

/* Without dim3's constructor, `dim3 grid = {4}` would silently mean (4, 0, 0). */
static void read_cxx_members(View *self, CXCursor cursor) {
    Decl *record =
        g_hash_table_lookup(self->model->tags, take_string(clang_getCursorSpelling(cursor)));
    if (!record || !clang_isCursorDefinition(cursor))
        return;
    g_autoptr(GArray) children = children_of(cursor);
    for (guint i = 0; i < children->len; i++) {
        CXCursor child = g_array_index(children, CXCursor, i);
        if ((child.kind == CXCursor_Constructor || child.kind == CXCursor_ConversionFunction ||
             child.kind == CXCursor_CXXMethod) &&
            clang_isCursorDefinition(child))
            record->cxx_members =
                pool_printf("%s    %s\n", record->cxx_members ? record->cxx_members : "",
                            tokens_text(tokenize_string(print_cursor(child, true))));
    }
}

static void read_decl(View *self, CXCursor cursor) {
    const Header *header = view_locate(self, cursor, NULL);
    if (!header || (self->is_cxx && header->platform) || clang_isInvalidDeclaration(cursor))
        return;
    switch (cursor.kind) {
    case CXCursor_LinkageSpec:
    case CXCursor_UnexposedDecl: { /* extern "C" */
        g_autoptr(GArray) children = children_of(cursor);
        view_read_decls(self, children);
        break;
    }
    case CXCursor_FunctionDecl:
        read_function(self, cursor, take_string(clang_getCursorSpelling(cursor)), header);
        break;
    case CXCursor_VarDecl:
        read_variable(self, cursor, take_string(clang_getCursorSpelling(cursor)), header);
        break;
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
    case CXCursor_EnumDecl:
    case CXCursor_TypedefDecl:
        if (!self->is_cxx)
            view_type_decl(self, cursor);
        else if (self->restating && cursor.kind == CXCursor_StructDecl)
            read_cxx_members(self, cursor);
        break;
    default:
        break;
    }
}

void view_read_decls(View *self, GArray *cursors) {
    for (guint i = 0; i < cursors->len; i++)
        if (clang_isDeclaration(g_array_index(cursors, CXCursor, i).kind))
            read_decl(self, g_array_index(cursors, CXCursor, i));
    view_complete_records(self);
}
