/* Scopes on Linux. dlsym decides which definition a name gets, but it takes the OS loader's lock.
 * So it is asked about all of a library's exports as that loads, and a later lookup only walks the
 * library's hash table to the answer. */
#include "os/os.h"
#include "os/system_headers.h"

#ifdef __linux__

enum { CUDA_DYN_HIDDEN_VERSION = 0x8000 };

struct cuda_dyn_module {
    const char *strings;
    const ElfW(Sym) * symbols;
    const uint32_t *gnu_hash, *old_hash;
    const ElfW(Half) * version_numbers;
    const char *version_definitions;
};

struct cuda_dyn_scope {
    struct link_map *library; /* which is its handle too */
    struct link_map **maps; /* all that came with the program, the library, and all that it needs */
    size_t map_count;
    void **addresses; /* by a symbol's index in the library; NULL where dlsym was not asked */
    void *to_share;   /* its path, until it has been made global */
    int came_with_program;
};

static const void *cuda_dyn_table_of(const struct link_map *map, long tag) {
    return cuda_dyn_loaded_table(map->l_ld, map->l_addr, tag);
}

static struct cuda_dyn_module cuda_dyn_module_of(const struct link_map *map) {
    struct cuda_dyn_module module = {(const char *)cuda_dyn_table_of(map, DT_STRTAB),
                                     (const ElfW(Sym) *)cuda_dyn_table_of(map, DT_SYMTAB),
                                     (const uint32_t *)cuda_dyn_table_of(map, DT_GNU_HASH),
                                     (const uint32_t *)cuda_dyn_table_of(map, DT_HASH),
                                     (const ElfW(Half) *)cuda_dyn_table_of(map, DT_VERSYM),
                                     (const char *)cuda_dyn_table_of(map, DT_VERDEF)};
    return module;
}

/* The name of the version that a symbol is defined under, or NULL. */
static const char *cuda_dyn_version_of(const struct cuda_dyn_module *module, uint32_t index) {
    int number =
        module->version_numbers ? module->version_numbers[index] & ~CUDA_DYN_HIDDEN_VERSION : 0;
    for (const char *at = module->version_definitions; at && number > VER_NDX_GLOBAL;) {
        const ElfW(Verdef) *version = (const ElfW(Verdef) *)(const void *)at;
        if (version->vd_ndx == number)
            return module->strings +
                   ((const ElfW(Verdaux) *)(const void *)(at + version->vd_aux))->vda_name;
        at = version->vd_next ? at + version->vd_next : NULL;
    }
    return NULL;
}

/* `version` is NULL for the default one. As for the OS loader, a definition without one serves any.
 */
static int cuda_dyn_defines(const struct cuda_dyn_module *module, uint32_t index, const char *name,
                            const char *version) {
    const char *own = module->strings + module->symbols[index].st_name;
    size_t length = strcspn(name, "@");
    if (module->symbols[index].st_shndx == SHN_UNDEF || strncmp(own, name, length) != 0 ||
        own[length])
        return 0;
    own = cuda_dyn_version_of(module, index);
    return !own || (version ? strcmp(own, version) == 0
                            : !(module->version_numbers[index] & CUDA_DYN_HIDDEN_VERSION));
}

/* A GNU hash table begins with the count of buckets, the first hashed symbol, and the size of a
 * filter. After the buckets comes a word for each symbol, which is odd at the end of a chain. */
#define CUDA_DYN_BUCKETS(table) ((table) + 4 + (table)[2] * (sizeof(ElfW(Addr)) / sizeof *(table)))
#define CUDA_DYN_ENDS_CHAIN(table, at) (CUDA_DYN_BUCKETS(table)[(table)[0] + (at) - (table)[1]] & 1)

/* The symbol's index in the module, or 0. */
static uint32_t cuda_dyn_index_in(const struct link_map *map, const char *name,
                                  const char *version) {
    struct cuda_dyn_module module = cuda_dyn_module_of(map);
    const uint32_t *table = module.gnu_hash;
    uint32_t hash = 5381, index = module.old_hash && module.old_hash[1] > 1;
    for (const char *at = name; *at && *at != '@'; at++)
        hash = (uint32_t)((uint64_t)hash * 33 + (unsigned char)*at);
    if (table)
        index = table[0] ? CUDA_DYN_BUCKETS(table)[hash % table[0]] : 0;
    for (; index && !cuda_dyn_defines(&module, index, name, version); index++)
        if (table ? CUDA_DYN_ENDS_CHAIN(table, index) : index + 1 == module.old_hash[1])
            return 0;
    return index;
}

static uint32_t cuda_dyn_symbol_count(const struct cuda_dyn_module *module) {
    const uint32_t *table = module->gnu_hash;
    uint32_t last = 0;
    if (!table)
        return module->old_hash ? module->old_hash[1] : 0;
    for (uint32_t bucket = table[0]; bucket > 0 && !last; bucket--)
        last = CUDA_DYN_BUCKETS(table)[bucket - 1];
    while (last && !CUDA_DYN_ENDS_CHAIN(table, last))
        last++;
    return last + 1;
}

