/* Reads the declarations of a view: functions, variables and types. */
#include "base/tokens.h"
#include "scan/prototypes.h"
#include "scan/view.h"

static const char *symbol_label(CXCursor cursor, const char *otherwise) {
    CXCursor label = child_of_kind(cursor, CXCursor_AsmLabelAttr);
    return clang_Cursor_isNull(label) ? otherwise : take_string(clang_getCursorSpelling(label));
}

static bool ends_in_noreturn(CXType type) {
    return g_str_has_suffix(take_string(clang_getTypeSpelling(clang_getCanonicalType(type))),
                            "((noreturn))");
}

/* GNU's attribute is part of the type, and the standard ones belong to the declaration. */
static bool never_returns(CXCursor cursor) {
    const char *text = clang_Cursor_hasAttrs(cursor) ? print_cursor(cursor, false) : "";
    return strstr(text, "_Noreturn") || strstr(text, "[[noreturn]]") ||
           (ends_in_noreturn(clang_getCursorType(cursor)) &&
            !ends_in_noreturn(clang_getCursorResultType(cursor)));
}

static void read_attributes(Decl *function, CXCursor cursor) {
    if (!library_of(function)->about->built_in) { /* CUDA's need neither, and asking takes time */
        g_autoptr(GArray) warnings = children_of_kind(cursor, CXCursor_WarnUnusedResultAttr);
        function->must_use |= warnings->len > 0;
        function->never_returns |= never_returns(cursor);
    }
    if (!clang_Cursor_hasAttrs(cursor))
        return;
    function->deprecated |= clang_getCursorAvailability(cursor) == CXAvailability_Deprecated;
    if (function->symbol)
        function->symbol = symbol_label(cursor, function->symbol);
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
    if (!type->decl->members || type->decl->is_class)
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
    bool passable = is_passable(result, false);
    EACH(Member, parameter, function->type->parameters)
        passable &= is_passable(parameter->type, true);
    if (!passable)
        return "it passes a vector, atomic, reference, class or incomplete type by value";
    if (function->never_returns && returns_wide(function))
        return "it never returns, yet its result is a struct or a wide number";
    if (function->type->variadic && returns_wide(function))
        return "it is variadic and returns a struct or a wide number";
    return NULL;
}

/* In a header that C does not see, C++ helpers may come before an export of the same name. */
static bool is_cxx_helper(CXCursor function, const Header *header) {
    enum CXCursorKind scope = clang_getCursorLexicalParent(function).kind;
    bool is_extern_c = scope == CXCursor_LinkageSpec || scope == CXCursor_UnexposedDecl;
    return !header->in_c_view && (clang_Cursor_isFunctionInlined(function) || !is_extern_c);
}

