/* Finding the files that a library has with it. The driver has none, and links none of this. */
#include "os/os.h"
#include "os/system_headers.h"

struct cuda_dyn_run_path_walk {
    const char *owner, *name;
    cuda_dyn_visit visit;
    void *context;
};

static int cuda_dyn_visit_entry(void *context, const char *entry) {
    const struct cuda_dyn_run_path_walk *walk = (const struct cuda_dyn_run_path_walk *)context;
    CUDA_DYN_EACH(token, walk->owner ? "$ORIGIN\0${ORIGIN}\0" : "") {
        if (strncmp(entry, token, strlen(token)) != 0)
            continue;
        char *filled = cuda_dyn_folder_of(walk->owner);
        if (filled)
            cuda_dyn_append(&filled, "%s", entry + strlen(token));
        int done = filled && cuda_dyn_walk(filled, walk->name, walk->visit, walk->context);
        free(filled);
        return done;
    }
    return cuda_dyn_walk(entry, walk->name, walk->visit, walk->context);
}

/* Walks the run path of the file `owner`, where $ORIGIN stands for that file's folder. */
CUDA_DYN_PRIVATE int cuda_dyn_walk_run_path(const char *list, const char *owner, const char *name,
                                            cuda_dyn_visit visit, void *context) {
    struct cuda_dyn_run_path_walk walk = {owner, name, visit, context};
    return cuda_dyn_walk_list(list, "", cuda_dyn_visit_entry, &walk);
}

/* The offset just past the first `text` from `from` on, or 0. */
CUDA_DYN_PRIVATE size_t cuda_dyn_find_text(const struct cuda_dyn_file *file, size_t from,
                                           const char *text) {
    size_t length = strlen(text);
#ifdef __linux__
    const void *at =
        from < file->size ? memmem(file->bytes + from, file->size - from, text, length) : NULL;
    return at ? (size_t)((const char *)at - file->bytes) + length : 0;
#else
    while (from + length <= file->size) {
        const char *at = (const char *)memchr(file->bytes + from, *text, file->size - from);
        if (!at)
            break;
        from = (size_t)(at - file->bytes);
        if (from + length <= file->size && memcmp(at, text, length) == 0)
            return from + length;
        from++;
    }
    return 0;
#endif
}

#ifdef __linux__

CUDA_DYN_PRIVATE int cuda_dyn_os_is_public(const char *folder) {
    struct stat status;
    return stat(folder, &status) == 0 && (status.st_mode & S_IWOTH);
}

/* The process's own path would not do: a virtual environment's python is a link to the system's. */
CUDA_DYN_UNCHECKED CUDA_DYN_PRIVATE char *cuda_dyn_os_python(void) {
    void *ask = cuda_dyn_os_symbol(RTLD_DEFAULT, "Py_GetProgramFullPath");
    const wchar_t *wide = ask ? CUDA_DYN_AS(const wchar_t *(*)(void), ask)() : NULL;
    char *program = NULL;
    if (wide && !getauxval(AT_SECURE) && wcstombs(NULL, wide, 0) != (size_t)-1)
        cuda_dyn_append(&program, "%ls", wide);
    return program;
}

#endif
