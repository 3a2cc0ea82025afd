/* Reads the user's headers as a C++ program's compiler will, for the types that C does not get from
 * them. A probe after each header names every such type, which tells those that the header gives.
 *
 * A restated type would clash with the program's own, so in C++ NAME.h includes the header instead,
 * if that is safe: see cxx_headers.c. A type that is not restated is only compared, since a program
 * can pass its own through a pointer or an untyped launcher. */
#include "kernels/scan/readers.h"

#define PROBE "cuda_dyn_probe_"

/* One header, as C++. */
typedef struct {
    const KernelScan *scan;
    CxxHeader *header;
    Parse *parse;
    bool defines_a_symbol;
} CxxView;

static Parse *parse_header(const KernelScan *scan, const char *header, const char *standard,
                           const char *text) {
    Parse *parse = parse_for_host(scan, "cuda-dyn-host.cpp", "c++");
    parse_add_arguments(parse, "-include", array_of_one(header));
    g_ptr_array_add(parse->arguments, (char *)standard);
    g_ptr_array_add(parse->arguments, "-ferror-limit=0");
    parse_replace_file(parse, parse->path, text);
    return parse;
}

/* Type number i is named on line 2 + 2i. The next line instantiates it, if it is a template's. */
static const char *probes_of(GPtrArray *types) {
    GString *text = g_string_append(pool_string(), "#error " PARSE_OPTIONAL_REST "\n");
    EACH(const Reached, type, types)
        g_string_append_printf(
            text, "typedef ::%s " PROBE "%u;\nstatic_assert(sizeof(" PROBE "%u), \"\");\n",
            name_in_code(type->cursor), type_index, type_index);
    return text->str;
}

/* The typedef of each probe that a program could write too. */
static CXCursor *answers_of(const Parse *parse, guint count) {
    CXCursor *answers = pool_alloc(count * sizeof *answers);
    g_autoptr(GArray) cursors = children_of(clang_getTranslationUnitCursor(parse->unit));
    for (guint i = 0; i < cursors->len; i++) {
        CXCursor cursor = g_array_index(cursors, CXCursor, i);
        if (cursor.kind == CXCursor_TypedefDecl && g_str_has_prefix(field_name(cursor), PROBE))
            answers[g_ascii_strtoull(field_name(cursor) + strlen(PROBE), NULL, 10)] = cursor;
    }
    GPtrArray *errors = errors_in(parse->unit);
    EACH(const CompileError, error, errors) {
        unsigned line = 0;
        clang_getExpansionLocation(error->location, NULL, &line, NULL, NULL);
        if (clang_Location_isFromMainFile(error->location) && line % 2 == 0 && line / 2 - 1 < count)
            answers[line / 2 - 1] = clang_getNullCursor();
    }
    return answers;
}

/* What __cplusplus must be at least. Clang takes newer syntax with a warning, so that counts. */
static int64_t oldest_standard(const KernelScan *scan, const char *header) {
    static const struct {
        const char *option;
        int64_t value;
    } standards[] = {{"-std=gnu++11", 201103}, {"-std=gnu++14", 201402}, {"-std=gnu++17", 201703}};
    for (size_t i = 0; i < G_N_ELEMENTS(standards); i++) {
        if (same(standards[i].option, scan->settings->cxx_standard))
            return standards[i].value;
        Parse *parse = parse_header(scan, header, standards[i].option, "");
        parse_treat_as_error(parse, "c++14-extensions");
        parse_treat_as_error(parse, "c++17-extensions");
        bool enough = parses(parse);
        parse_dispose(parse);
        if (enough)
            return standards[i].value;
    }
    return 202002;
}

/* Whether the linker would meet it twice, once two files of a program include NAME.h. A constant
 * with external linkage is an inline one. */
static bool defines_a_cxx_symbol(CXCursor cursor) {
    enum CXCursorKind parent = clang_getCursorSemanticParent(cursor).kind;
    if (cursor.kind == CXCursor_CXXMethod || cursor.kind == CXCursor_Constructor ||
        cursor.kind == CXCursor_Destructor)
        return (parent == CXCursor_StructDecl || parent == CXCursor_ClassDecl) &&
               !clang_Cursor_isFunctionInlined(cursor);
    return defines_a_symbol(cursor) && !clang_isConstQualifiedType(clang_getCursorType(cursor));
}

