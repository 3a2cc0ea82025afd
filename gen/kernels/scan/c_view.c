/* Reads a header as the program's compiler will: on its own, without nvcc's macros.
 *
 * A program may include the very header that gave a kernel its type. If C can read that header, it
 * is a shared header: NAME.h includes it instead of defining the type again, and the two views of
 * the type must agree. The types that C does not get from a header go on to cxx_view.c. */
#include "kernels/scan/readers.h"

/* One header, as C. */
typedef struct {
    Parse *parse;
    GHashTable *tags, *typedefs; /* a CXCursor by name; both are empty if C cannot use the header */
    SharedHeader *shared;        /* NULL until a type is taken from it */
    Agreement *agreement;
    bool irreplaceable; /* it gives a type that could not be restated in its place */
} CView;

/* In C, a tag or an enumerator that is declared inside a struct belongs to the whole file. */
static enum CXChildVisitResult collect_named(CXCursor cursor, CXCursor parent, CXClientData found) {
    (void)parent;
    bool tag = cursor.kind >= CXCursor_StructDecl && cursor.kind <= CXCursor_EnumDecl;
    if (tag ? has_tag(cursor) && clang_isCursorDefinition(cursor)
            : cursor.kind == CXCursor_MacroDefinition ||
                  (clang_isDeclaration(cursor.kind) && cursor.kind != CXCursor_FieldDecl))
        g_array_append_val((GArray *)found, cursor);
    return tag ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static GArray *named_cursors(const Parse *parse) {
    GArray *found = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    clang_visitChildren(clang_getTranslationUnitCursor(parse->unit), collect_named, found);
    return found;
}

bool is_reserved_name(const KernelScan *scan, const char *name) {
    static GHashTable *names;
    if (names)
        return g_hash_table_contains(names, name);
    names = pool_names();
    Parse *parse = parse_for_host(scan, "cuda-dyn-reserved.c", "c");
    g_ptr_array_add(parse->arguments, "-std=c99");
    parse_replace_file(parse, parse->path,
                       "#include <limits.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
                       "#include <string.h>\n#include <cuda.h>\n");
    parses(parse);
    g_autoptr(GArray) cursors = parse->unit ? named_cursors(parse) : NULL;
    for (guint i = 0; cursors && i < cursors->len; i++)
        g_hash_table_add(names, (char *)field_name(g_array_index(cursors, CXCursor, i)));
    parse_dispose(parse);
    return g_hash_table_contains(names, name);
}

static void list_types(CView *view) {
    g_autoptr(GArray) cursors = named_cursors(view->parse);
    for (guint i = 0; i < cursors->len; i++)
        if (defines_a_symbol(g_array_index(cursors, CXCursor, i)))
            return;
    for (guint i = 0; i < cursors->len; i++) {
        CXCursor cursor = g_array_index(cursors, CXCursor, i);
        if (cursor.kind == CXCursor_TypedefDecl || cursor.kind <= CXCursor_EnumDecl)
            g_hash_table_insert(cursor.kind == CXCursor_TypedefDecl ? view->typedefs : view->tags,
                                (char *)field_name(cursor),
                                memcpy(POOL_NEW(CXCursor), &cursor, sizeof cursor));
    }
}

static CView *view_of(const KernelScan *scan, GPtrArray *views, const char *header) {
    EACH(CView, view, views)
        if (same(view->parse->path, header))
            return view;
    CView *view = POOL_NEW(CView);
    *view =
        (CView){parse_for_host(scan, header, "c"), .tags = pool_names(), .typedefs = pool_names()};
    g_ptr_array_add(views, view);
    if (parses(view->parse))
        list_types(view);
    return view;
}

static GPtrArray *names_given_by(const Parse *parse) {
    GPtrArray *names = pool_array();
    GHashTable *real_paths = pool_names();
    g_autoptr(GArray) cursors = named_cursors(parse);
    for (guint i = 0; i < cursors->len; i++) {
        CXCursor cursor = g_array_index(cursors, CXCursor, i);
        if (clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
            continue;
        char *file = (char *)file_of(cursor);
        bool first = !g_hash_table_contains(real_paths, file);
        if (first)
            g_hash_table_insert(real_paths, file, (char *)resolve_path(file));
        const char *real = g_hash_table_lookup(real_paths, file);
        if (!real) /* a macro of the compiler's or of the command line */
            continue;
        HeaderName *name = POOL_NEW(HeaderName);
        *name = (HeaderName){field_name(cursor), meaning_of(parse->unit, cursor, real, first)};
        g_ptr_array_add(names, name);
    }
    return names;
}

/* C knows some types by a tag alone and some by a typedef alone, and the launchers must follow. */
static void adopt_spelling(Definition *definition, CXCursor in_c) {
    Decl *body = definition->body;
    bool tagged = body == definition->decl;
    if (!tagged && in_c.kind != CXCursor_TypedefDecl)
        definition->spelling_in_header = unqualified_spelling(clang_getCursorType(in_c));
    if (tagged && in_c.kind == CXCursor_TypedefDecl)
        definition->decl = drop_tag(body);
}

/* Returns whether the view has the type. */
static bool share(const KernelScan *scan, CView *view, const Reached *type) {
    const char *name = type->decl->alias ? type->decl->alias->name : type->decl->name;
    const CXCursor *tag = g_hash_table_lookup(view->tags, name),
                   *plain = g_hash_table_lookup(view->typedefs, name);
    const CXCursor *in_c =
        tag && (!plain || (type->decl->kind != DECL_TYPEDEF && type->decl->name)) ? tag : plain;
    if (!in_c)
        return false;
    if (!view->shared) {
        view->shared = POOL_NEW(SharedHeader);
        *view->shared =
            (SharedHeader){view->parse->path, names_given_by(view->parse), pool_array(), NULL};
        view->agreement = agreement_new(scan, "on the device", "in C", view->shared->checks);
        g_ptr_array_add(scan->interface->headers, view->shared);
    }
    view->shared->problem = compare_declarations(view->agreement, type->cursor, *in_c);
    view->irreplaceable |= !type->definition;
    if (view->shared->problem && view->irreplaceable)
        fail_at(view->shared->path, "%s. " HOST_REMEDY, view->shared->problem);
    if (type->definition) {
        type->definition->header = view->shared->path;
        adopt_spelling(type->definition, *in_c);
    }
    return true;
}

/* The real path of the user's header that defines it under a name, or NULL. */
static const char *header_of(const KernelScan *scan, const Reached *type) {
    const char *file = file_of(type->cursor);
    return qualified_name(type->cursor) && clang_isCursorDefinition(type->cursor) &&
                   is_users_file(scan, file) && !g_str_has_suffix(file, ".cu")
               ? resolve_path(file)
               : NULL;
}

/* A header that cannot stand alone may still come along with one that is shared. */
static bool share_through_another(const KernelScan *scan, GPtrArray *views, const Reached *type) {
    const char *name = qualified_name(type->cursor);
    if (name && same(name, identifier_for(name)) && is_users(scan, type->cursor) &&
        clang_isCursorDefinition(type->cursor))
        EACH(CView, view, views)
            if (view->shared && share(scan, view, type))
                return true;
    return false;
}

/* The real path of its header, if an option such as -isystem led there. Else NULL. */
static const char *foreign_header_of(const KernelScan *scan, const Reached *type) {
    const char *file = type->foreign_pointee ? resolve_path(file_of(type->cursor)) : NULL;
    const Preprocessed *device = scan->views->pdata[0];
    if (!file || (device->toolkit_include_dir &&
                  g_str_has_prefix(file_of(type->cursor), device->toolkit_include_dir)))
        return NULL;
    EACH(const char, folder, scan->settings->search_dirs)
        if (resolve_path(folder) && g_str_has_prefix(file, resolve_path(folder)))
            return file;
    return NULL;
}

void c_view_compare(const KernelScan *scan, GPtrArray *reached) {
    GPtrArray *views = pool_array(), *rest = pool_array();
    GPtrArray *cxx_headers = pool_array(), *cxx_types = pool_array();
    EACH(Reached, type, reached) {
        const char *header = header_of(scan, type);
        if (!header || !share(scan, view_of(scan, views, header), type))
            g_ptr_array_add(rest, type);
    }
    EACH(Reached, type, rest) {
        const char *foreign = foreign_header_of(scan, type);
        if (share_through_another(scan, views, type) || !(foreign || header_of(scan, type)))
            continue;
        g_ptr_array_add(cxx_types, type);
        if (foreign)
            array_add_once(cxx_headers, foreign);
    }
    EACH(CView, view, views) {
        if (cxx_types->len > 0)
            g_ptr_array_add(cxx_headers, (char *)view->parse->path);
        finish_parse(scan, view->parse);
    }
    cxx_view_compare(scan, cxx_headers, cxx_types);
}
