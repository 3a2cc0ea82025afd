/* Linux: the environment, files, and dlopen. Each call that can meet a shortage counts it. */
#include "os/os.h"
#include "os/system_headers.h"

#ifdef __linux__

static const char cuda_dyn_in_this_module = 0;

/* Counts a shortage if errno tells of one. Returns errno's text. */
static const char *cuda_dyn_os_failure(void) {
    if (errno == ENOMEM || errno == EMFILE || errno == ENFILE || errno == EAGAIN)
        cuda_dyn_count_shortage();
    return strerror(errno);
}

CUDA_DYN_PRIVATE char *cuda_dyn_os_getenv(const char *name) {
    const char *value = getauxval(AT_SECURE) ? NULL : getenv(name);
    return value && *value ? cuda_dyn_duplicate(value) : NULL;
}

CUDA_DYN_PRIVATE char *cuda_dyn_os_real_path(const char *path) {
    char *real = realpath(path, NULL);
    if (!real)
        cuda_dyn_os_failure();
    return real;
}

static uintptr_t cuda_dyn_inside(cuda_dyn_base base) {
    return base == CUDA_DYN_FROM_MODULE ? (uintptr_t)&cuda_dyn_in_this_module : getauxval(AT_PHDR);
}

CUDA_DYN_PRIVATE void *cuda_dyn_os_module_at(const void *address) {
    Dl_info info;
    void *module = NULL;
#ifdef __GLIBC__
    dladdr1(address, &info, &module, RTLD_DL_LINKMAP);
#else
    if (dladdr(address, &info) && (module = cuda_dyn_os_reopen(info.dli_fname)) == NULL)
        module = dlopen(NULL, RTLD_LAZY);
#endif
    return module;
}

CUDA_DYN_PRIVATE void *cuda_dyn_os_module(cuda_dyn_base base) {
    uintptr_t address = cuda_dyn_inside(base);
    return cuda_dyn_os_module_at((const void *)address);
}

/* Refused with raised privileges, where a hard link could move the program's folder. */
CUDA_DYN_PRIVATE char *cuda_dyn_os_own_path(cuda_dyn_base base) {
    if (getauxval(AT_SECURE))
        return NULL;
    uintptr_t address = cuda_dyn_inside(base);
    /* The kernel's list is right after a chdir, and for a program started through ld.so. */
    FILE *maps = fopen("/proc/self/maps", "re");
    char *line = NULL, *path = NULL, *rest;
    size_t capacity = 0;
    while (maps && !path && getline(&line, &capacity, maps) > 0)
        if (strtoull(line, &rest, 16) <= address && address < strtoull(rest + 1, &rest, 16) &&
            (rest = strchr(rest, '/')) != NULL)
            path = cuda_dyn_copy(rest, strlen(rest) - 1);
    if (!maps || (!path && !feof(maps)))
        cuda_dyn_os_failure();
    free(line);
    if (maps)
        fclose(maps);
    return path;
}

CUDA_DYN_PRIVATE char *cuda_dyn_os_next_match(const char *folder, const char *pattern,
                                              const char *below) {
    char *best = NULL;
    DIR *listing = opendir(folder);
    if (!listing) {
        cuda_dyn_os_failure();
        return NULL;
    }
    for (const struct dirent *item; (item = readdir(listing)) != NULL;)
        cuda_dyn_rank(&best, item->d_name, pattern, below);
    closedir(listing);
    return best;
}

/* Without O_NONBLOCK, opening a pipe would hang. */
CUDA_DYN_PRIVATE const char *cuda_dyn_os_map(const char *path, struct cuda_dyn_file *file) {
    struct stat status;
    const char *why = NULL;
    void *bytes;
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    int opened = descriptor >= 0 && fstat(descriptor, &status) == 0;
    file->bytes = NULL;
    file->size = 0;
    if (opened && (!S_ISREG(status.st_mode) || status.st_size == 0)) {
        why = "empty, or not a regular file";
    } else if (!opened || (bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE,
                                        descriptor, 0)) == MAP_FAILED) {
        why = cuda_dyn_os_failure();
    } else {
        file->bytes = (const char *)bytes;
        file->size = (size_t)status.st_size;
    }
    if (descriptor >= 0)
        close(descriptor);
    return why;
}

/* ThreadSanitizer forgets only whole pages. It would see the rest as a race with whatever library
 * ld.so puts there next. */
CUDA_DYN_PRIVATE void cuda_dyn_os_unmap(const struct cuda_dyn_file *file) {
    size_t page = getauxval(AT_PAGESZ);
    if (file->bytes)
        munmap(CUDA_DYN_AS(void *, file->bytes), (file->size + page - 1) / page * page);
}

/* dlopen tells of a shortage in words: errno's, in any language, or some of its own. "Failed to
 * map" is also said of a file system that forbids running code. */
static int cuda_dyn_tells_of_shortage(const char *reason, const char *path) {
    if (strstr(reason, strerror(ENOMEM)) || strstr(reason, strerror(EMFILE)) ||
        strstr(reason, strerror(ENFILE)))
        return 1;
    struct statvfs system;
    CUDA_DYN_EACH(words, "out of memory\0cannot map\0failed to map\0")
        if (strstr(reason, words))
            return statvfs(path, &system) != 0 || !(system.f_flag & ST_NOEXEC);
    return 0;
}

CUDA_DYN_PRIVATE const char *cuda_dyn_os_open_failure(const char *path) {
    int malloc_failed = errno == ENOMEM; /* for which dlerror may give a stale reason */
    const char *reason = dlerror();
    size_t length = strlen(path);
    if (!reason)
        reason = "";
    if (strncmp(reason, path, length) == 0 && reason[length] == ':')
        reason += length + 2;
    if (malloc_failed || cuda_dyn_tells_of_shortage(reason, path))
        cuda_dyn_count_shortage();
    return reason;
}

CUDA_DYN_PRIVATE void *cuda_dyn_os_open(const char *path, int lazily, char **why) {
    errno = 0;
    void *handle = dlopen(path, (lazily ? RTLD_LAZY : RTLD_NOW) | RTLD_LOCAL);
    if (!handle)
        *why = cuda_dyn_duplicate(cuda_dyn_os_open_failure(path));
    return handle;
}

CUDA_DYN_PRIVATE void *cuda_dyn_os_reopen(const char *path) {
    errno = 0;
    void *handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle)
        cuda_dyn_os_open_failure(path);
    return handle;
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
    return cuda_dyn_duplicate(map->l_name);
}

#endif
