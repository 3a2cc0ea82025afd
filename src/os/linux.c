/* Linux: dlopen, and what it does not check. */
#include "os/os.h"
#include "os/system_headers.h"

#ifdef __linux__

#if defined(__aarch64__)
#define CUDA_DYN_IS_FOREIGN(machine) ((machine) != EM_AARCH64)
#elif defined(__x86_64__)
#define CUDA_DYN_IS_FOREIGN(machine) ((machine) != EM_X86_64)
#else
#define CUDA_DYN_IS_FOREIGN(machine) 0
#endif

static const char cuda_dyn_in_this_module = 0;

static const char cuda_dyn_cut_short[] = "the file is cut short";
static int cuda_dyn_searches, cuda_dyn_searching_process;

#ifdef __SANITIZE_THREAD__
void cuda_dyn_tsan_pause(const char *file, int line) __asm__("AnnotateIgnoreReadsBegin");
void cuda_dyn_tsan_resume(const char *file, int line) __asm__("AnnotateIgnoreReadsEnd");
#endif

/* A thread that was cancelled in a search would leave it counted for good. */
CUDA_DYN_PRIVATE void cuda_dyn_os_count_search(int change, int *cancel_state) {
    pthread_setcancelstate(change > 0 ? PTHREAD_CANCEL_DISABLE : *cancel_state, cancel_state);
#ifdef __SANITIZE_THREAD__
    /* GCC's cannot see the lock that orders ld.so's records of libraries. */
    (change > 0 ? cuda_dyn_tsan_pause : cuda_dyn_tsan_resume)(__FILE__, __LINE__);
#endif
    __atomic_store_n(&cuda_dyn_searching_process, getpid(), __ATOMIC_SEQ_CST);
    __atomic_add_fetch(&cuda_dyn_searches, change, __ATOMIC_SEQ_CST);
}

/* What dlinfo takes for the module that holds this code. NULL in a static program. */
static void *cuda_dyn_own_module(void) {
    Dl_info info;
#ifdef __GLIBC__
    void *module = NULL;
    return dladdr1(&cuda_dyn_in_this_module, &info, &module, RTLD_DL_LINKMAP) ? module : NULL;
#else
    return dladdr(&cuda_dyn_in_this_module, &info) ? dlopen(NULL, RTLD_LAZY) : NULL;
#endif
}

CUDA_DYN_PRIVATE const char *cuda_dyn_os_unavailable(void) {
    /* Such a child inherits a half-loaded library, and glibc aborts at its next dlopen. */
    if (CUDA_DYN_GET(&cuda_dyn_searches) && CUDA_DYN_GET(&cuda_dyn_searching_process) != getpid())
        return "after a fork during loading; load before forking";
    return cuda_dyn_own_module() ? NULL : "in a statically linked program";
}

CUDA_DYN_PRIVATE char *cuda_dyn_os_getenv(const char *name) {
    const char *value = getauxval(AT_SECURE) ? NULL : getenv(name);
    return value && *value ? cuda_dyn_join(value, "", "") : NULL;
}

CUDA_DYN_PRIVATE char *cuda_dyn_os_real_path(const char *path) {
    return realpath(path, NULL);
}

/* Refused with raised privileges, where a hard link could move the program's folder. */
CUDA_DYN_PRIVATE char *cuda_dyn_os_own_path(cuda_dyn_base base) {
    uintptr_t address = base == CUDA_DYN_FROM_MODULE ? (uintptr_t)&cuda_dyn_in_this_module
                                                     : (uintptr_t)getauxval(AT_PHDR);
    /* The kernel's list is right after a chdir, and for a program started through ld.so. */
    FILE *maps = getauxval(AT_SECURE) ? NULL : fopen("/proc/self/maps", "re");
    char *line = NULL, *path = NULL, *rest;
    size_t capacity = 0;
    while (maps && !path && getline(&line, &capacity, maps) > 0)
        if (strtoull(line, &rest, 16) <= address && address < strtoull(rest + 1, &rest, 16) &&
            (rest = strchr(rest, '/')) != NULL)
            path = cuda_dyn_copy(rest, strlen(rest) - 1);
    free(line);
    if (maps)
        fclose(maps);
    return path;
}

CUDA_DYN_PRIVATE char *cuda_dyn_os_next_match(const char *folder, const char *pattern,
                                              const char *below) {
    char *best = NULL;
    DIR *listing = opendir(folder);
    if (!listing)
        return NULL;
    for (const struct dirent *item; (item = readdir(listing)) != NULL;)
        cuda_dyn_rank(&best, item->d_name, pattern, below);
    closedir(listing);
    return best;
}

/* dlopen hangs on a pipe, dies of SIGBUS on a library that was cut short, and says "No such file"
 * of another processor's. */
