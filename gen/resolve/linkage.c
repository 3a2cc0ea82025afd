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
    return is_in_msvcrt(symbol) ||
           is_one_of(symbol, "atexit at_quick_exit pthread_atfork alloca"); /* linked statically */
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
            array_add_once(prefixes, normal_path(pool_printf("%.*s.", (int)(include - header->path),
                                                             header->path)));
    }
    EACH(const char, prefix, prefixes)
        if (!is_one_of(prefix, "/usr /usr/local")) {
            g_ptr_array_add(folders, join_path(prefix, "lib64"));
            g_ptr_array_add(folders, join_path(prefix, "lib"));
        }
    return folders;
}

const char *library_file(const Model *model, const Library *library) {
    const char *name = description_files(library->about, SYSTEM_LINUX, library->major)->file;
    return name ? find_library(replace_all(name, "{major}", decimal(library->major)),
                               own_folders(model, library))
                : NULL;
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

static const char *symbol_of(const Decl *decl) {
    return decl->symbol ? decl->symbol : decl->data_symbol;
}

/* "gpu" of gpu_start, gpuStart and GPU_LIMIT. */
static const char *first_word(const char *name) {
    name += strspn(name, "_");
    size_t length = 1;
    while (g_ascii_isalpha(name[length]) &&
           !(g_ascii_isupper(name[length]) && g_ascii_islower(name[length - 1])))
        length++;
    return pool_take(g_ascii_strdown(name, (gssize)length));
}

/* The headers that the description does not name, and that seem to be the library's all the same.
 * Its file has one of their functions, or without the file, one is named like its others. */
static GHashTable *likely_own_headers(GPtrArray *decls, GHashTable *exports) {
    GHashTable *words = pool_names(), *headers = pool_pointers();
    EACH(Decl, decl, decls)
        if (decl->header->described)
            g_hash_table_add(words, (char *)first_word(decl->name));
    EACH(Decl, decl, decls)
        if (exports ? g_hash_table_contains(exports, symbol_of(decl))
                    : g_hash_table_size(words) == 0 ||
                          g_hash_table_contains(words, first_word(decl->name)))
            g_hash_table_add(headers, decl->header);
    return headers;
}

/* A header beside the library's may be another library's, as lapack.h beside lapacke.h. A stub for
 * one of its functions would take the calls to that library, which the program links itself. */
static void leave_to_neighbours(Model *model, const Library *library, GPtrArray *decls,
                                GPtrArray *files) {
    GHashTable *own = files->pdata[0], *likely = likely_own_headers(decls, own);
    GPtrArray *foreign = pool_array(), *foreign_headers = pool_array(), *assumed = pool_array();
    EACH(Decl, decl, decls) {
        if (decl->header->described)
            continue;
        decl->is_foreign = !g_hash_table_contains(likely, decl->header) ||
                           (own && exporter_of(model, library, symbol_of(decl), files) != own);
        array_add_once(decl->is_foreign ? foreign_headers : assumed, base_name(decl->header->path));
        if (decl->is_foreign) {
            g_ptr_array_add(foreign, (char *)decl->name);
            decl->symbol = decl->data_symbol = NULL;
        }
    }
    if (foreign->len > 0)
        notice("%s: no stub for %s, from %s, which %s. Link the library that has them, or claim "
               "the header with the key 'files'.",
               library->about->path, name_list(foreign), name_list(foreign_headers),
               own ? pool_printf("%s does not export", base_name(library->file))
                   : "are named like another library's");
    if (!own && assumed->len > 0)
        notice("%s: the library's file is not here to confirm that these headers are its own: %s. "
               "List each under 'files' if it is, or under 'include-first' if not.",
               library->about->path, name_list(assumed));
}

/* Returns the functions and variables that remain the library's. */
static GPtrArray *leave_to_c_library(Model *model, const Library *library, GHashTable *exports) {
    GPtrArray *c_library = c_library_exports(), *rest = pool_array();
    EACH(Decl, decl, model->decls) {
        const char *symbol = symbol_of(decl);
        if (!symbol || library_of(decl) != library)
            continue;
        bool is_replaced = exports && g_hash_table_contains(exports, symbol);
        decl->is_foreign =
            is_in_c_library(c_library, symbol) && (!is_replaced || is_used_by_loader(symbol));
        if (decl->is_foreign)
            model_leave_unbound(model, decl, "it is the C library's, which calls will reach");
        else
            g_ptr_array_add(rest, decl);
    }
    return rest;
}

void resolve_linkage(Model *model, Library *library) {
    if (library->about->built_in)
        return;
    library->file = library_file(model, library);
    if (library->file)
        array_add_once(model->files_read, library->file);
    GHashTable *exports = library->file ? exports_of(library->file) : NULL;
    GPtrArray *files = pool_array(), *decls = leave_to_c_library(model, library, exports);
    g_ptr_array_add(files, exports);
    leave_to_neighbours(model, library, decls, files);
    EACH(Decl, decl, decls)
        if (exports && !decl->is_foreign)
            link_to_file(decl, symbol_of(decl),
                         exporter_of(model, library, symbol_of(decl), files));
}
