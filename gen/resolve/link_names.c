#include "resolve/link_names.h"

#include "os/os.h"

static void add_match(GPtrArray *names, const char *pattern, const char *file) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (file && g_regex_match(regex, base_name(file), 0, &match))
        array_add_once(names, pool_take(g_match_info_fetch(match, 1)));
}

const char *link_name_of(const char *file) {
    const char *name = base_name(file), *ending = strstr(name, ".so.");
    if (!ending && g_str_has_suffix(name, ".so"))
        ending = strrchr(name, '.');
    bool fits =
        ending && g_str_has_prefix(name, "lib") && strcspn(name, "{*?") >= (size_t)(ending - name);
    return fits ? pool_copy(name + 3, (size_t)(ending - name) - 3) : NULL;
}

GPtrArray *link_names(const Description *about, System target) {
    GPtrArray *names = pool_array();
    const char *file = description_files(about, SYSTEM_LINUX, -1)->file;
    if (file && link_name_of(file))
        array_add_once(names, link_name_of(file));
    if (target == SYSTEM_WINDOWS)
        add_match(names, "^(?:lib)?([\\w.+-]+?)(64_.*|[-_]?[{*].*|-\\d+)?\\.(?i)dll$",
                  description_files(about, SYSTEM_WINDOWS, -1)->file);
    if (names->len == 0)
        g_ptr_array_add(names, (char *)about->name);
    return names;
}

/* Windows ignores letter case. Another library's version, in braces, may be any. */
static bool fits(const char *pattern, int major, const char *file) {
    if (g_ascii_tolower(*pattern) != g_ascii_tolower(*file) && !strchr("{*?", *pattern))
        return false;
    GString *glob = pool_string();
    for (const char *at = pattern; *at; at++)
        if (*at == '{' && strchr(at, '}')) {
            g_string_append(glob,
                            major >= 0 && g_str_has_prefix(at, "{major}") ? decimal(major) : "*");
            at = strchr(at, '}');
        } else {
            g_string_append_c(glob, *at);
        }
    return cuda_dyn_matches(g_string_ascii_down(glob)->str, pool_take(g_ascii_strdown(file, -1)));
}

static bool is_among(const SystemFiles *files, int major, const char *file) {
    GPtrArray *lists[] = {files->parts, files->full_parts, files->optional_parts};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        EACH(const char, part, lists[i])
            if (fits(part, major, file))
                return true;
    return files->file && fits(base_name(files->file), major, file);
}

bool is_file_of(const Description *about, int major, const char *file) {
    EACH(SystemFiles, files, about->system_files)
        if ((major < 0 || files == description_files(about, files->system, major)) &&
            is_among(files, major, file))
            return true;
    return false;
}

const Description *library_in_file(GPtrArray *descriptions, const char *file) {
    EACH(Description, about, descriptions)
        if (is_file_of(about, -1, file))
            return about;
    return NULL;
}

bool is_other_cuda_file(const char *file) {
    static const char *const stems[] = {"cublasmp",   "cudss",        "cufile_",       "cusolverMp",
                                        "cusparseLt", "custatevec",   "cutensor",      "nvblas",
                                        "nvcomp",     "nvcuvid",      "nvidia-",       "nvinfer",
                                        "nvjpeg2k",   "nvonnxparser", "nvperf_",       "nvshmem",
                                        "nvtx3",      "nvToolsExt",   "nvrtc-builtins"};
    const char *name = file + (g_str_has_prefix(file, "lib") ? 3 : 0);
    for (size_t i = 0; i < G_N_ELEMENTS(stems); i++)
        if (g_ascii_strncasecmp(name, stems[i], strlen(stems[i])) == 0)
            return true;
    return false;
}

const Description *library_of_symbol(GPtrArray *descriptions, const char *symbol) {
    const Description *owner = NULL;
    size_t longest = 0;
    EACH(Description, about, descriptions)
        EACH(const char, prefix, about->symbol_prefixes) {
            size_t length = strlen(prefix);
            if (length > longest && g_str_has_prefix(symbol, prefix) &&
                g_ascii_isupper(symbol[length])) {
                owner = about;
                longest = length;
            }
        }
    return owner;
}

/* One of its messages tells. That is joined here, or cuda-dyn itself would have it. */
bool has_static_runtime(const Binary *file) {
    return binary_has_text(
        file, pool_printf("CUDA driver version is %s for CUDA runtime version", "insufficient"));
}