static const char *cuda_dyn_hazard(const char *path) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return strerror(errno);
    const char *hazard = NULL;
    struct stat status;
    ElfW(Ehdr) header;
    ElfW(Phdr) segment;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
        hazard = "not a regular file";
    else if (pread(file, &header, sizeof header, 0) != sizeof header ||
             header.e_phentsize != sizeof segment)
        hazard = NULL; /* dlopen explains these well */
    else if (CUDA_DYN_IS_FOREIGN(header.e_machine))
        hazard = "built for another processor";
    else
        for (size_t i = 0; i < header.e_phnum; i++)
            if (pread(file, &segment, sizeof segment,
                      (off_t)(header.e_phoff + i * sizeof segment)) == sizeof segment &&
                segment.p_type == PT_LOAD &&
                segment.p_offset + segment.p_filesz > (uint64_t)status.st_size)
                hazard = cuda_dyn_cut_short;
    close(file);
    return hazard;
}

/* RTLD_NOW turns a symbol that the library itself lacks into a reason, not a later abort. */
CUDA_DYN_PRIVATE void *cuda_dyn_os_open(const char *path, char **why) {
    const char *reason = *path == '/' ? cuda_dyn_hazard(path) : NULL;
    void *handle = reason ? NULL : dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (handle)
        return handle;
    if (!reason)
        reason = dlerror();
    size_t length = strlen(path);
    if (reason && strncmp(reason, path, length) == 0 && reason[length] == ':')
        reason += length + 2;
    *why = reason ? cuda_dyn_join(reason, "", "") : NULL;
    return NULL;
}

CUDA_DYN_PRIVATE void cuda_dyn_os_close(void *handle) {
    dlclose(handle);
}

CUDA_DYN_PRIVATE void *cuda_dyn_os_symbol(void *handle, const char *symbol) {
    void *address = dlsym(handle, symbol);
    if (!address)
        dlerror(); /* not the program's error to find later */
    return address;
}

CUDA_DYN_PRIVATE char *cuda_dyn_os_path_of(void *handle) {
    struct link_map *map = NULL;
    if (dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0 || !*map->l_name)
        return NULL;
    return cuda_dyn_join(map->l_name, "", "");
}

CUDA_DYN_PRIVATE const char *cuda_dyn_os_built_name(void *handle) {
    struct link_map *map = NULL;
    uintptr_t strings = 0, name = 0;
    if (dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0)
        return "";
    for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_STRTAB)
            strings = entry->d_un.d_ptr;
        else if (entry->d_tag == DT_SONAME)
            name = entry->d_un.d_val;
    /* glibc relocates the table's address, and musl does not. Its first string is empty. */
    return (const char *)(strings + (strings < map->l_addr ? map->l_addr : 0) + name);
}

CUDA_DYN_PRIVATE char *cuda_dyn_os_resident(const char *name) {
    void *handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    char *path = handle ? cuda_dyn_os_path_of(handle) : NULL;
    if (handle)
        dlclose(handle);
    else
        dlerror();
    return path;
}

CUDA_DYN_PRIVATE int cuda_dyn_os_is_cut_short(const char *path) {
    return cuda_dyn_hazard(path) == cuda_dyn_cut_short;
}

/* Visits each place, but for the cache, where the OS loader looks when `module` opens `name`. */
static int cuda_dyn_walk_loader_path(void *module, const char *name, cuda_dyn_visit visit,
                                     void *context) {
    int done = 0;
#ifdef __GLIBC__
    Dl_serinfo measure, *list = NULL;
    if (dlinfo(module, RTLD_DI_SERINFOSIZE, &measure) == 0)
        list = (Dl_serinfo *)calloc(1, measure.dls_size + sizeof measure);
    if (list) {
        *list = measure;
        const Dl_serpath *folders = list->dls_serpath;
        for (unsigned i = 0, count = dlinfo(module, RTLD_DI_SERINFO, list) ? 0 : list->dls_cnt;
             i < count && !done; i++) {
            char *path = cuda_dyn_join(folders[i].dls_name, "/", name);
            done = path && visit(context, path);
            free(path);
        }
    }
    free(list);
#else
    (void)module, (void)name, (void)visit, (void)context;
#endif
    return done;
}

static CUDA_DYN_UNUSED int cuda_dyn_keep_real(void *real, const char *path) {
    return (*(char **)real = realpath(path, NULL)) != NULL;
}

CUDA_DYN_PRIVATE int cuda_dyn_os_would_find(void *handle, const char *name, const char *wanted) {
    char *first = NULL, *real = wanted ? realpath(wanted, NULL) : NULL;
    cuda_dyn_walk_loader_path(handle, name, cuda_dyn_keep_real, &first);
    /* The cache cannot be listed, but glibc's RTLD_NOLOAD sets no error for a file that it knows.
     */
    int finds = wanted ? first && real && strcmp(first, real) == 0
                       : first || (!dlopen(name, RTLD_LAZY | RTLD_NOLOAD) && !dlerror());
    free(real);
    free(first);
    return finds;
}

CUDA_DYN_PRIVATE int cuda_dyn_os_walk_loader_path(const char *name, cuda_dyn_visit visit,
                                                  void *context) {
    return cuda_dyn_walk_loader_path(cuda_dyn_own_module(), name, visit, context);
}

#endif