static void add_name(CxxView *view, const char *name, const char *meaning) {
    HeaderName *added = POOL_NEW(HeaderName);
    *added = (HeaderName){name, meaning};
    g_ptr_array_add(view->header->names, added);
}

/* An #include that only an -I or the toolkit satisfies. */
static void add_need(CxxView *view, CXCursor directive) {
    const char *name = field_name(directive);
    const Preprocessed *device = view->scan->views->pdata[0];
    GPtrArray *folders = array_of_one(device->toolkit_include_dir);
    g_ptr_array_extend(folders, view->scan->settings->search_dirs, NULL, NULL);
    if (resolve_path(pool_printf("%s/%s", folder_of(file_of(directive)), name)))
        return;
    EACH(const char, folder, folders)
        if (resolve_path(pool_printf("%s/%s", folder, name)))
            array_add_once(view->header->needs, name);
}

static const char *scope_within(CXCursor cursor, const char *scope) {
    bool named = cursor.kind == CXCursor_Namespace && !clang_Cursor_isAnonymous(cursor);
    return named ? pool_printf("%s%s::", scope, field_name(cursor)) : scope;
}

/* Such as `using std::size_t` or `typedef struct Box Box`. */
static bool may_be_repeated(CXCursor cursor) {
    if (cursor.kind != CXCursor_TypedefDecl)
        return is_plain_scope(cursor) || cursor.kind == CXCursor_UsingDeclaration ||
               cursor.kind == CXCursor_UsingDirective || cursor.kind == CXCursor_NamespaceAlias;
    CXCursor tag = definition_of(clang_getCanonicalType(clang_getCursorType(cursor)));
    return same(field_name(tag), field_name(cursor)) && has_tag(tag);
}

