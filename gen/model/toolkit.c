#include "model/toolkit.h"

#ifdef __aarch64__
#define MULTIARCH "aarch64-linux-gnu"
#define OWN_TARGETS "targets/sbsa-linux/include", "targets/aarch64-linux/include"
#else
#define MULTIARCH "x86_64-linux-gnu"
#define OWN_TARGETS "targets/x86_64-linux/include"
#endif

static const char *const include_layouts[] = {
    "include", OWN_TARGETS, "Library/include", "extras/CUPTI/include", "nvvm/include",
};

/* The folder of pip's wheels, as seen from an environment, from site-packages or from itself. */
static const char *const wheel_layouts[] = {"lib/python*/site-packages/nvidia",
                                            "Lib/site-packages/nvidia", "nvidia"};

/* MSYS2 keeps the headers beside bin/, and other builds of MinGW in a folder for the target. */
static void add_mingw_folders(GPtrArray *folders) {
    GPtrArray *path = folders_of_variable("PATH");
    GPtrArray *names = array_split("gcc clang x86_64-w64-mingw32-gcc", " ");
    EACH(const char, bin, path) {
        bool has_compiler = false;
        EACH(const char, name, names)
            has_compiler |= *bin && resolve_path(pool_printf("%s/%s.exe", bin, name));
        if (!has_compiler)
            continue;
        const char *top = folder_of(normal_path(bin));
        GPtrArray *own = glob_under(top, "x86_64-w64-mingw32/include");
        g_ptr_array_extend(own, glob_under(top, "include"), NULL, NULL);
        if (header_in(own, "_mingw.h")) {
            g_ptr_array_extend(folders, own, NULL, NULL);
            return;
        }
    }
}

static GPtrArray *windows_include_folders(void) {
    GPtrArray *folders = pool_array(), *listed = folders_of_variable("INCLUDE");
    EACH(const char, folder, listed)
        if (*folder)
            array_add_once(folders, normal_path(folder));
    if (!header_in(folders, "stdlib.h"))
        add_mingw_folders(folders);
    return folders;
}

GPtrArray *system_include_folders(void) {
    static GPtrArray *folders;
    if (!folders)
        folders =
            ON_WINDOWS
                ? windows_include_folders()
                : array_split("/usr/local/include /usr/include/" MULTIARCH " /usr/include", " ");
    return folders;
}

bool is_system_include_dir(const char *folder) {
    return array_has(system_include_folders(), folder);
}

const char *header_in(GPtrArray *folders, const char *name) {
    EACH(const char, folder, folders) {
        const char *path = join_path(folder, name);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return path;
    }
    return NULL;
}

const char *find_header(GPtrArray *folders, const char *name) {
    GPtrArray *all = pool_array();
    g_ptr_array_extend(all, folders, NULL, NULL);
    g_ptr_array_extend(all, system_include_folders(), NULL, NULL);
    return header_in(all, name);
}

bool header_number(const char *path, const char *macro, int64_t *value) {
    g_autoptr(GMappedFile) file = path ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    if (!file || g_mapped_file_get_length(file) == 0)
        return false;
    g_autofree char *pattern = g_strdup_printf("#[ \t]*define[ \t]+%s[ \t]+\\(?([0-9]+)", macro);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!regex || !g_regex_match_full(regex, g_mapped_file_get_contents(file),
                                      (gssize)g_mapped_file_get_length(file), 0, 0, &match, NULL))
        return false;
    *value = g_ascii_strtoll(pool_take(g_match_info_fetch(match, 1)), NULL, 10);
    return true;
}

