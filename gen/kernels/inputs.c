/* Turns files, folders and globs into a list of sources, in an order that never varies. */
#include "kernels/kernels.h"
#include "os/os.h"

static const char *join(const char *folder, const char *name) {
    return *folder ? join_path(folder, name) : name;
}

typedef struct {
    GPtrArray *files, *folders;
} Matches;

/* `rest` is what remains of a glob, split at its slashes. Hidden names match no wildcard, and **
 * follows no link. */
static void match(Matches *matches, const char *path, char **rest) {
    if (!*rest) {
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            match(matches, path, (char *[]){"**", "*.cu", NULL});
        else if (g_str_has_suffix(path, ".cu") && g_file_test(path, G_FILE_TEST_EXISTS))
            g_ptr_array_add(matches->files, (char *)path);
        return;
    }
    if (!strpbrk(*rest, "*?") || g_file_test(join(path, *rest), G_FILE_TEST_EXISTS)) {
        match(matches, join(path, *rest), rest + 1);
        return;
    }
    const char *folder = *path ? path : ".";
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return;
    GError *error = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &error);
    if (!listing)
        fail("%s. Make it readable, or name the files.", error->message);
    array_add_once(matches->folders, folder);
    bool deep = same(*rest, "**");
    if (deep)
        match(matches, path, rest + 1);
    for (const char *name; (name = g_dir_read_name(listing));) {
        const char *child = join(path, pool_copy(name, strlen(name)));
        if (*name == '.')
            continue;
        if (deep && !g_file_test(child, G_FILE_TEST_IS_SYMLINK))
            match(matches, child, rest);
        else if (!deep && cuda_dyn_matches(*rest, name))
            match(matches, child, rest + 1);
    }
}

static GPtrArray *expand(const char *input, GPtrArray *folders) {
    Matches matches = {pool_array(), folders};
    const char *below_root = g_path_is_absolute(input) ? g_path_skip_root(input) : input;
    match(&matches, pool_copy(input, (size_t)(below_root - input)),
          pool_own(g_strsplit_set(below_root, CUDA_DYN_SLASHES, -1), (GDestroyNotify)g_strfreev));
    array_sort(matches.files);
    if (matches.files->len > 0)
        return matches.files;
    if (g_file_test(input, G_FILE_TEST_IS_DIR))
        fail("the folder %s holds no .cu file. Name one that does.", input);
    if (g_file_test(input, G_FILE_TEST_EXISTS))
        fail("%s is not a .cu file. Rename it, or include it from one.", input);
    fail(strpbrk(input, "*?") ? "no .cu file matches '%s'. Check the pattern."
                              : "'%s' does not exist. Check its path.",
         input);
}

/* The last `parts` names of the path, joined by underscores. */
static const char *stem_of(const KernelSource *source, unsigned parts) {
    const char *path = normal_path(source->path);
    char *stem = pool_copy(path, strlen(path) - strlen(".cu")), *start = stem + strlen(stem);
    for (; start > stem; start--)
        if (G_IS_DIR_SEPARATOR(start[-1]) && --parts == 0)
            break;
    return g_strdelimit(start, CUDA_DYN_SLASHES ":", '_');
}

/* a/k.cu and b/k.cu become a_k and b_k. */
static void name_stems(GPtrArray *sources) {
    enum { MOST_PARTS = 32 };
    GPtrArray *unsettled = sources;
    for (unsigned parts = 1; unsettled->len > 0; parts++) {
        if (parts > MOST_PARTS)
            fail("%s and another source would get the same name. Rename one.",
                 ((KernelSource *)unsettled->pdata[0])->path);
        EACH(KernelSource, source, unsettled)
            source->stem = stem_of(source, parts);
        unsettled = pool_array();
        EACH(KernelSource, source, sources)
            EACH(KernelSource, other, sources)
                if (other != source && g_ascii_strcasecmp(other->stem, source->stem) == 0) {
                    g_ptr_array_add(unsettled, source);
                    break;
                }
    }
}

GPtrArray *sources_find(GPtrArray *inputs, GPtrArray *folders) {
    GPtrArray *sources = pool_array();
    GHashTable *seen = pool_names();
    EACH(const char, input, inputs) {
        if (!*input)
            fail("an input is empty. Name a .cu file, a folder or a glob.");
        GPtrArray *paths = expand(input, folders);
        EACH(const char, path, paths) {
            const char *real = resolve_path(path);
            if (!real || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
                fail("%s is not a regular file. Name a file.", path);
            if (!g_hash_table_add(seen, (char *)real))
                continue;
            KernelSource *source = POOL_NEW(KernelSource);
            source->path = strchr("-@", *path) ? pool_printf("./%s", path) : path;
            source->real_path = real;
            g_ptr_array_add(sources, source);
        }
    }
    array_sort(folders);
    name_stems(sources);
    return sources;
}
