/* Scopes on Linux: ELF's dynamic symbol tables, with their hash tables and versions. */
#include "os/symbols.h"
#include "os/system_headers.h"

#ifdef __linux__

enum { CUDA_DYN_HIDDEN_VERSION = 0x8000 };

struct cuda_dyn_module {
    struct link_map *map;
    const char *strings;
    const ElfW(Sym) * symbols;
    const uint32_t *gnu_hash, *old_hash;
    const ElfW(Half) * version_numbers;
    const char *version_definitions;
};

struct cuda_dyn_scope {
    void *handle;
    struct cuda_dyn_module *modules; /* the library, those that it needs, then the tools */
    size_t first_tool, count;
};

static const void *cuda_dyn_table_of(const struct link_map *map, long tag) {
    return cuda_dyn_loaded_table(map->l_ld, map->l_addr, tag);
}

static struct cuda_dyn_module cuda_dyn_module_of(struct link_map *map) {
    struct cuda_dyn_module module = {map,
                                     (const char *)cuda_dyn_table_of(map, DT_STRTAB),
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

struct cuda_dyn_wanted {
    const char *name;
    size_t length;
    const char *version; /* NULL for the default one */
};

static struct cuda_dyn_wanted cuda_dyn_want(const char *symbol) {
    size_t length = strcspn(symbol, "@");
    struct cuda_dyn_wanted wanted = {symbol, length, symbol[length] ? symbol + length + 1 : NULL};
    return wanted;
}

/* As for the OS loader, a definition without a version serves any. */
static int cuda_dyn_defines(const struct cuda_dyn_module *module, uint32_t index,
                            const struct cuda_dyn_wanted *wanted) {
    const char *name = module->strings + module->symbols[index].st_name;
    if (module->symbols[index].st_shndx == SHN_UNDEF ||
        strncmp(name, wanted->name, wanted->length) != 0 || name[wanted->length])
        return 0;
    if (!module->version_numbers)
        return 1;
    const char *version = cuda_dyn_version_of(module, index);
    return !version ||
           (wanted->version ? strcmp(version, wanted->version) == 0
                            : !(module->version_numbers[index] & CUDA_DYN_HIDDEN_VERSION));
}

/* The symbol's index in the module, or 0. */
static uint32_t cuda_dyn_index_in(const struct cuda_dyn_module *module,
                                  const struct cuda_dyn_wanted *wanted) {
    const uint32_t *table = module->gnu_hash;
    if (!module->symbols || !module->strings)
        return 0;
    if (!table) { /* rare enough to read it all; the second word counts the symbols */
        for (uint32_t index = 1; module->old_hash && index < module->old_hash[1]; index++)
            if (cuda_dyn_defines(module, index, wanted))
                return index;
        return 0;
    }
    uint32_t hash = 5381, bucket_count = table[0], first = table[1], filter_words = table[2];
    for (size_t i = 0; i < wanted->length; i++)
        hash = (uint32_t)((uint64_t)hash * 33 + (unsigned char)wanted->name[i]);
    const uint32_t *buckets = table + 4 + filter_words * (sizeof(ElfW(Addr)) / sizeof *table);
    for (uint32_t index = bucket_count ? buckets[hash % bucket_count] : 0; index; index++) {
        uint32_t chained = buckets[bucket_count + index - first];
        if ((chained | 1) == (hash | 1) && cuda_dyn_defines(module, index, wanted))
            return index;
        if (chained & 1) /* the end of the chain */
            break;
    }
    return 0;
}

CUDA_DYN_UNCHECKED
static void *cuda_dyn_address_in(const struct cuda_dyn_module *module, uint32_t index) {
    const ElfW(Sym) *symbol = &module->symbols[index];
    uintptr_t address = symbol->st_value + (symbol->st_shndx == SHN_ABS ? 0 : module->map->l_addr);
    /* Such a symbol picks a function for this processor. */
    if (ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC)
        return ((void *(*)(unsigned long, void *))address)(getauxval(AT_HWCAP), NULL);
    return (void *)address;
}

CUDA_DYN_PRIVATE void *cuda_dyn_os_scope_symbol(void *context, const char *symbol) {
    const struct cuda_dyn_scope *scope = (const struct cuda_dyn_scope *)context;
    const struct cuda_dyn_module *tools = scope->modules + scope->first_tool,
                                 *owner = scope->modules;
    struct cuda_dyn_wanted wanted = cuda_dyn_want(symbol);
    uint32_t index = 0;
    while (owner < tools && (index = cuda_dyn_index_in(owner, &wanted)) == 0)
        owner++;
    /* Only the OS loader can find a thread's variable, or follow a filter to the library behind it.
     */
    if (index && (ELF64_ST_TYPE(owner->symbols[index].st_info) == STT_TLS ||
                  cuda_dyn_dynamic_value(owner->map->l_ld, DT_FILTER, 0)))
        return cuda_dyn_os_symbol(scope->handle, owner->strings + owner->symbols[index].st_name);
    /* A linked program would ask the tools for the version that the library has. */
    if (index)
        wanted.version = cuda_dyn_version_of(owner, index);
    for (const struct cuda_dyn_module *tool = tools; tool < scope->modules + scope->count; tool++) {
        uint32_t in_tool = cuda_dyn_index_in(tool, &wanted);
        if (in_tool)
            return cuda_dyn_address_in(tool, in_tool);
    }
    return index ? cuda_dyn_address_in(owner, index) : NULL;
}

/* The module of this name that is loaded already, or the program for NULL. Its user keeps it
 * loaded. */
static struct link_map *cuda_dyn_map_named(const char *name) {
    struct link_map *map = NULL;
    void *handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0)
        dlerror();
    if (handle)
        dlclose(handle);
    return map;
}

static int cuda_dyn_is_in_scope(const struct cuda_dyn_scope *scope, const struct link_map *map) {
    for (size_t i = 0; i < scope->count; i++)
        if (scope->modules[i].map == map)
            return 1;
    return 0;
}

/* The modules lie behind the scope. When memory runs out, it is freed and becomes NULL. */
static void cuda_dyn_add_module(struct cuda_dyn_scope **scope, struct link_map *map) {
    if (!*scope || !map || cuda_dyn_is_in_scope(*scope, map))
        return;
    struct cuda_dyn_scope *grown = (struct cuda_dyn_scope *)realloc(
        *scope, sizeof *grown + ((*scope)->count + 1) * sizeof *grown->modules);
    if (grown) {
        grown->modules = (struct cuda_dyn_module *)(grown + 1);
        grown->modules[grown->count++] = cuda_dyn_module_of(map);
    } else {
        free(*scope);
    }
    *scope = grown;
}

static void cuda_dyn_add_needs(struct cuda_dyn_scope **scope, struct cuda_dyn_module module) {
    uintptr_t need;
    for (int nth = 0; (need = cuda_dyn_dynamic_value(module.map->l_ld, DT_NEEDED, nth)) != 0; nth++)
        cuda_dyn_add_module(scope, cuda_dyn_map_named(module.strings + need));
}

static const char *cuda_dyn_name_of_module(const struct link_map *map) {
    const char *name = cuda_dyn_soname(map->l_ld, map->l_addr);
    return *name ? name : cuda_dyn_base_name(map->l_name);
}

/* Another version of the library is no tool, nor is a loader that exports its stubs. */
static int cuda_dyn_is_tool(const struct cuda_dyn_scope *scope, struct link_map *map) {
    struct cuda_dyn_wanted stubs = cuda_dyn_want("cudadyn_exports_stubs");
    if (!strchr(map->l_name, '/') || !strchr(scope->modules->map->l_name, '/'))
        return 0; /* the kernel's own module, or the program */
    struct cuda_dyn_module module = cuda_dyn_module_of(map);
    const char *library = cuda_dyn_name_of_module(scope->modules->map),
               *ending = strstr(library, ".so");
    return !cuda_dyn_index_in(&module, &stubs) &&
           !(ending &&
             strncmp(cuda_dyn_name_of_module(map), library, (size_t)(ending - library) + 3) == 0);
}

/* The OS loader lists the program, the preloaded modules, and then those that the program needs.
 * That holds for /etc/ld.so.preload too, and after a tool has taken LD_PRELOAD away. */
static void cuda_dyn_add_tools(struct cuda_dyn_scope **scope, const struct cuda_dyn_scope *needs) {
    size_t left = needs->count - 1;
    for (struct link_map *map = needs->modules->map->l_next; map && left > 0 && *scope;
         map = map->l_next)
        if (cuda_dyn_is_in_scope(needs, map))
            left--;
        else if (cuda_dyn_is_tool(*scope, map))
            cuda_dyn_add_module(scope, map);
    if (left > 0 && *scope) /* in a namespace of dlmopen's, which no tool reaches */
        (*scope)->count = (*scope)->first_tool;
}

static struct cuda_dyn_scope *cuda_dyn_begin_scope(struct link_map *map) {
    struct cuda_dyn_scope *scope = (struct cuda_dyn_scope *)calloc(1, sizeof *scope);
    cuda_dyn_add_module(&scope, map);
    if (scope && scope->modules)
        cuda_dyn_add_needs(&scope, *scope->modules);
    return scope;
}

/* The module with all that it needs, directly or not. */
static struct cuda_dyn_scope *cuda_dyn_whole_scope(struct link_map *map) {
    struct cuda_dyn_scope *scope = cuda_dyn_begin_scope(map);
    for (size_t i = 1; scope && i < scope->count; i++)
        cuda_dyn_add_needs(&scope, scope->modules[i]);
    return scope;
}

CUDA_DYN_PRIVATE struct cuda_dyn_scope *cuda_dyn_os_scope(void *handle) {
    struct link_map *map = NULL;
    dlinfo(handle, RTLD_DI_LINKMAP, &map);
    struct cuda_dyn_scope *scope = cuda_dyn_whole_scope(map),
                          *program = cuda_dyn_begin_scope(cuda_dyn_map_named(NULL));
    if (scope && scope->count > 0 && program && program->count > 0) {
        scope->handle = handle;
        scope->first_tool = scope->count;
        cuda_dyn_add_tools(&scope, program);
    } else {
        free(scope);
        scope = NULL;
    }
    free(program);
    /* A tool passes calls on through RTLD_NEXT, which sees only global libraries. */
    if (scope && scope->count > scope->first_tool &&
        !dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL))
        dlerror();
    return scope;
}

/* Those that the OS loader listed before the last of the program's needs, preloaded ones too. */
static int cuda_dyn_came_with_program(const struct link_map *library) {
    struct cuda_dyn_scope *program = cuda_dyn_whole_scope(cuda_dyn_map_named(NULL));
    size_t left = program ? program->count : 0;
    const struct link_map *map = left ? program->modules->map : NULL;
    for (; map && left > 0 && map != library; map = map->l_next)
        left -= (size_t)cuda_dyn_is_in_scope(program, map);
    free(program);
    return map == library && left > 0;
}

/* Imports come first in the table, and its hash table's second word says where they end. */
CUDA_DYN_PRIVATE int cuda_dyn_os_ends_early(const struct cuda_dyn_scope *scope) {
    const struct cuda_dyn_module *module = scope->modules;
    const uint32_t *table = module->gnu_hash ? module->gnu_hash : module->old_hash;
    for (uint32_t index = 1; table && index < table[1]; index++)
        if (strcmp(module->strings + module->symbols[index].st_name, "__cxa_atexit") == 0)
            return !cuda_dyn_came_with_program(module->map);
    return 0;
}

#endif
