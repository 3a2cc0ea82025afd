#include "switch/plan.h"

#include "resolve/exports.h"
#include "resolve/link_names.h"

enum { LIST_LIMIT_MIB = 64 };

static Linked *linked_as(const Plan *self, const char *name) {
    EACH(Linked, library, self->libraries)
        if (same(library->name, name))
            return library;
    return NULL;
}

static bool is_chosen(const LinkSettings *settings, const Description *about) {
    GPtrArray *names = array_split(settings->libs ? settings->libs : "all", ",");
    EACH(char, name, names)
        if (!about->built_in || same(g_strstrip(name), "all") ||
            !g_ascii_strcasecmp(name, about->name) ||
            !g_ascii_strcasecmp(name, description_api(about)))
            return true;
    return false;
}

/* Adds it if it is a CUDA library, or one that was described. */
static Linked *add_library(Plan *self, const char *name, Binary *file,
                           const LinkSettings *settings) {
    const Description *about = library_in_file(settings->descriptions, base_name(name));
    const char *link_name = about ? link_names(about, SYSTEM_LINUX)->pdata[0] : link_name_of(name);
    bool has_archive = settings->archives && link_name &&
                       resolve_path(pool_printf("%s/lib%s.a", settings->archives, link_name));
    if (!about && !has_archive && !is_other_cuda_file(name))
        return NULL;
    Linked *library = POOL_NEW(Linked);
    *library =
        (Linked){name, link_name, about, file, pool_array(), pool_array(), false, false, NULL};
    if (!about && !has_archive)
        library->stays = "cuda-dyn does not know it; --describe can add it";
    else if (about && !is_chosen(settings, about))
        library->stays = "--libs does not name it";
    else if (!has_archive && settings->only_these)
        library->stays = pool_printf("%s has no archive for it", settings->archives);
    g_ptr_array_add(self->libraries, library);
    return library;
}

static void keep_needs_of(const Plan *self, Binary *user) {
    GPtrArray *needs = needs_of(user, self->shared);
    EACH(Need, need, needs) {
        Linked *library = need->by ? linked_as(self, need->name) : NULL;
        if (library && !library->stays)
            library->stays = pool_printf("%s needs it", need->by->file->soname);
        if (library && !linked_as(self, need->by->file->soname))
            library->is_inner = false;
    }
}

void plan_keep(const Plan *self, Linked *library, const char *reason) {
    library->stays = reason;
    if (library->file)
        keep_needs_of(self, library->file);
}

/* `link --files` spares a library that is named by a path which its list does not have. */
static void keep_unlisted(const Plan *self, GPtrArray *words, const char *list) {
    GPtrArray *listed = array_split(read_text_input(list, "list of files", LIST_LIMIT_MIB), "\r\n");
    EACH(Linked, library, self->libraries) {
        const char *path = library->file ? library->file->file.path : NULL;
        bool is_spared = path && array_has(words, path);
        EACH(const char, line, listed)
            is_spared = is_spared && !same(resolve_path(line), resolve_path(path));
        if (is_spared)
            plan_keep(self, library, "--files does not list it");
    }
}

/* A name that the output, or only one of its libraries, leaves for some library to define. */
typedef enum { BY_OUTPUT = 1, BY_LIBRARY = 2 } WantedBy;

static void want(GHashTable *wanted, const char *name, WantedBy by) {
    unsigned before = GPOINTER_TO_UINT(g_hash_table_lookup(wanted, name));
    g_hash_table_insert(wanted, (char *)name, GUINT_TO_POINTER(before | by));
}

/* A program has its own copy of a library's variable, which therefore looks defined. */
static GHashTable *wanted_symbols(const Plan *self, GPtrArray *needs) {
    GHashTable *wanted = pool_names();
    EACH(Need, need, needs) {
        GPtrArray *symbols = need->by && need->file && !linked_as(self, need->name)
                                 ? binary_symbols(need->file)
                                 : pool_array();
        EACH(Symbol, symbol, symbols)
            if (!symbol->is_defined)
                want(wanted, symbol->name, BY_LIBRARY);
    }
    GPtrArray *own = binary_symbols(self->output);
    EACH(Symbol, symbol, own)
        if (!symbol->is_defined || symbol->is_data)
            want(wanted, symbol->name, BY_OUTPUT);
        else
            g_hash_table_remove(wanted, symbol->name);
    return wanted;
}