/* A name alone may be overloaded or specialized, so its meaning goes with the whole signature. */
static void read_scope(CxxView *view, CXCursor parent, const char *scope) {
    g_autoptr(GArray) cursors = children_of(parent);
    for (guint i = 0; i < cursors->len; i++) {
        CXCursor cursor = g_array_index(cursors, CXCursor, i);
        if (clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
            continue;
        const char *file = resolve_path(file_of(cursor));
        if (!file)
            continue;
        if (cursor.kind == CXCursor_InclusionDirective) {
            add_need(view, cursor);
            continue;
        }
        view->defines_a_symbol |= defines_a_cxx_symbol(cursor);
        if (is_plain_scope(cursor) ||
            (cursor.kind == CXCursor_EnumDecl && !clang_EnumDecl_isScoped(cursor)))
            read_scope(view, cursor, scope_within(cursor, scope));
        const char *name = field_name(cursor);
        bool first = !array_has(view->header->files, file);
        array_add_once(view->header->files, file);
        if (!*name || (parent.kind != CXCursor_EnumDecl && !clang_isPreprocessing(cursor.kind) &&
                       !is_plain_scope(clang_getCursorSemanticParent(cursor)) &&
                       clang_getCursorSemanticParent(cursor).kind != CXCursor_TranslationUnit))
            continue;
        bool only_a_tag = cursor.kind >= CXCursor_StructDecl && cursor.kind <= CXCursor_ClassDecl &&
                          !clang_isCursorDefinition(cursor);
        if (only_a_tag) /* which a restated struct may go on to define */
            continue;
        if (!*scope)
            add_name(view, name, NULL);
        if (!may_be_repeated(cursor))
            add_name(view,
                     pool_printf("%s%s", scope, take_string(clang_getCursorDisplayName(cursor))),
                     meaning_of(view->parse->unit, cursor, file, first));
    }
}

static GPtrArray *global_enumerators(CXCursor cursor) {
    GPtrArray *names = pool_array();
    bool global = cursor.kind == CXCursor_EnumDecl && !clang_EnumDecl_isScoped(cursor) &&
                  !strstr(name_in_code(cursor), "::");
    g_autoptr(GArray) children = global ? children_of(cursor) : NULL;
    for (guint i = 0; children && i < children->len; i++)
        g_ptr_array_add(names, (char *)field_name(g_array_index(children, CXCursor, i)));
    return names;
}

/* Returns how the header's view of the type differs from the device's, or NULL. */
static const char *compare_type(CxxView *view, const Reached *type, CXCursor answer) {
    bool restated = type->definition && is_users(view->scan, type->cursor);
    CXType in_cxx = clang_getCanonicalType(clang_getCursorType(answer));
    if (clang_Type_getSizeOf(in_cxx) < 0 && (!restated || type->definition->body))
        return NULL; /* the header only declares it */
    CxxType *given = POOL_NEW(CxxType);
    *given = (CxxType){restated ? type->definition->decl : NULL, name_in_code(type->cursor),
                       global_enumerators(type->cursor), .checks = pool_array()};
    bool checked = restated && type->definition->size > 0;
    Agreement *agreement =
        agreement_new(view->scan, "on the device", "on the host", checked ? given->checks : NULL);
    agreement->checks_one_type = true;
    if (restated)
        g_ptr_array_add(view->header->types, given);
    return compare_declarations(agreement, type->cursor, answer);
}

static bool is_shared(const KernelScan *scan, const char *path) {
    EACH(const SharedHeader, header, scan->interface->headers)
        if (same(header->path, path) && !header->problem)
            return true;
    return false;
}

/* Returns the first difference in a type that can be restated instead. */
static const char *compare_types(CxxView *view, GPtrArray *types) {
    const char *path = view->header->path, *first = NULL;
    const CXCursor *answers = answers_of(view->parse, types->len);
    EACH(const Reached, type, types) {
        if (answers[type_index].kind != CXCursor_TypedefDecl)
            continue;
        const char *problem = compare_type(view, type, answers[type_index]);
        bool replaceable = type->definition && is_users(view->scan, type->cursor);
        if (problem && (replaceable ? is_shared(view->scan, path)
                                    : same(path, resolve_path(file_of(type->cursor)))))
            fail_at(path, "%s. " HOST_REMEDY, problem);
        first = first || !replaceable ? first : problem;
    }
    return first;
}

/* Why NAME.h cannot include it, or NULL. */
static const char *obstacle_of(const CxxView *view) {
    CXTranslationUnit unit = view->parse->unit;
    if (is_shared(view->scan, view->header->path))
        return NULL;
    if (!clang_isFileMultipleIncludeGuarded(unit, clang_getFile(unit, view->header->path)))
        return "it has no include guard";
    return view->defines_a_symbol ? "it defines a function or a variable that is not inline" : NULL;
}

static void offer(CxxView *view, const char *difference) {
    const KernelScan *scan = view->scan;
    read_scope(view, clang_getTranslationUnitCursor(view->parse->unit), "");
    const char *obstacle = difference ? difference : obstacle_of(view);
    if (obstacle) {
        g_ptr_array_add(scan->interface->notes,
                        pool_printf(CXX_RESTATED_NOTE, base_name(view->header->path), obstacle));
        return;
    }
    view->header->standard = oldest_standard(scan, view->header->path);
    g_ptr_array_add(scan->interface->cxx_headers, view->header);
}

static bool is_foreign(const char *path, GPtrArray *types) {
    EACH(const Reached, type, types)
        if (type->foreign_pointee && same(path, resolve_path(file_of(type->cursor))))
            return true;
    return false;
}

/* If C++ cannot read a header on its own, no program has a view of it. */
void cxx_view_compare(const KernelScan *scan, GPtrArray *headers, GPtrArray *types) {
    EACH(const char, path, headers) {
        CxxView view = {scan, POOL_NEW(CxxHeader),
                        parse_header(scan, path, scan->settings->cxx_standard, probes_of(types)),
                        false};
        *view.header = (CxxHeader){path, pool_array(), pool_array(), .files = pool_array(),
                                   .needs = pool_array()};
        const char *difference = parses(view.parse) ? compare_types(&view, types) : NULL;
        if (view.header->types->len > 0 && !is_foreign(path, types))
            offer(&view, difference);
        finish_parse(scan, view.parse);
    }
}
