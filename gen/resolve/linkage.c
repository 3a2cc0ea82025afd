#include "resolve/linkage.h"

#include "base/template.h"
#include "base/tokens.h"
#include "resolve/exports.h"

static GPtrArray *c_library_exports(void) {
    GPtrArray *all = pool_array();
    GPtrArray *files =
        array_split("libc.so.6 libm.so.6 libdl.so.2 libpthread.so.0 librt.so.1", " ");
    EACH(const char, file, files) {
        const char *path = find_library(file, pool_array());
        GHashTable *exports = path ? exports_of(path) : NULL;
        if (exports)
            g_ptr_array_add(all, exports);
    }
    return all;
}

static bool is_in_c_library(GPtrArray *c_library, const char *symbol) {
    EACH(GHashTable, exports, c_library)
        if (g_hash_table_contains(exports, symbol))
            return true;
    return is_one_of(symbol, "atexit at_quick_exit pthread_atfork alloca"); /* linked statically */
}

/* A stub for one of these would be called while its own library is being loaded. Compilers call
 * the ones that are listed here in place of others. */
static bool is_used_by_loader(const char *symbol) {
    g_autoptr(GRegex) use = g_regex_new(pool_printf("\\b%s\\(", symbol), 0, 0, NULL);
    for (const Embedded *file = embedded_files; file->path; file++)
        if (g_str_has_prefix(file->path, "src/") && g_regex_match(use, file->text, 0, NULL))
            return true;
    return g_str_has_prefix(symbol, "__") ||
           is_one_of(symbol, "memcpy memmove memset memcmp bcmp strlen strcpy stpcpy strchr malloc "
                             "calloc fwrite fputs fputc puts stderr");
}

/* The installations that its variables name, and the one that its headers lie in. */
static GPtrArray *own_folders(const Model *model, const Library *library) {
    GPtrArray *prefixes = pool_array(), *folders = pool_array();
    EACH(const char, variable, library->about->prefix_variables)
        if (g_getenv(variable) && *g_getenv(variable))
            array_add_once(prefixes, g_getenv(variable));
    EACH(Header, header, model->headers) {
        const char *include =
            header->library == library ? g_strrstr(header->path, "include/") : NULL;
        if (include)
            array_add_once(prefixes,
                           pool_printf("%.*s.", (int)(include - header->path), header->path));
    }
    EACH(const char, prefix, prefixes)
        if (!is_one_of(prefix, "/usr/. /usr/local/.")) {
            g_ptr_array_add(folders, pool_take(g_build_filename(prefix, "lib64", NULL)));
            g_ptr_array_add(folders, pool_take(g_build_filename(prefix, "lib", NULL)));
        }
    return folders;
}

static GHashTable *read_file(Model *model, Library *library) {
    const char *name = description_files(library->about, SYSTEM_LINUX, library->major)->file;
    if (name)
        library->file = find_library(replace_all(name, "{major}", decimal(library->major)),
                                     own_folders(model, library));
    if (!library->file)
        return NULL;
    array_add_once(model->files_read, library->file);
    return exports_of(library->file);
}

static void link_to_file(Decl *decl, const char *symbol, GHashTable *exports) {
    const char *version =
        g_hash_table_lookup(exports, decl->symbol_version ? decl->symbol_version : symbol);
    decl->unexported = !version;
    if (version && *version && !decl->symbol_version &&
        library_of(decl)->about->kind == KIND_SYSTEM)
        decl->symbol_version = pool_printf("%s@@%s", symbol, version);
    if (!version) /* the program itself may have to define it */
        decl->data_symbol = NULL;
}

void resolve_linkage(Model *model, Library *library) {
    if (library->about->built_in)
        return;
    GPtrArray *c_library = c_library_exports();
    GHashTable *exports = read_file(model, library);
    EACH(Decl, decl, model->decls) {
        const char *symbol = decl->symbol ? decl->symbol : decl->data_symbol;
        if (!symbol || library_of(decl) != library)
            continue;
        bool is_replaced = exports && g_hash_table_contains(exports, symbol);
        decl->of_c_library =
            is_in_c_library(c_library, symbol) && (!is_replaced || is_used_by_loader(symbol));
        if (decl->of_c_library)
            model_leave_unbound(model, decl, "it is the C library's, which calls will reach");
        else if (exports)
            link_to_file(decl, symbol, exports);
    }
}

void report_linkage(const Model *model) {
    GPtrArray *pinned = pool_array();
    EACH(Library, library, model->libraries) {
        GPtrArray *names = pool_array();
        EACH(Decl, decl, model->decls)
            if (library->chosen && library_of(decl) == library && decl->unexported &&
                (decl->chosen || (decl->kind == DECL_VARIABLE && !model->is_subset)))
                g_ptr_array_add(names, (char *)decl->name);
        if (names->len > 0)
            notice("%s does not export these, which its headers declare: %s", library->file,
                   array_join(names, ", "));
    }
    EACH(Decl, decl, model->decls)
        if (decl->chosen && has_version_from_header(decl))
            g_ptr_array_add(pinned, (char *)decl->symbol_version);
    if (pinned->len > 0)
        notice("a shared library that includes the library's own headers needs a version script "
               "with the versions of: %s",
               array_join(pinned, ", "));
}