/* Such a library passes calls on to the next definition, so CUDA must be loaded for it. */
static bool may_be_a_tool(Binary *file) {
    GPtrArray *symbols = binary_symbols(file);
    EACH(Symbol, symbol, symbols)
        if (!symbol->is_defined && (same(symbol->name, "dlsym") || same(symbol->name, "dlvsym")))
            return true;
    return false;
}

static void supply(Linked *library, const char *name, unsigned by) {
    library->is_inner = false;
    g_ptr_array_add(library->symbols, (char *)name);
    if (by & BY_LIBRARY)
        g_ptr_array_add(library->exported, (char *)name);
}

/* Each symbol goes to the first library that defines it, as at run time. Some of NVIDIA's export
 * templates of the C++ library, which is no part of their API. */
static void find_suppliers(const Plan *self, GPtrArray *needs, GHashTable *wanted) {
    EACH(Need, need, needs) {
        Linked *library = linked_as(self, need->name);
        if (!need->by || !need->file || (!library && may_be_a_tool(need->file)))
            continue;
        GPtrArray *symbols = binary_symbols(need->file);
        EACH(Symbol, symbol, symbols) {
            void *by = NULL;
            if (symbol->is_defined && !(symbol->is_weak && g_str_has_prefix(symbol->name, "_Z")) &&
                g_hash_table_steal_extended(wanted, symbol->name, NULL, &by) && library)
                supply(library, symbol->name, GPOINTER_TO_UINT(by));
        }
    }
}

/* Of the output's own needs, those that define a function which now gets a stub. */
static void find_tools(const Plan *self) {
    GHashTable *stubbed = pool_names();
    EACH(Linked, library, self->libraries)
        EACH(char, name, library->symbols)
            g_hash_table_add(stubbed, name);
    EACH(Binary, file, self->shared) {
        bool is_needed = false;
        EACH(const char, name, self->output->needed)
            is_needed |= same(base_name(name), base_name(file->soname));
        GPtrArray *symbols =
            is_needed && !linked_as(self, file->soname) ? binary_symbols(file) : pool_array();
        EACH(Symbol, symbol, symbols)
            if (symbol->is_defined && g_hash_table_contains(stubbed, symbol->name))
                array_add_once(self->tools, file->file.path);
    }
}

/* No stub comes before a program's own wrapper, so its RTLD_NEXT would find no library. */
static void keep_wrapped(const Plan *self, GHashTable *exported, const LinkSettings *settings) {
    EACH(Linked, library, self->libraries) {
        GPtrArray *symbols = library->file ? binary_symbols(library->file) : pool_array();
        EACH(Symbol, symbol, symbols)
            if (!library->stays && symbol->is_defined && !symbol->is_data &&
                g_hash_table_contains(exported, symbol->name) &&
                library_of_symbol(settings->descriptions, symbol->name))
                plan_keep(self, library,
                          pool_printf("the program defines %s, and may pass it on with dlsym",
                                      symbol->name));
    }
}

/* The CUDA libraries that these files needed until they were switched. */
static GPtrArray *lazy_in(GPtrArray *files) {
    GPtrArray *names = pool_array();
    EACH(Binary, file, files) {
        GPtrArray *own = binary_lazy_libraries(file);
        EACH(const char, name, own)
            array_add_once(names, name);
    }
    return names;
}

/* Of those, the one that would have supplied the symbol, or NULL. */
static const char *lazy_supplier(GPtrArray *lazy, const Symbol *symbol,
                                 const LinkSettings *settings) {
    const Description *about =
        symbol->is_weak ? NULL : library_of_symbol(settings->descriptions, symbol->name);
    EACH(const char, name, lazy)
        if (about && is_file_of(about, -1, name))
            return name;
    return NULL;
}

/* A file may call CUDA without linking it, and have relied on a neighbour that is now switched. */
static void add_inherited(Plan *self, GPtrArray *lazy, GPtrArray *files, GHashTable *wanted,
                          const LinkSettings *settings) {
    for (guint i = 0; i < files->len && lazy->len > 0; i++) {
        GPtrArray *symbols = binary_symbols(files->pdata[i]);
        EACH(Symbol, symbol, symbols) {
            unsigned by = GPOINTER_TO_UINT(g_hash_table_lookup(wanted, symbol->name));
            const char *name =
                by && !symbol->is_defined ? lazy_supplier(lazy, symbol, settings) : NULL;
            if (!name)
                continue;
            Linked *library = linked_as(self, name);
            supply(library ? library : add_library(self, name, NULL, settings), symbol->name, by);
            g_hash_table_remove(wanted, symbol->name);
        }
    }
}