static void read_function(View *self, CXCursor cursor, const char *name, const Header *header) {
    CXCursor definition = clang_getCursorDefinition(cursor);
    bool defined = !clang_Cursor_isNull(definition);
    bool internal = clang_getCursorLinkage(cursor) != CXLinkage_External;
    Decl *function = g_hash_table_lookup(self->model->names, name);
    if (function) {
        if (function->kind != DECL_FUNCTION || !function->type || (self->is_cxx && defined))
            return;
        if (!self->is_cxx && self->restating)
            function->attributes = add_call_attributes(function->attributes, cursor);
        if (!self->is_cxx)
            read_attributes(function, cursor);
        else if (self->restating)
            read_default_arguments(function, cursor);
        return;
    }
    if (self->is_cxx && (!header->library || is_cxx_helper(cursor, header)))
        return;
    function = view_new_decl(self, DECL_FUNCTION, name, cursor);
    g_hash_table_insert(self->model->names, (char *)name, function);
    if (!header->library) {
        if (!header->platform && !defined && !internal)
            model_leave_unbound(self->model, function, NULL);
        return;
    }
    function->type = view_function_type(self, defined ? definition : cursor);
    if (!header->in_c_view)
        function->visibility = SEEN_ELSEWHERE;
    function->body = defined ? body_of(definition) : NULL;
    function->defined_in_header =
        defined && !internal && !self->is_cxx && !clang_Cursor_isFunctionInlined(definition);
    if (self->restating)
        function->attributes = add_call_attributes(NULL, cursor);
    if (self->restating && function->body)
        function->deprecated = clang_getCursorAvailability(cursor) == CXAvailability_Deprecated;
    if (function->body && (self->restating || !header->library->about->built_in))
        view_read_written(self, function, definition); /* for a copy too, if it reads data */
    if (internal || (defined && (self->is_cxx || !clang_Cursor_isFunctionInlined(definition))))
        return;
    function->unprototyped = clang_getCursorType(cursor).kind == CXType_FunctionNoProto &&
                             !header->library->about->built_in;
    function->type->unprototyped = function->unprototyped;
    function->symbol = self->is_cxx ? take_string(clang_Cursor_getMangling(cursor)) : name;
    read_attributes(function, cursor);
    view_complete_records(self);
    const char *obstacle = self->is_cxx && g_str_has_prefix(function->symbol, "_Z")
                               ? "it has C++ linkage"
                               : obstacle_to_binding(function, cursor);
    if (obstacle)
        model_leave_unbound(self->model, function, obstacle);
    if (self->is_cxx && self->restating)
        read_default_arguments(function, cursor);
}

/* The printer puts attributes after an initialiser. */
static const char *without_attributes(const char *initialiser) {
    const char *attribute = strstr(initialiser, " __attribute__((");
    return attribute ? pool_copy(initialiser, (size_t)(attribute - initialiser)) : initialiser;
}

/* A standalone header makes it static, whatever it was. */
static void read_defined_variable(View *self, Decl *variable, CXCursor definition) {
    const char *initialiser = clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(definition))
                                  ? NULL
                                  : initialiser_of(definition);
    variable->body = variable->written = initialiser ? without_attributes(initialiser) : "";
    if (!self->restating)
        return;
    if (initialiser)
        view_read_written(self, variable, definition);
    if (!clang_Cursor_isNull(child_of_kind(definition, CXCursor_AlignedAttr)))
        variable->alignment = view_alignment(definition);
}

static void read_variable(View *self, CXCursor cursor, const char *name, const Header *header) {
    if (self->is_cxx || g_hash_table_contains(self->model->names, name))
        return;
    Decl *variable = view_new_decl(self, DECL_VARIABLE, name, cursor);
    g_hash_table_insert(self->model->names, (char *)name, variable);
    CXCursor definition = clang_getCursorDefinition(cursor);
    bool defined = !clang_Cursor_isNull(definition),
         external = clang_getCursorLinkage(cursor) == CXLinkage_External;
    variable->defined_in_header =
        external && (defined || !clang_Cursor_hasVarDeclExternalStorage(cursor));
    if (!header->library)
        return;
    variable->type = view_type(self, clang_getCursorType(defined ? definition : cursor));
    variable->size = clang_Type_getSizeOf(clang_getCursorType(cursor));
    variable->per_thread = clang_getCursorTLSKind(cursor) != CXTLS_None;
    variable->deprecated = clang_getCursorAvailability(cursor) == CXAvailability_Deprecated;
    if (defined || !external)
        read_defined_variable(self, variable, defined ? definition : cursor);
    else if (variable->per_thread)
        model_leave_unbound(self->model, variable, "it is data of which each thread has its own");
    else if (variable->defined_in_header)
        model_leave_unbound(self->model, variable,
                            "it is data that the header defines without a value");
    else
        variable->data_symbol = symbol_label(cursor, name);
}

