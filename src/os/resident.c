/* Linux: the libraries that are in the process. Asking dlopen for a bare name would send it through
 * folders, so its list of modules is read instead. */
#include "os/os.h"
#include "os/system_headers.h"

#ifdef __linux__

CUDA_DYN_PRIVATE const char *cuda_dyn_os_unavailable(void) {
    return cuda_dyn_os_module(CUDA_DYN_FROM_MODULE) ? NULL : "in a statically linked program";
}

/* glibc relocates most of these addresses, and musl none. */
CUDA_DYN_PRIVATE const void *cuda_dyn_loaded_table(const void *section, uintptr_t base, long tag) {
    uintptr_t address = cuda_dyn_dynamic_value(section, tag, 0);
    return (const void *)(address + (address && address < base ? base : 0));
}

/* The first text is empty. */
CUDA_DYN_PRIVATE const char *cuda_dyn_soname(const void *section, uintptr_t base) {
    return (const char *)cuda_dyn_loaded_table(section, base, DT_STRTAB) +
           cuda_dyn_dynamic_value(section, DT_SONAME, 0);
}

struct cuda_dyn_resident_query {
    cuda_dyn_name_test test;
    const char *key;
    int nth;
    char *path;
};

/* A library answers to its soname, or without one to its file's name. The program and the kernel's
 * own module have no path. */
static int cuda_dyn_test_module(struct dl_phdr_info *module, size_t size, void *context) {
    struct cuda_dyn_resident_query *query = (struct cuda_dyn_resident_query *)context;
    const char *name = "", *slash = strrchr(module->dlpi_name, '/');
    (void)size;
    for (int i = 0; slash && i < module->dlpi_phnum; i++)
        if (module->dlpi_phdr[i].p_type == PT_DYNAMIC)
            name = cuda_dyn_soname((const void *)(module->dlpi_addr + module->dlpi_phdr[i].p_vaddr),
                                   module->dlpi_addr);
    if (!slash || !query->test(query->key, *name ? name : slash + 1) || query->nth-- > 0)
        return 0;
    query->path = cuda_dyn_duplicate(module->dlpi_name);
    return 1;
}

/* The list also shows a library that another thread is about to fail to load. */
CUDA_DYN_PRIVATE char *cuda_dyn_os_nth_resident(cuda_dyn_name_test test, const char *key, int nth) {
    struct cuda_dyn_resident_query query = {test, key, nth, NULL};
    dl_iterate_phdr(cuda_dyn_test_module, &query);
    void *handle = query.path ? cuda_dyn_os_reopen(query.path) : NULL;
    if (handle) {
        dlclose(handle);
        return query.path;
    }
    free(query.path);
    return NULL;
}

/* Tools that edit a library can leave a note's header pointing outside it. */
static int cuda_dyn_is_note(const struct dl_phdr_info *module, const ElfW(Phdr) * note) {
    const ElfW(Phdr) *all = module->dlpi_phdr;
    for (int i = 0; note->p_type == PT_NOTE && i < module->dlpi_phnum; i++)
        if (all[i].p_type == PT_LOAD && all[i].p_vaddr <= note->p_vaddr &&
            note->p_vaddr + note->p_memsz <= all[i].p_vaddr + all[i].p_memsz)
            return 1;
    return 0;
}

CUDA_DYN_PRIVATE const void *cuda_dyn_find_in_notes(const struct dl_phdr_info *module,
                                                    const void *bytes, size_t size, int nth) {
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &module->dlpi_phdr[i];
        const char *at = (const char *)(module->dlpi_addr + part->p_vaddr);
        const char *end = cuda_dyn_is_note(module, part) ? at + part->p_memsz : at;
        for (; at < end && (at = (const char *)memmem(at, (size_t)(end - at), bytes, size)) != NULL;
             at++)
            if (nth-- == 0)
                return at + size;
    }
    return NULL;
}

/* Each loader names its libraries in a note for packagers. The program comes first. */
static int cuda_dyn_test_notes(struct dl_phdr_info *module, size_t size, void *context) {
    struct cuda_dyn_resident_query *query = (struct cuda_dyn_resident_query *)context;
    (void)size;
    if (cuda_dyn_find_in_notes(module, query->key, strlen(query->key), 0))
        query->path = cuda_dyn_duplicate(query->nth ? module->dlpi_name : "");
    query->nth++;
    return query->path != NULL;
}

CUDA_DYN_PRIVATE void *cuda_dyn_os_first_user(const char *file) {
    char *quoted = cuda_dyn_join("\"", file, "\"");
    struct cuda_dyn_resident_query query = {NULL, quoted, 0, NULL};
    if (quoted)
        dl_iterate_phdr(cuda_dyn_test_notes, &query);
    void *handle = !query.path   ? NULL
                   : *query.path ? cuda_dyn_os_reopen(query.path)
                                 : dlopen(NULL, RTLD_LAZY);
    free(query.path);
    free(quoted);
    return handle;
}

#endif
