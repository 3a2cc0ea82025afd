#include "resolve/linkage.h"

#include "base/template.h"
#include "base/tokens.h"
#include "model/macros.h"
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

/* The loader looks in a library's dependencies too, as for the variables of curses in libtinfo. */
static GHashTable *exporter_of(Model *model, const Library *library, const char *symbol,
                               GPtrArray *files) {
    if (files->len == 1 && !g_hash_table_contains(files->pdata[0], symbol)) {
        GPtrArray *paths = dependencies_of(library->file);
        EACH(const char, path, paths) {
            GHashTable *exports = exports_of(path);
            g_ptr_array_add(files, exports ? exports : pool_names());
            array_add_once(model->files_read, path);
        }
    }
    EACH(GHashTable, exports, files)
        if (g_hash_table_contains(exports, symbol))
            return exports;
    return files->pdata[0];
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
    GPtrArray *files = array_of((char *[]){(char *)exports, NULL});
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
            link_to_file(decl, symbol, exporter_of(model, library, symbol, files));
    }
}

/* Exports that the headers name, though they declared no such thing when they were read. */
static void report_undeclared(const Model *model, const Library *library) {
    GHashTable *exports = exports_of(library->file);
    if (!exports)
        return;
    EACH(Decl, decl, model->decls)
        if (decl->symbol)
            g_hash_table_remove(exports, decl->symbol);
    GPtrArray *names = pool_array();
    GString *name = pool_string();
    EACH(Header, header, model->headers)
        for (const char *at = header->text;
             header->library == library && at && next_name(&at, header->text + header->size, name);)
            if (g_hash_table_remove(exports, name->str) &&
                !g_hash_table_contains(model->names, name->str) &&
                !g_hash_table_contains(model->field_names, name->str) &&
                !macro_find(model->macros_by_name, name->str))
                g_ptr_array_add(names, pool_copy(name->str, name->len));
    if (names->len > 0)
        notice(
            "%s exports these, but they get no stub, as its headers declare them only after "
            "another header or under a macro. Name that in the description's include-first, or with -D: %s",
            library->file, name_list(names));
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
                   name_list(names));
        if (library->chosen && library->file && !model->is_subset)
            report_undeclared(model, library);
    }
    EACH(Decl, decl, model->decls)
        if (decl->chosen && has_version_from_header(decl))
            g_ptr_array_add(pinned, (char *)decl->symbol_version);
    if (pinned->len > 0)
        notice("a shared library that includes the library's own headers needs a version script "
               "with the versions of: %s",
               name_list(pinned));
}