static int cuda_dyn_is_variable(const struct link_map *map, uint32_t index) {
    const ElfW(Sym) *symbols = (const ElfW(Sym) *)cuda_dyn_table_of(map, DT_SYMTAB);
    return ELF64_ST_TYPE(symbols[index].st_info) == STT_OBJECT;
}

static void *cuda_dyn_ask(void *where, const char *name, const char *version) {
#ifdef __GLIBC__
    if (version)
        return dlvsym(where, name, version);
#endif
    (void)version;
    return dlsym(where, name);
}

/* A link names the C library last. So a program's library comes ahead of that, and of all that the
 * OS loader lists after it: the needs of needs, and whatever is opened later. */
static int cuda_dyn_comes_later(const struct link_map *map) {
    const char *soname = cuda_dyn_soname(map->l_ld, map->l_addr);
    const void *program = cuda_dyn_os_module(CUDA_DYN_FROM_EXECUTABLE);
    if (cuda_dyn_matches("libc.*", soname) || cuda_dyn_matches("libm.so*", soname))
        return 1;
    const struct link_map *at = (const struct link_map *)program;
    while (at && at != map && !cuda_dyn_matches("libc.*", cuda_dyn_soname(at->l_ld, at->l_addr)))
        at = at->l_next;
    return at != map && program == cuda_dyn_os_module(CUDA_DYN_FROM_MODULE);
}

/* A module that exports stubs would pass the call back. Another copy of the library is one that the
 * search has turned down. */
static int cuda_dyn_may_interpose(const struct link_map *map, const struct link_map *library) {
    const char *soname = cuda_dyn_soname(library->l_ld, library->l_addr);
    return map && !cuda_dyn_index_in(map, "cudadyn_exports_stubs", NULL) &&
           (!*soname || strcmp(soname, cuda_dyn_soname(map->l_ld, map->l_addr)) != 0) &&
           map != cuda_dyn_os_module(CUDA_DYN_FROM_MODULE) && !cuda_dyn_comes_later(map);
}

/* The definition that a linked program would find ahead of `own`, the library's, or else that one.
 * dlsym ignores versions and dlvsym skips a definition without one, so both are asked. Other
 * loaders, such as cuew, have variables with the names of functions. */
static void *cuda_dyn_interposed(const struct link_map *library, const char *name,
                                 const char *version, void *own, int is_variable) {
#ifdef CUDA_DYN_SHARED /* whatever lies ahead of exported stubs has had the call already */
    void *const starts[] = {RTLD_NEXT};
#else
    void *const starts[] = {RTLD_DEFAULT, RTLD_NEXT};
#endif
    for (size_t turn = 0; turn < 2 * (sizeof starts / sizeof *starts); turn++) {
        void *found = cuda_dyn_ask(starts[turn / 2], name, turn % 2 ? version : NULL);
        if (!found && turn % 2)
            continue;
        if (!found || found == own)
            break;
        const struct link_map *holder = (const struct link_map *)cuda_dyn_os_module_at(found);
        uint32_t index =
            cuda_dyn_may_interpose(holder, library) ? cuda_dyn_index_in(holder, name, version) : 0;
        if (index && cuda_dyn_is_variable(holder, index) == is_variable)
            return found;
    }
    return own;
}

/* Returns whether a tool has taken one of the API's functions. C++'s names are left out for being
 * many, and a thread's variables for having no one address. */
static int cuda_dyn_ask_about_exports(struct cuda_dyn_scope *scope, uint32_t count) {
    struct cuda_dyn_module library = cuda_dyn_module_of(scope->library);
    int has_tool = 0;
    for (uint32_t index = 1; index < count; index++) {
        const ElfW(Sym) *symbol = &library.symbols[index];
        const char *name = library.strings + symbol->st_name;
        if (symbol->st_shndx == SHN_UNDEF || ELF64_ST_TYPE(symbol->st_info) == STT_TLS ||
            strncmp(name, "_Z", 2) == 0)
            continue;
        const char *version = cuda_dyn_version_of(&library, index);
        void *own = cuda_dyn_ask(scope->library, name, version);
        scope->addresses[index] = cuda_dyn_interposed(scope->library, name, version, own,
                                                      cuda_dyn_is_variable(scope->library, index));
        has_tool |= scope->addresses[index] != own && *name != '_';
    }
    return has_tool;
}

/* For what the library does not export itself. NVIDIA names a version as the library, which keeps
 * out another major version's functions. */
static void *cuda_dyn_ask_late(const struct cuda_dyn_scope *scope, const char *symbol,
                               const char *version) {
    const struct link_map *library = scope->library;
    char *name = cuda_dyn_copy(symbol, strcspn(symbol, "@"));
    void *address = NULL;
    if (name)
        address = cuda_dyn_interposed(
            library, name, version ? version : cuda_dyn_soname(library->l_ld, library->l_addr),
            cuda_dyn_ask(scope->library, name, version), 0);
    dlerror();
    free(name);
    return address;
}

