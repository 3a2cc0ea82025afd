/* Linux: one entry of LD_LIBRARY_PATH or of a run path. The OS loader takes a relative one from the
 * folder in which a linked program starts. Ours may have changed folder by its first call. */
#include "os/os.h"
#include "os/system_headers.h"

#ifdef __linux__

/* No code of ours runs at the start, but PWD outlasts a chdir. A parent may have left it stale, so
 * it counts only if it leads to the program, where that was started by a relative path, or else to
 * the entry. */
static char *cuda_dyn_first_folder(const char *entry) {
    uintptr_t started_as = getauxval(AT_EXECFN);
    const char *program = (const char *)started_as;
    char *shell = cuda_dyn_os_getenv("PWD");
    char *witness = shell && *shell == '/'
                        ? cuda_dyn_join(shell, "/", program && *program != '/' ? program : entry)
                        : NULL;
    char *folder = cuda_dyn_os_real_path(witness && cuda_dyn_exists(witness) ? shell : ".");
    free(witness);
    free(shell);
    return folder;
}

/* An entry that is left relative is visited only to be turned down. That is the working folder
 * itself, which an empty entry means too, and any under raised privileges. */
CUDA_DYN_PRIVATE int cuda_dyn_os_walk_entry(const char *entry, const char *name,
                                            cuda_dyn_visit visit, void *context) {
    int leads_on = entry[strspn(entry, "./")] || strstr(entry, "..");
    char *folder =
        *entry != '/' && leads_on && !getauxval(AT_SECURE) ? cuda_dyn_first_folder(entry) : NULL;
    char *whole = folder ? cuda_dyn_join(folder, "/", entry) : NULL;
    int done = cuda_dyn_walk(whole ? whole : entry, name, visit, context);
    free(whole);
    free(folder);
    return done;
}

#endif
