/* Linux: the places where the OS loader would look for a library, in its order. It cannot be asked
 * which file it would take without loading that file, and it dies on one that is cut short. So it
 * is asked for its folders, and its cache is read. */
#include "os/os.h"
#include "os/system_headers.h"

#ifdef __linux__
#ifdef __GLIBC__

/* /etc/ld.so.cache. Its texts are given as offsets from the header. */
#define CUDA_DYN_CACHE_MAGIC "glibc-ld.so.cache1.1"
struct cuda_dyn_cache_header {
    char magic[sizeof CUDA_DYN_CACHE_MAGIC - 1];
    uint32_t count, unused[6];
};
struct cuda_dyn_cache_entry {
    uint32_t kind, name, path, unused, capabilities[2];
};

/* An entry with capabilities is a build for newer processors, which only ld.so can choose. */
static int cuda_dyn_is_for_this_processor(const struct cuda_dyn_cache_entry *entry) {
#if defined(__aarch64__)
    if (entry->kind != 0xa03)
        return 0;
#elif defined(__x86_64__)
    if (entry->kind != 0x303)
        return 0;
#endif
    return !entry->capabilities[0] && !entry->capabilities[1];
}

static int cuda_dyn_walk_cache(const char *name, cuda_dyn_visit visit, void *context) {
    struct cuda_dyn_file file;
    struct cuda_dyn_cache_header header;
    struct cuda_dyn_cache_entry entry;
    if (cuda_dyn_os_map("/etc/ld.so.cache", &file))
        return 0;
    /* Before glibc 2.32 an older table comes first. Offsets past the last text are not followed. */
    const char *start =
        (const char *)memmem(file.bytes, file.size, CUDA_DYN_CACHE_MAGIC, sizeof header.magic);
    size_t size = start ? (size_t)(file.bytes + file.size - start) : 0;
    while (size > 0 && start[size - 1])
        size--;
    int done = 0;
    header.count = 0;
    if (size >= sizeof header)
        memcpy(&header, start, sizeof header);
    for (size_t at = sizeof header; !done && header.count-- > 0 && at + sizeof entry <= size;
         at += sizeof entry) {
        memcpy(&entry, start + at, sizeof entry);
        done = entry.name < size && entry.path < size && cuda_dyn_is_for_this_processor(&entry) &&
               cuda_dyn_matches(name, start + entry.name) && visit(context, start + entry.path);
    }
    cuda_dyn_os_unmap(&file);
    return done;
}

/* glibc lists its own folders last, without marking them. They are four on Debian, two on Fedora
 * and one elsewhere, and begin with /lib where they are several. */
static unsigned cuda_dyn_first_system_folder(const Dl_serpath *folders, unsigned count) {
    for (unsigned i = count > 4 ? count - 4 : 0; i + 1 < count; i++)
        CUDA_DYN_EACH(first, "/lib/*-linux-gnu*\0/lib64\0/lib\0")
            if (cuda_dyn_matches(first, folders[i].dls_name))
                return i;
    return count ? count - 1 : 0;
}

/* glibc gives the folders as it would use them: with $ORIGIN filled in, with LD_LIBRARY_PATH as it
 * was at the start, and without what raised privileges forbid. */
CUDA_DYN_PRIVATE int cuda_dyn_os_walk_loader_path(void *module, enum cuda_dyn_stretch stretch,
                                                  const char *name, cuda_dyn_visit visit,
                                                  void *context) {
    int system = stretch == CUDA_DYN_SYSTEM_PLACES;
    if (system && cuda_dyn_walk_cache(name, visit, context))
        return 1;
    Dl_serinfo measure, *list = NULL;
    if (dlinfo(module, RTLD_DI_SERINFOSIZE, &measure) == 0)
        list = (Dl_serinfo *)cuda_dyn_allocate(measure.dls_size + sizeof measure);
    if (list)
        *list = measure;
    int done = 0;
    if (list && dlinfo(module, RTLD_DI_SERINFO, list) == 0) {
        const Dl_serpath *folders = list->dls_serpath;
        unsigned count = list->dls_cnt;
        while (count > 0 && !folders[count - 1].dls_name) /* another thread's dlopen dropped some */
            count--;
        unsigned border = cuda_dyn_first_system_folder(folders, count);
        for (unsigned i = system ? border : 0; i < (system ? count : border) && !done; i++)
            done = cuda_dyn_walk(folders[i].dls_name, name, visit, context);
    } else {
        dlerror();
        cuda_dyn_count_shortage();
    }
    free(list);
    return done;
}