CUDA_DYN_PRIVATE void *cuda_dyn_os_scope_symbol(void *context, const char *symbol) {
    const struct cuda_dyn_scope *scope = (const struct cuda_dyn_scope *)context;
    const char *at = strchr(symbol, '@'), *version = at ? at + 1 : NULL;
    uint32_t index = cuda_dyn_index_in(scope->library, symbol, version);
    if (index && scope->addresses[index])
        return scope->addresses[index];
    for (size_t i = 0; i < scope->map_count; i++)
        if (cuda_dyn_index_in(scope->maps[i], symbol, version))
            return cuda_dyn_ask_late(scope, symbol, version);
    return NULL;
}

static int cuda_dyn_is_listed(const struct cuda_dyn_scope *scope, const void *map) {
    for (size_t i = 0; i < scope->map_count; i++)
        if (scope->maps[i] == map)
            return 1;
    return 0;
}

/* Adds a module with all that it needs, which it keeps loaded. Returns 0 if memory ran out. */
static int cuda_dyn_list_with_needs(struct cuda_dyn_scope *scope, struct link_map *map) {
    if (!map || cuda_dyn_is_listed(scope, map))
        return 1;
    void *grown = realloc((void *)scope->maps, (scope->map_count + 1) * sizeof(void *));
    if (!grown)
        return 0;
    scope->maps = (struct link_map **)grown;
    scope->maps[scope->map_count++] = map;
    uintptr_t name;
    for (int nth = 0; (name = cuda_dyn_dynamic_value(map->l_ld, DT_NEEDED, nth)) != 0; nth++) {
        void *need = cuda_dyn_os_reopen((const char *)cuda_dyn_table_of(map, DT_STRTAB) + name);
        if (need)
            dlclose(need);
        if (!cuda_dyn_list_with_needs(scope, (struct link_map *)need))
            return 0;
    }
    return 1;
}

/* The OS loader lists the preloaded modules between the program and its needs. */
static int cuda_dyn_list_modules(struct cuda_dyn_scope *scope) {
    struct link_map *map = (struct link_map *)cuda_dyn_os_module(CUDA_DYN_FROM_EXECUTABLE);
    for (size_t passed = 0; map && (passed == 0 || passed < scope->map_count); passed++) {
        if (!cuda_dyn_list_with_needs(scope, map))
            return 0;
        map = map->l_next;
    }
    scope->came_with_program = cuda_dyn_is_listed(scope, scope->library);
    if (cuda_dyn_is_listed(scope, cuda_dyn_os_module(CUDA_DYN_FROM_MODULE)))
        scope->to_share = scope->library->l_name;
    return cuda_dyn_list_with_needs(scope, scope->library);
}

CUDA_DYN_PRIVATE void cuda_dyn_os_free_scope(void *scope) {
    if (scope)
        free((void *)((struct cuda_dyn_scope *)scope)->maps);
    free(scope);
}

CUDA_DYN_PRIVATE void *cuda_dyn_os_scope(void *handle) {
    struct cuda_dyn_module module = cuda_dyn_module_of((const struct link_map *)handle);
    uint32_t count = cuda_dyn_symbol_count(&module);
    struct cuda_dyn_scope *scope =
        (struct cuda_dyn_scope *)calloc(1, sizeof *scope + count * sizeof(void *));
    if (!scope)
        return NULL;
    scope->library = (struct link_map *)handle;
    scope->addresses = (void **)(scope + 1);
    if (!cuda_dyn_list_modules(scope)) {
        cuda_dyn_os_free_scope(scope);
        return NULL;
    }
    /* A tool's RTLD_NEXT sees only global libraries, and it may ask for any that it wraps. */
    if (cuda_dyn_ask_about_exports(scope, count)) {
        dlopen(scope->library->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
        scope->to_share = NULL;
    }
    dlerror();
    return scope;
}

CUDA_DYN_PRIVATE void cuda_dyn_os_share(void *context) {
    struct cuda_dyn_scope *scope = (struct cuda_dyn_scope *)context;
    const char *path = (const char *)CUDA_DYN_GET(&scope->to_share);
    if (!path)
        return;
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    if (!cuda_dyn_os_forked_while_loading() && !dlopen(path, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL))
        dlerror();
    (void)CUDA_DYN_SET(&scope->to_share, NULL);
    cuda_dyn_os_restore_errno(saved);
}

/* Imports come first in the table, and its hash table's second word says where they end. */
CUDA_DYN_PRIVATE int cuda_dyn_os_ends_early(void *context) {
    const struct cuda_dyn_scope *scope = (const struct cuda_dyn_scope *)context;
    struct cuda_dyn_module module = cuda_dyn_module_of(scope->library);
    const uint32_t *table = module.gnu_hash ? module.gnu_hash : module.old_hash;
    for (uint32_t index = 1; table && index < table[1]; index++)
        if (strcmp(module.strings + module.symbols[index].st_name, "__cxa_atexit") == 0)
            return !scope->came_with_program;
    return 0;
}

#endif
