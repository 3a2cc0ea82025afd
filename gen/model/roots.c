#include "model/roots.h"

/* A release of the HPC SDK, or its compilers/ or cuda/ folder, stands for its newest toolkit. */
static const char *toolkit_in_hpc_sdk(const char *path) {
    bool is_part = same(base_name(path), "compilers") || same(base_name(path), "cuda");
    const char *release = is_part ? folder_of(path) : path;
    if (glob_under(release, "math_libs")->len == 0 || glob_under(path, "include/cuda.h")->len > 0)
        return path;
    GPtrArray *found = glob_under(release, "cuda/1*");
    return found->len > 0 ? found->pdata[0] : path;
}

static ToolkitRoot *root_new(const char *path, const char *origin) {
    ToolkitRoot *root = POOL_NEW(ToolkitRoot);
    *root = (ToolkitRoot){toolkit_in_hpc_sdk(normal_path(path)), origin};
    return root;
}

static void add_root(GPtrArray *roots, const char *path, const char *origin) {
    if (path && *path)
        g_ptr_array_add(roots, root_new(path, origin));
}

static void add_usual_roots(GPtrArray *roots, const char *base, const char *pattern) {
    GPtrArray *found = base ? glob_under(base, pattern) : pool_array();
    EACH(const char, path, found)
        add_root(roots, path, "a usual place");
}

/* A launcher such as ccache is a link named nvcc, which runs the next nvcc on PATH. */
static void add_nvcc_roots(GPtrArray *roots) {
    GPtrArray *folders = folders_of_variable("PATH");
    EACH(const char, folder, folders) {
        const char *nvcc = absolute_path(join_path(folder, "nvcc" EXE));
        const char *real = g_file_test(nvcc, G_FILE_TEST_IS_EXECUTABLE) ? resolve_path(nvcc) : NULL;
        if (!real || g_file_test(real, G_FILE_TEST_IS_DIR))
            continue;
        bool is_launcher = g_str_has_suffix(real, "cache" EXE); /* ccache, sccache, buildcache */
        if (!is_launcher)
            add_root(roots, folder_of(folder_of(real)), FROM_NVCC);
        if (!same(nvcc, real))
            add_root(roots, folder_of(folder_of(nvcc)), FROM_NVCC);
        if (!is_launcher)
            return;
    }
}

GPtrArray *toolkit_roots(const char *chosen) {
    GPtrArray *roots = pool_array();
    if (chosen) {
        add_root(roots, chosen, "--toolkit");
        return roots;
    }
    add_root(roots, g_getenv("CUDA_HOME"), "CUDA_HOME");
    add_root(roots, g_getenv("CUDA_PATH"), "CUDA_PATH");
    add_nvcc_roots(roots);
    add_root(roots, g_getenv("NVHPC_ROOT"), "NVHPC_ROOT");
    add_root(roots, g_getenv("CONDA_PREFIX"), "CONDA_PREFIX");
    add_root(roots, g_getenv("VIRTUAL_ENV"), "VIRTUAL_ENV");
    if (ON_WINDOWS) {
        add_usual_roots(roots, g_getenv("ProgramFiles"), "NVIDIA GPU Computing Toolkit/CUDA/v*");
        return roots;
    }
    add_root(roots, "/usr/local/cuda", "a usual place");
    add_usual_roots(roots, "/usr/local", "cuda-*");
    add_root(roots, "/opt/cuda", "a usual place");
    add_root(roots, "/usr", "a usual place");
    add_usual_roots(roots, "/opt/nvidia/hpc_sdk", "Linux_*/*.*");
    return roots;
}

const ToolkitRoot *root_behind_nvcc(void) {
    char *nvcc = find_program("nvcc");
    const char *real = nvcc ? resolve_path(nvcc) : NULL;
    if (!real || g_file_test(pool_printf("%s/nvcc.profile", folder_of(real)), G_FILE_TEST_EXISTS))
        return NULL;
    /* This lists nvcc's settings and compiles nothing, so the file need not exist. */
    char *words[] = {nvcc, "--dryrun", "-E", "-x", "cu", "none", NULL};
    g_autofree char *settings = NULL;
    g_spawn_sync(NULL, words, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &settings, NULL,
                 NULL);
    const char *line = settings ? strstr(settings, "#$ _HERE_=") : NULL;
    if (!line)
        return NULL;
    line = strchr(line, '=') + 1;
    return root_new(folder_of(pool_copy(line, strcspn(line, "\r\n"))), FROM_NVCC);
}
