/* With --keep, nvcc leaves three files for each architecture: the PTX, a host stub and the
 * preprocessed source. The line markers of the last say which file each part came from. That gives
 * the cache its list of headers, and libclang a text without the large headers of the system. */
#include "kernels/scan/kernel_scan.h"

static char *basic_headers[] = {"*stddef.h",    "*stdint*.h",   "*bits/types.h",   "*cstdint",
                                "*c++config.h", "*vcruntime.h", "*vector_types.h", NULL};

/* `# 12 "file" 1 3` from GCC and Clang, or `#line 12 "file"` from MSVC. The caller frees it. */
static char *marked_file(const char *line, const char *end, bool *system) {
    line += strspn(line, " \t");
    if (*line != '#')
        return NULL;
    line += strncmp(line, "#line", strlen("#line")) == 0 ? strlen("#line") : 1;
    line += strspn(line, " 0123456789");
    if (*line++ != '"')
        return NULL;
    const char *close = g_strrstr_len(line, end - line, "\"");
    if (!close)
        return NULL;
    *system = memchr(close, '3', (size_t)(end - close)) != NULL;
    g_autofree char *escaped = g_strndup(line, (size_t)(close - line));
    return g_strcompress(escaped);
}

/* What becomes of a file's text. */
enum { MET = 1, IN_USERS_TEXT = 2, IN_DIGEST = 4 };

/* MSVC's markers have no flag for the system's headers. */
static bool is_microsofts(const char *file) {
    return strstr(file, "Microsoft Visual Studio") || strstr(file, "Windows Kits") ||
           strstr(file, "/VC/Tools/MSVC/");
}

static unsigned meet(KernelScan *scan, Preprocessed *self, const char *file, bool system) {
    if (!g_file_test(file, G_FILE_TEST_IS_REGULAR)) /* <built-in>, or a name from #line */
        return *file == '<' ? MET : MET | IN_USERS_TEXT | IN_DIGEST;
    array_add_once(scan->inputs, file);
    if (!self->toolkit_include_dir && g_str_has_suffix(file, "cuda_runtime.h"))
        self->toolkit_include_dir = folder_of(file);
    bool toolkits = self->toolkit_include_dir &&
                    g_str_has_prefix(file, self->toolkit_include_dir) &&
                    G_IS_DIR_SEPARATOR(file[strlen(self->toolkit_include_dir)]);
    self->is_from_msvc |= g_str_has_suffix(file, "/vcruntime.h");
    if (!system && !toolkits && !is_microsofts(file))
        return MET | IN_USERS_TEXT | IN_DIGEST;
    g_hash_table_add(scan->system_files, (char *)file);
    return MET | (toolkits ? 0 : IN_DIGEST) |
           (any_glob_matches(array_of(basic_headers), file) ? IN_USERS_TEXT : 0);
}

static Preprocessed *read_lines(KernelScan *scan, const char *text) {
    Preprocessed *self = POOL_NEW(Preprocessed);
    self->users_text = pool_string();
    g_autoptr(GHashTable) fates = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    unsigned fate = IN_USERS_TEXT | IN_DIGEST;
    for (const char *line = text, *end; (end = strchr(line, '\n')); line = end + 1) {
        bool system = false;
        g_autofree char *file = marked_file(line, end, &system);
        if (file && !(fate = GPOINTER_TO_UINT(g_hash_table_lookup(fates, file)))) {
            fate = meet(scan, self, compilers_path(file), system);
            g_hash_table_insert(fates, pool_copy(file, strlen(file)), GUINT_TO_POINTER(fate));
        }
        /* The flags describe a stack of files, which has gaps now. */
        if (file && (fate & IN_USERS_TEXT))
            g_string_append_printf(self->users_text, "# 1 %s\n", c_literal(file));
        else if (fate & IN_USERS_TEXT)
            g_string_append_len(self->users_text, line, end + 1 - line);
        if (!file && (fate & IN_DIGEST))
            g_checksum_update(digest, (const guchar *)line, end - line);
    }
    self->digest = pool_printf("%s", g_checksum_get_string(digest));
    return self;
}

/* A text is over a megabyte, and most architectures have the same. `target` may be NULL. */
static void read_preprocessed(KernelScan *scan, const char *path, const NvccOutput *target) {
    g_autofree char *text = NULL;
    Preprocessed *view = read_lines(scan, g_file_get_contents(path, &text, NULL, NULL) ? text : "");
    EACH(const Preprocessed, known, scan->views)
        if (same(known->digest, view->digest))
            return;
    if (!target)
        return;
    view->architecture = target->architecture;
    view->text = text ? pool_take(g_steal_pointer(&text)) : "";
    g_ptr_array_add(scan->views, view);
}

static const char *text_of(const char *path) {
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? pool_take(text) : "";
}

/* Unlike glob_under(), with hidden names, which a source may have. */
static GPtrArray *files_in(const char *folder, const char *suffix) {
    GPtrArray *paths = pool_array();
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (g_str_has_suffix(name, suffix))
            g_ptr_array_add(paths, pool_printf("%s/%s", folder, name));
    array_sort(paths);
    return paths;
}

static NvccOutput *target_at(const char *ptx_path) {
    const char *stem = pool_copy(ptx_path, strlen(ptx_path) - strlen(".ptx")),
               *ptx = text_of(ptx_path);
    const char *line = strstr(ptx, "\n.target sm_"), *name = line ? strchr(line, ' ') + 1 : "sm_";
    NvccOutput *target = POOL_NEW(NvccOutput);
    *target = (NvccOutput){pool_copy(name, strcspn(name, ", \r\n")), ptx,
                           text_of(pool_printf("%s.cudafe1.stub.c", stem)), stem};
    return target;
}

static int highest_first(const void *first, const void *second) {
    const NvccOutput *a = *(NvccOutput *const *)first, *b = *(NvccOutput *const *)second;
    return (int)(g_ascii_strtoll(b->architecture + strlen("sm_"), NULL, 10) -
                 g_ascii_strtoll(a->architecture + strlen("sm_"), NULL, 10));
}

KernelScan *intermediates_read(const char *folder, Interface *interface, GPtrArray *inputs,
                               const Settings *settings) {
    KernelScan *scan = POOL_NEW(KernelScan);
    *scan = (KernelScan){interface, settings, inputs, pool_names(), pool_array(), pool_array()};
    GPtrArray *ptx_files = interface ? files_in(folder, ".ptx") : pool_array(),
              *done = pool_array();
    EACH(const char, path, ptx_files)
        g_ptr_array_add(scan->targets, target_at(path));
    g_ptr_array_sort(scan->targets, highest_first);
    EACH(const NvccOutput, target, scan->targets) {
        char *path = pool_printf("%s.cpp1.ii", target->stem);
        read_preprocessed(scan, path, target);
        g_ptr_array_add(done, path);
    }
    GPtrArray *texts = files_in(folder, ".ii"); /* the host's may name further headers */
    EACH(const char, path, texts)
        if (!array_has(done, path))
            read_preprocessed(scan, path, NULL);
    return scan;
}

bool is_users_file(const KernelScan *scan, const char *file) {
    return !g_hash_table_contains(scan->system_files, file);
}
