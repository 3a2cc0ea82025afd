/* Reads the preprocessor's output. Its line markers say which file each part came from. That gives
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

static unsigned meet(Preprocessed *self, const char *file, bool system) {
    if (!g_file_test(file, G_FILE_TEST_IS_REGULAR)) /* <built-in>, or a name from #line */
        return *file == '<' ? MET : MET | IN_USERS_TEXT | IN_DIGEST;
    g_ptr_array_add(self->files, (char *)file);
    if (!self->toolkit_include_dir && g_str_has_suffix(file, "cuda_runtime.h"))
        self->toolkit_include_dir = folder_of(file);
    bool toolkits = self->toolkit_include_dir &&
                    g_str_has_prefix(file, self->toolkit_include_dir) &&
                    G_IS_DIR_SEPARATOR(file[strlen(self->toolkit_include_dir)]);
    bool msvcs = strstr(file, "Microsoft Visual Studio") || strstr(file, "Windows Kits");
    if (!system && !toolkits && !msvcs)
        return MET | IN_USERS_TEXT | IN_DIGEST;
    g_hash_table_add(self->system_files, (char *)file);
    return MET | (toolkits ? 0 : IN_DIGEST) |
           (any_glob_matches(array_of(basic_headers), file) ? IN_USERS_TEXT : 0);
}

Preprocessed *preprocessed_read(const char *text) {
    Preprocessed *self = POOL_NEW(Preprocessed);
    *self = (Preprocessed){
        .files = pool_array(), .system_files = pool_names(), .users_text = pool_string()};
    g_autoptr(GHashTable) fates = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    unsigned fate = IN_USERS_TEXT | IN_DIGEST;
    for (const char *line = text, *end; (end = strchr(line, '\n')); line = end + 1) {
        bool system = false;
        g_autofree char *file = marked_file(line, end, &system);
        if (file && !(fate = GPOINTER_TO_UINT(g_hash_table_lookup(fates, file)))) {
            char *kept = pool_copy(file, strlen(file));
            fate = meet(self, kept, system);
            g_hash_table_insert(fates, kept, GUINT_TO_POINTER(fate));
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