/* Whether one of the switched libraries seems to have a stub, which holds its function's name. Many
 * programs have a cudaCheck of their own, which is no reason to link again. */
static bool has_stub(GPtrArray *files, const char *name) {
    for (guint i = 1; i < files->len; i++) /* after the output */
        if (binary_lazy_libraries(files->pdata[i])->len > 0 &&
            binary_has_text(files->pdata[i], name))
            return true;
    return false;
}

/* A program exports only what the linker sees some library ask for. */
static void find_mocks(const Plan *self, GHashTable *exported, GPtrArray *lazy, GPtrArray *files,
                       const LinkSettings *settings) {
    GPtrArray *symbols = binary_all_symbols(self->output);
    EACH(Symbol, symbol, symbols)
        if (symbol->is_defined && !symbol->is_data && lazy_supplier(lazy, symbol, settings) &&
            !g_hash_table_contains(exported, symbol->name) && has_stub(files, symbol->name))
            g_ptr_array_add(self->mocks, (char *)symbol->name);
}

static GPtrArray *shared_among(GPtrArray *inputs) {
    GPtrArray *files = pool_array();
    EACH(const char, path, inputs)
        if (strstr(base_name(path), ".so") && binary_open(path))
            g_ptr_array_add(files, binary_open(path));
    return files;
}

bool plan_may_inherit(GPtrArray *inputs, const LinkSettings *settings) {
    GPtrArray *files = shared_among(inputs), *lazy = lazy_in(files);
    for (guint i = 0; i < files->len && lazy->len > 0; i++) {
        GPtrArray *symbols = binary_symbols(files->pdata[i]);
        EACH(Symbol, symbol, symbols)
            if (!symbol->is_defined && lazy_supplier(lazy, symbol, settings))
                return true;
    }
    return false;
}

static void plan_elf(Plan *self, bool is_program, const LinkSettings *settings) {
    self->shared = shared_among(self->inputs);
    GPtrArray *needs = needs_of(self->output, self->shared);
    EACH(Need, need, needs) {
        Linked *library = need->by ? add_library(self, need->name, need->file, settings) : NULL;
        if (library)
            library->is_inner = linked_as(self, need->by->name) != NULL;
    }
    GPtrArray *files = pool_array();
    EACH(Need, need, needs)
        if (need->file)
            g_ptr_array_add(files, need->file);
    GPtrArray *lazy = lazy_in(files);
    if (self->libraries->len == 0 && lazy->len == 0)
        return;
    EACH(Need, need, needs) {
        const Linked *library = linked_as(self, need->name);
        if (need->by == needs->pdata[0] && need->file && (!library || library->stays))
            keep_needs_of(self, need->file);
    }
    GHashTable *wanted = wanted_symbols(self, needs);
    find_suppliers(self, needs, wanted);
    add_inherited(self, lazy, files, wanted, settings);
    find_tools(self);
    EACH(Linked, library, self->libraries)
        library->is_called_below = self->output->runpath && array_has(lazy, library->name) &&
                                   array_has(self->output->needed, library->name);
    bool may_wrap = is_program && may_be_a_tool(self->output),
         may_mock = is_program && lazy->len > 0;
    GHashTable *exported = may_wrap || may_mock ? exports_of(self->output->file.path) : NULL;
    if (exported && may_wrap)
        keep_wrapped(self, exported, settings);
    if (exported && may_mock)
        find_mocks(self, exported, lazy, files, settings);
}

static void plan_pe(Plan *self, const LinkSettings *settings) {
    EACH(const char, name, self->output->needed)
        add_library(self, name, NULL, settings);
    GPtrArray *symbols = binary_symbols(self->output);
    EACH(Symbol, symbol, symbols)
        if (linked_as(self, symbol->library))
            supply(linked_as(self, symbol->library), symbol->name, BY_OUTPUT);
}

Plan plan_link(Binary *output, GPtrArray *inputs, GPtrArray *words, const LinkSettings *settings) {
    Plan self = {output, inputs, pool_array(), pool_array(), pool_array(), pool_array()};
    if (output->is_elf)
        plan_elf(&self, !array_has(words, "-shared"), settings);
    else
        plan_pe(&self, settings);
    if (settings->files)
        keep_unlisted(&self, words, settings->files);
    return self;
}

GPtrArray *plan_stubbed(const Plan *self) {
    GPtrArray *libraries = pool_array();
    EACH(Linked, library, self->libraries)
        if (!library->stays && (library->symbols->len > 0 || library->is_called_below))
            g_ptr_array_add(libraries, library);
    return libraries;
}
