/* Linux: the places where the OS loader would look for a library, in its order. They are walked
 * here because dlopen takes the first file, usable or not, and looks where its caller's run path
 * says, which under a sanitizer is not the program's. */
#include "os/os.h"
#include "os/system_headers.h"

#if defined(__linux__) && defined(__GLIBC__)

/* /etc/ld.so.cache. Its texts are given as offsets from the header. */
#define CUDA_DYN_CACHE_MAGIC "glibc-ld.so.cache1.1"
struct cuda_dyn_cache_header {
    char magic[sizeof CUDA_DYN_CACHE_MAGIC - 1];
    uint32_t count, unused[6];
};
struct cuda_dyn_cache_entry {
    uint32_t kind, name, path, unused, capabilities[2];
};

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

/* AT_BASE is 0 when ld.so was run as the program, which is how it takes options. */
static int cuda_dyn_cache_is_inhibited(void) {
    static const char option[] = "--inhibit-cache";
    char words[4096];
    if (getauxval(AT_BASE))
        return 0;
    int descriptor = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        cuda_dyn_os_failure();
        return 0;
    }
    ssize_t size = read(descriptor, words, sizeof words);
    close(descriptor);
    return size > 0 && memmem(words, (size_t)size, option, sizeof option);
}

static int cuda_dyn_walk_cache(const char *name, cuda_dyn_visit visit, void *context) {
    struct cuda_dyn_file file;
    struct cuda_dyn_cache_header header;
    struct cuda_dyn_cache_entry entry;
    if (cuda_dyn_cache_is_inhibited() || cuda_dyn_os_map("/etc/ld.so.cache", &file))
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
            done = cuda_dyn_os_walk_entry(folders[i].dls_name, name, visit, context);
    } else {
        dlerror();
        cuda_dyn_count_shortage();
    }
    free(list);
    return done;
}

#elif defined(__linux__)

static int cuda_dyn_walk_own_folders(void *module, const char *name, cuda_dyn_visit visit,
                                     void *context) {
    struct cuda_dyn_image image;
    char *path = module == cuda_dyn_os_module(CUDA_DYN_FROM_EXECUTABLE)
                     ? cuda_dyn_os_own_path(CUDA_DYN_FROM_EXECUTABLE)
                     : cuda_dyn_os_path_of(module);
    if (!path)
        return 0;
    int done = !cuda_dyn_image_read(path, &image) &&
               cuda_dyn_walk_run_path(image.run_path, path, name, visit, context);
    cuda_dyn_os_unmap(&image.file);
    free(path);
    return done;
}

/* musl's folders are those of /etc/ld-musl-ARCH.path, one a line, or else three usual ones. */
static int cuda_dyn_walk_musl_folders(const char *name, cuda_dyn_visit visit, void *context) {
    struct cuda_dyn_file file = {NULL, 0};
    char *path = NULL;
    if (cuda_dyn_walk("/etc", "ld-musl-*.path", cuda_dyn_keep_existing, &path))
        cuda_dyn_os_map(path, &file);
    char *list = file.bytes ? cuda_dyn_copy(file.bytes, file.size)
                            : cuda_dyn_duplicate("/lib:/usr/local/lib:/usr/lib");
    for (char *at = list; at && (at = strchr(at, '\n')) != NULL;)
        *at = ':';
    int done = list && cuda_dyn_walk_list(list, name, visit, context);
    cuda_dyn_os_unmap(&file);
    free(list);
    free(path);
    return done;
}

CUDA_DYN_PRIVATE int cuda_dyn_os_walk_loader_path(void *module, enum cuda_dyn_stretch stretch,
                                                  const char *name, cuda_dyn_visit visit,
                                                  void *context) {
    if (stretch == CUDA_DYN_SYSTEM_PLACES)
        return cuda_dyn_walk_musl_folders(name, visit, context);
    char *list = cuda_dyn_os_getenv("LD_LIBRARY_PATH");
    void *program = cuda_dyn_os_module(CUDA_DYN_FROM_EXECUTABLE);
    int done = (list && cuda_dyn_walk_run_path(list, NULL, name, visit, context)) ||
               cuda_dyn_walk_own_folders(module, name, visit, context) ||
               (module != program && cuda_dyn_walk_own_folders(program, name, visit, context));
    free(list);
    return done;
}

#endif