static void add_folders(GPtrArray *folders, const char *base, const char *pattern) {
    GPtrArray *found = glob_under(base, pattern);
    EACH(const char, folder, found) {
        const char *real = resolve_path(folder);
        bool known = false;
        EACH(const char, other, folders)
            known |= same(resolve_path(other), real);
        if (!known && g_file_test(folder, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(folders, (char *)folder);
    }
}

static void add_layouts(GPtrArray *folders, const char *root) {
    for (size_t i = 0; i < G_N_ELEMENTS(include_layouts); i++)
        add_folders(folders, root, include_layouts[i]);
    /* Some packages keep CUDA's headers there. In a toolkit it holds libcu++, whose names clash. */
    if (glob_under(root, "include/cuda/cuda*.h")->len > 0 ||
        glob_under(root, "include/cuda/nvml.h")->len > 0)
        add_folders(folders, root, "include/cuda");
}

/* The HPC SDK splits a toolkit into cuda/V, math_libs/V and comm_libs/V. Links may lead to cuda/V,
 * or from its include/. */
static void add_hpc_sdk_parts(GPtrArray *folders, const char *root) {
    const char *include = resolve_path(pool_printf("%s/include", root));
    const char *paths[] = {root, resolve_path(root), include};
    g_autoptr(GRegex) pattern = g_regex_new("^(.*)/cuda/([0-9.]+)(/|$)", G_REGEX_RAW, 0, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!paths[i] || !g_regex_match(pattern, paths[i], 0, &match))
            continue;
        add_layouts(folders,
                    pool_take(g_match_info_expand_references(match, "\\1/math_libs/\\2", NULL)));
        add_layouts(folders, pool_take(g_match_info_expand_references(
                                 match, "\\1/comm_libs/\\2/nccl", NULL)));
    }
}

static void add_include_dirs(GPtrArray *folders, const char *root) {
    add_layouts(folders, root);
    add_hpc_sdk_parts(folders, root);
    GPtrArray *wheels = pool_array();
    for (size_t i = 0; i < G_N_ELEMENTS(wheel_layouts); i++)
        add_folders(wheels, root, wheel_layouts[i]);
    if (same(base_name(root), "nvidia"))
        g_ptr_array_add(wheels, (char *)root);
    else if (same(base_name(folder_of(root)), "nvidia"))
        g_ptr_array_add(wheels, (char *)folder_of(root));
    EACH(const char, folder, wheels) {
        add_folders(folders, folder, "cu1*/include");
        add_folders(folders, folder, "*/include");
        add_folders(folders, folder, "*/nvvm/include");
        add_folders(folders, folder_of(folder), "cutensor/include");
    }
}

void toolkit_add_prefix(Toolkit *toolkit, const char *prefix) {
    const char *root = normal_path(prefix);
    add_folders(toolkit->include_dirs, root, pool_printf("include/%d.*", toolkit->version / 1000));
    add_include_dirs(toolkit->include_dirs, root);
}

/* NVIDIA's installer for Windows puts cuDNN beside the toolkits, with headers for each CUDA. */
static void add_installed_cudnn(Toolkit *toolkit) {
    const char *programs = g_getenv("ProgramFiles"), *named = g_getenv("CUDNN_PATH");
    if (!programs || (named && *named))
        return;
    GPtrArray *releases = glob_under(programs, "NVIDIA/CUDNN/v*");
    EACH(const char, release, releases)
        if (!header_in(toolkit->include_dirs, "cudnn.h"))
            toolkit_add_prefix(toolkit, release);
}

static bool has_any(GPtrArray *folders, GPtrArray *headers) {
    EACH(const char, header, headers)
        if (header_in(folders, header))
            return true;
    return false;
}

static bool open_root(Toolkit *toolkit, const ToolkitRoot *root, GPtrArray *lone_headers) {
    GPtrArray *folders = pool_array();
    add_include_dirs(folders, root->path);
    const char *driver = header_in(folders, "cuda.h");
    const char *runtime = header_in(folders, "cuda_runtime_api.h");
    g_string_append_printf(toolkit->looked, "\n  %s (%s)", root->path, root->origin);
    if (!driver && !runtime && !has_any(folders, lone_headers)) {
        folders =
            array_of((char *[]){(char *)root->path, NULL}); /* the header may lie at the top */
        if (!has_any(folders, lone_headers) || header_in(folders, "cuda.h"))
            return false;
    }
    int64_t version = 0;
    if (!header_number(driver, "CUDA_VERSION", &version))
        header_number(runtime, "CUDART_VERSION", &version);
    toolkit->root = root->path;
    toolkit->origin = root->origin;
    toolkit->include_dirs = folders;
    toolkit->version = (int)version;
    if (ON_WINDOWS)
        add_installed_cudnn(toolkit);
    return true;
}

static const char *real_driver_header(const ToolkitRoot *root) {
    GPtrArray *folders = pool_array();
    add_include_dirs(folders, root->path);
    const char *header = header_in(folders, "cuda.h");
    return header ? resolve_path(header) : NULL;
}

/* The toolkit that the nvcc on PATH really runs, under its name on PATH if it has one there. */
static const ToolkitRoot *follow_nvcc(GPtrArray *roots) {
    const ToolkitRoot *behind = root_behind_nvcc();
    const char *header = behind ? real_driver_header(behind) : NULL;
    EACH(ToolkitRoot, root, roots)
        if (header && same(root->origin, FROM_NVCC) && same(real_driver_header(root), header))
            return root;
    return behind;
}

Toolkit *toolkit_find_for(const char *chosen, GPtrArray *lone_headers) {
    Toolkit *toolkit = POOL_NEW(Toolkit);
    toolkit->include_dirs = pool_array();
    toolkit->looked = pool_string();
    GPtrArray *roots = toolkit_roots(chosen);
    bool nvcc_tried = false;
    EACH(ToolkitRoot, root, roots) {
        bool is_nvccs = same(root->origin, FROM_NVCC);
        const ToolkitRoot *behind = is_nvccs && !nvcc_tried ? follow_nvcc(roots) : NULL;
        nvcc_tried |= is_nvccs;
        if ((behind && open_root(toolkit, behind, lone_headers)) ||
            open_root(toolkit, root, lone_headers))
            break;
        if (g_str_has_prefix(root->origin, "CUDA_"))
            notice("%s is %s, which has no CUDA headers; looking elsewhere", root->origin,
                   root->path);
    }
    if (toolkit->root && nvcc_tried && !same(toolkit->origin, FROM_NVCC))
        notice("the nvcc on PATH leads to no CUDA headers, so those of %s are used", toolkit->root);
    if (chosen && !toolkit->root)
        fail("'%s' is not a CUDA toolkit: it has no include/cuda.h, nor one in a conda or pip "
             "layout. Name the toolkit's top folder, such as %s.",
             chosen,
             ON_WINDOWS ? "C:/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v13.0"
                        : "/usr/local/cuda");
    return toolkit;
}

Toolkit *toolkit_find(const char *chosen) {
    return toolkit_find_for(chosen, pool_array());
}

void toolkit_require(const Toolkit *toolkit) {
    if (!toolkit->root)
        fail(
            "no CUDA toolkit was found; looked for cuda.h under:%s\nInstall its headers (%s), or name "
            "its folder with --toolkit or %s.",
            toolkit->looked->len ? toolkit->looked->str : " no place, as none is known",
            ON_WINDOWS
                ? "NVIDIA's CUDA Toolkit or conda-forge's cuda-libraries-dev"
                : "NVIDIA's cuda-toolkit, conda-forge's cuda-libraries-dev or Debian's nvidia-cuda-dev",
            ON_WINDOWS ? "CUDA_PATH" : "CUDA_HOME");
}

const char *toolkit_version(const Toolkit *toolkit) {
    return pool_printf("%d.%d", toolkit->version / 1000, toolkit->version % 1000 / 10);
}