/* __asm__(".symver name, symbol@VERSION"), with which a header picks a symbol's version. */
static void read_symbol_versions(View *self, CXCursor cursor) {
    g_autoptr(GRegex) directive =
        g_regex_new("\\.symver(?:\\s|\\\\t)+(\\w+)\\s*,\\s*(\\w+)@+([\\w.]+)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(directive, print_cursor(cursor, false), 0, &match);
         g_match_info_matches(match); g_match_info_next(match, NULL))
        g_hash_table_insert(self->symbol_versions, pool_take(g_match_info_fetch(match, 1)),
                            pool_take(g_match_info_expand_references(match, "\\2@\\3", NULL)));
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

/* For a function that the model does not hold. */
static void leave_out(View *self, CXCursor function, const char *reason) {
    Decl *decl = POOL_NEW(Decl);
    decl->name = take_string(clang_getCursorSpelling(function));
    decl->header = view_locate(self, function, NULL);
    model_leave_unbound(self->model, decl, reason);
}

/* Only a further header may have errors. */
static void read_invalid(View *self, CXCursor cursor, const Header *header) {
    if (self->is_cxx && cursor.kind == CXCursor_FunctionDecl && header->library &&
        !is_cxx_helper(cursor, header) &&
        !g_hash_table_contains(self->model->names, take_string(clang_getCursorSpelling(cursor))))
        leave_out(self, cursor, "its declaration has an error");
}

/* Of headers that are only C++, the model gets the C API: no overloads, helpers or C++ library. */
static bool is_of_c_api(View *self, CXCursor cursor, const Header *header) {
    if (header->platform)
        return cursor.kind != CXCursor_Namespace && cursor.kind != CXCursor_FunctionDecl;
    if (cursor.kind != CXCursor_FunctionDecl)
        return cursor.kind != CXCursor_VarDecl ||
               !g_str_has_prefix(take_string(clang_Cursor_getMangling(cursor)), "_ZN");
    if (!clang_Cursor_isNull(clang_getCursorDefinition(cursor)) ||
        clang_getCursorLinkage(cursor) != CXLinkage_External)
        return false;
    bool is_mangled = g_str_has_prefix(take_string(clang_Cursor_getMangling(cursor)), "_Z");
    if (is_mangled && of_described_library(header))
        leave_out(self, cursor, "it has C++ linkage");
    return !is_mangled;
}

static void read_decl(View *self, CXCursor cursor) {
    const Header *header = view_locate(self, cursor, NULL);
    if (header && self->in_c && !view_has_counterpart(self, cursor, header))
        return;
    if (!header || (self->is_cxx && header->platform))
        return;
    if (clang_isInvalidDeclaration(cursor)) {
        read_invalid(self, cursor, header);
        return;
    }
    if (self->model->request->as_cxx && !self->is_cxx
            ? !is_of_c_api(self, cursor, header)
            : cursor.kind == CXCursor_Namespace && header->in_c_view)
        return;
    switch (cursor.kind) {
    case CXCursor_Namespace:
    case CXCursor_LinkageSpec:
    case CXCursor_UnexposedDecl: { /* extern "C", or __asm__ */
        g_autoptr(GArray) children = children_of(cursor);
        if (!self->is_cxx && !header->platform)
            read_symbol_versions(self, cursor);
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
    case CXCursor_TypeAliasDecl:
        if (!self->is_cxx)
            view_type_decl(self, cursor);
        else if (self->restating && cursor.kind == CXCursor_StructDecl)
            read_cxx_members(self, cursor);
        break;
    default:
        break;
    }
}

/* The directive may stand before or after the declaration. */
static void apply_symbol_versions(const View *self) {
    if (g_hash_table_size(self->symbol_versions) > 0)
        EACH(Decl, decl, self->model->decls)
            if (decl->symbol || decl->data_symbol)
                decl->symbol_version = g_hash_table_lookup(
                    self->symbol_versions, decl->symbol ? decl->symbol : decl->data_symbol);
}

void view_read_decls(View *self, GArray *cursors) {
    for (guint i = 0; i < cursors->len; i++)
        if (clang_isDeclaration(g_array_index(cursors, CXCursor, i).kind))
            read_decl(self, g_array_index(cursors, CXCursor, i));
    view_complete_records(self);
    apply_symbol_versions(self);
}