/* dlopen obeys its caller's run path. Where a sanitizer or a tool wraps it, that is the caller. */
static void *cuda_dyn_caller_of_dlopen(void *opener) {
    Dl_info info;
    void *wrapper = NULL, *function = cuda_dyn_os_symbol(RTLD_DEFAULT, "dlopen");
    if (!dladdr1(function, &info, &wrapper, RTLD_DL_LINKMAP))
        return opener;
    const char *name = cuda_dyn_base_name(info.dli_fname);
    return cuda_dyn_matches("libc.so*", name) || cuda_dyn_matches("libdl.so*", name) ? opener
                                                                                     : wrapper;
}

/* With RTLD_NOLOAD, dlopen searches as ever, and complains only if it finds no file. */
static int cuda_dyn_dlopen_finds(const char *name) {
    errno = 0;
    void *handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    return handle ? dlclose(handle) == 0 : !*cuda_dyn_os_open_failure(name);
}

#else

/* musl cannot be asked for its folders. Its own, and the program's run path, are left to dlopen. */
CUDA_DYN_PRIVATE int cuda_dyn_os_walk_loader_path(void *module, enum cuda_dyn_stretch stretch,
                                                  const char *name, cuda_dyn_visit visit,
                                                  void *context) {
    if (stretch == CUDA_DYN_SYSTEM_PLACES)
        return 0;
    const struct link_map *map = (const struct link_map *)module;
    const char *texts = (const char *)cuda_dyn_loaded_table(map->l_ld, map->l_addr, DT_STRTAB);
    uintptr_t run_path = cuda_dyn_dynamic_value(map->l_ld, DT_RUNPATH, 0);
    char *list = cuda_dyn_os_getenv("LD_LIBRARY_PATH");
    char *owner = map->l_prev ? cuda_dyn_os_real_path(map->l_name)
                              : cuda_dyn_os_own_path(CUDA_DYN_FROM_EXECUTABLE);
    texts += run_path ? run_path : cuda_dyn_dynamic_value(map->l_ld, DT_RPATH, 0);
    int done = (list && cuda_dyn_walk_list(list, name, visit, context)) ||
               cuda_dyn_walk_run_path(texts, owner, name, visit, context);
    free(owner);
    free(list);
    return done;
}

#define cuda_dyn_caller_of_dlopen(opener) (opener)
#define cuda_dyn_dlopen_finds(name) 1 /* only trying tells */

#endif

CUDA_DYN_PRIVATE char *cuda_dyn_os_would_open(void *opener, const char *name) {
    char *path = NULL;
    void *caller = cuda_dyn_caller_of_dlopen(opener);
    if (!cuda_dyn_os_walk_loader_path(caller, CUDA_DYN_SHIPPED_PLACES, name, cuda_dyn_keep_existing,
                                      &path))
        cuda_dyn_os_walk_loader_path(caller, CUDA_DYN_SYSTEM_PLACES, name, cuda_dyn_keep_existing,
                                     &path);
    return path;
}

CUDA_DYN_PRIVATE int cuda_dyn_os_supplies(const char *name) {
    void *own = cuda_dyn_os_module(CUDA_DYN_FROM_MODULE);
    return !cuda_dyn_any(cuda_dyn_os_would_open(own, name)) && cuda_dyn_dlopen_finds(name);
}

/* No code of ours runs at the start, but PWD outlasts a chdir. A parent may have left it stale, so
 * it counts only if it leads to the program, where that was started by a relative path, or else to
 * the file. */
CUDA_DYN_PRIVATE char *cuda_dyn_os_path_at_start(const char *path) {
    uintptr_t started_as = getauxval(AT_EXECFN);
    const char *program = (const char *)started_as;
    char *shell = cuda_dyn_os_getenv("PWD");
    char *witness = shell && *shell == '/'
                        ? cuda_dyn_join(shell, "/", program && *program != '/' ? program : path)
                        : NULL;
    char *folder = getauxval(AT_SECURE)
                       ? NULL
                       : cuda_dyn_os_real_path(witness && cuda_dyn_exists(witness) ? shell : ".");
    char *whole = folder ? cuda_dyn_join(folder, "/", path) : NULL;
    free(folder);
    free(witness);
    free(shell);
    return whole;
}

#endif
