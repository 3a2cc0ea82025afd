#include "kernels/nvcc.h"

#include <glib/gstdio.h>

#include "base/jobs.h"
#include "model/toolkit.h"

#define NVCC "nvcc" EXE
#define SHELL_ACTIVE (ON_WINDOWS ? "\"%\r\n" : "\"$`\\\r\n")

/* NVIDIA's installers and conda, conda on Windows, then pip's wheels. */
static const char *const layouts[] = {
    "bin/" NVCC,
    "Library/bin/" NVCC,
    "lib/python*/site-packages/nvidia/cu*/bin/" NVCC,
    "Lib/site-packages/nvidia/cu*/bin/" NVCC,
    "nvidia/cu*/bin/" NVCC,
    "cu1*/bin/" NVCC,
};

static const char *nvcc_under(const ToolkitRoot *root) {
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        GPtrArray *found = glob_under(root->path, layouts[i]);
        if (found->len > 0)
            return found->pdata[0];
    }
    /* It may be a wrapper script in a folder of any name. */
    return same(root->origin, "nvcc on PATH") ? find_program("nvcc") : NULL;
}

static const char *search(const char *toolkit) {
    GPtrArray *roots = toolkit_roots(toolkit);
    GString *looked = pool_string();
    EACH(ToolkitRoot, root, roots) {
        const char *path = nvcc_under(root);
        if (path)
            return path;
        if (g_str_has_prefix(root->origin, "CUDA_"))
            notice("%s is %s, which has no nvcc; looking elsewhere", root->origin, root->path);
        g_string_append_printf(looked, "\n  %s (%s)", root->path, root->origin);
    }
    fail("nvcc was not found; looked under:%s\nInstall it (NVIDIA's cuda-toolkit, conda-forge's "
         "cuda-nvcc or Debian's nvidia-cuda-toolkit), or name its toolkit with --toolkit or "
         "%s.",
         looked->str, ON_WINDOWS ? "CUDA_PATH" : "CUDA_HOME");
}

const char *nvcc_ask(const Nvcc *nvcc, const char *option) {
    char *words[] = {(char *)nvcc->path, (char *)option, NULL}, *answer = NULL, *complaint = NULL;
    int status = 0;
    GError *error = NULL;
    if (!g_spawn_sync(NULL, words, NULL, 0, NULL, NULL, &answer, &complaint, &status, &error) ||
        status != 0)
        fail("'%s %s' failed: %s\nInstall nvcc 12.0 or later, or name another with --toolkit.",
             nvcc->path, option, error ? error->message : g_strstrip(complaint));
    g_free(complaint);
    return pool_take(answer);
}

Nvcc *nvcc_find(const char *toolkit) {
    Nvcc *self = POOL_NEW(Nvcc);
    self->path = search(toolkit);
    /* Called through a link, nvcc does not find the rest of its toolkit. A link to a program of
     * another name, such as ccache, must keep its own. */
    const char *real = resolve_path(self->path);
    if (real && g_file_test(self->path, G_FILE_TEST_IS_SYMLINK) && same(base_name(real), NVCC))
        self->path = real;
    self->root = folder_of(folder_of(self->path));
    const char *version = nvcc_ask(self, "--version"), *release = strstr(version, "release ");
    release = release ? release + strlen("release ") : "";
    self->release = pool_copy(release, strspn(release, "0123456789."));
    char *minor = NULL;
    self->version = (int)g_ascii_strtoll(self->release, &minor, 10) * 1000;
    self->version += *minor ? (int)g_ascii_strtoll(minor + 1, NULL, 10) * 10 : 0;
    GStatBuf file = {0};
    g_stat(self->path, &file);
    self->identity = pool_printf("%s%" G_GINT64_FORMAT " %" G_GINT64_FORMAT, version,
                                 (gint64)file.st_size, (gint64)file.st_mtime);
    return self;
}

void nvcc_require_plain_path(const char *path, const char *remedy) {
    const char *active = strpbrk(path, SHELL_ACTIVE);
    if (active)
        fail("nvcc hands paths to a shell, which would act on the '%c' in %s. %s", *active, path,
             remedy);
}

void nvcc_require_no_comma(const char *name, const char *remedy) {
    if (strchr(name, ','))
        fail("nvcc would split %s at its comma. %s", name, remedy);
}

static GPtrArray *preprocessor_options(const Settings *settings) {
    GPtrArray *options = pool_array();
    EACH(const char, folder, settings->include_dirs)
        g_ptr_array_add(options, pool_printf("-I%s", folder));
    EACH(const char, define, settings->defines)
        g_ptr_array_add(options, pool_printf("-D%s", define));
    return options;
}

/* nvcc splits values at commas, and quotes them for its shell only in part. */
const char *nvcc_response_file(const Settings *settings) {
    GPtrArray *options = preprocessor_options(settings);
    if (!strpbrk(array_join(options, " "), pool_printf("%s,'", SHELL_ACTIVE)))
        return NULL;
    GString *text = pool_string();
    EACH(const char, option, options) {
        const char *escaped = !ON_WINDOWS ? replace_all(option, "\\", "\\\\") : option;
        g_string_append_printf(text, "\"%s\" ", replace_all(escaped, "\"", "\\\""));
    }
    return text->str;
}

static void add(GPtrArray *command, const char *word) {
    g_ptr_array_add(command, (char *)word);
}

static GPtrArray *begin_command(const Nvcc *nvcc, const char *mode, const Settings *settings,
                                GPtrArray *architectures) {
    GPtrArray *command = pool_array();
    add(command, nvcc->path);
    add(command, mode);
    EACH(Architecture, architecture, architectures) {
        const char *name = architecture->name;
        if (architecture->machine_code)
            add(command, pool_printf("-gencode=arch=compute_%s,code=sm_%s", name, name));
        if (architecture->ptx)
            add(command, pool_printf("-gencode=arch=compute_%s,code=compute_%s", name, name));
    }
    if (settings->emit == EMIT_LIBRARY && !ON_WINDOWS)
        add(command, "-Xcompiler=-fPIC");
    return command;
}

/* nvcc's -O is for host code alone, and ptxas refuses a level beside -G. */
static void add_optimization(GPtrArray *command, const Settings *settings) {
    int level = settings->opt_level >= 0 ? settings->opt_level : settings->debug ? 0 : 3;
    if (!g_regex_match_simple("(^| )(-O ?[0-9]|--optimize)", array_join(settings->passed_on, " "),
                              G_REGEX_RAW, 0))
        add(command, pool_printf("-O%d", level));
    if (settings->debug) {
        add(command, "-g");
        add(command, "-G");
        if (level > 0)
            add(command, "-dopt=on");
        return;
    }
    if (level < 3)
        add(command, pool_printf("-Xptxas=-O%d", level));
    if (settings->lineinfo)
        add(command, "-lineinfo");
}

/* The names of a file's private things hold a hash of its absolute path, and sometimes a random
 * number. Objects keep both, which keep them apart from those of other libraries. Sources that are
 * linked into one module need only differ from each other. */
static void add_reproducibility(GPtrArray *command, const Nvcc *nvcc, const Settings *settings,
                                const KernelSource *source) {
    enum { FIRST_WITH_SEED = 12090 };
    const char *own = settings->relocatable ? digest_of_text(source->stem) : "kernels";
    if (!settings->debug && !settings->lineinfo)
        add(command, pool_printf("-Xcicc=--orig_src_path_name=%s.cu", own));
    if (nvcc->version >= FIRST_WITH_SEED &&
        !strstr(array_join(settings->passed_on, " "), "random-seed"))
        add(command, pool_printf("-frandom-seed=seed-%s", own));
}

GPtrArray *nvcc_compile_command(const Nvcc *nvcc, const Settings *settings,
                                const KernelSource *source, GPtrArray *architectures) {
    static const char *const modes[] = {[EMIT_C] = "-fatbin",
                                        [EMIT_PTX] = "-ptx",
                                        [EMIT_CUBIN] = "-cubin",
                                        [EMIT_FATBIN] = "-fatbin",
                                        [EMIT_LIBRARY] = "-c"};
    nvcc_require_plain_path(source->path, "Rename it.");
    nvcc_require_plain_path(source->real_path, "Rename it.");
    nvcc_require_no_comma(base_name(source->path), "Rename it.");
    GPtrArray *command = begin_command(nvcc, modes[settings->emit], settings, architectures);
    add_optimization(command, settings);
    if (settings->emit != EMIT_LIBRARY)
        add_reproducibility(command, nvcc, settings, source);
    if (!nvcc_response_file(settings))
        g_ptr_array_extend(command, preprocessor_options(settings), NULL, NULL);
    g_ptr_array_extend(command, settings->passed_on, NULL, NULL);
    add(command, source->path);
    return command;
}

GPtrArray *nvcc_device_link_command(const Nvcc *nvcc, const Settings *settings,
                                    GPtrArray *architectures) {
    GPtrArray *command = begin_command(nvcc, "-dlink", settings, architectures);
    if (settings->emit == EMIT_C)
        add(command, "-fatbin");
    if (settings->debug)
        add(command, "-G");
    g_ptr_array_extend(command, settings->passed_on, NULL, NULL);
    return command;
}

/* It asks the host compiler about itself even for this, so it needs the user's -ccbin. */
GPtrArray *nvcc_archive_command(const Nvcc *nvcc, const Settings *settings) {
    GPtrArray *command = array_of((char *[]){(char *)nvcc->path, "-lib", NULL});
    g_ptr_array_extend(command, settings->passed_on, NULL, NULL);
    return command;
}

static const char *library_folder(const Nvcc *nvcc, const char *library) {
    static const char *const folders[] = {"lib64", "lib/*", "lib", "targets/*/lib"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        GPtrArray *found = glob_under(nvcc->root, pool_printf("%s/*%s.*", folders[i], library));
        if (found->len > 0)
            return folder_of(found->pdata[0]);
    }
    return NULL;
}

const char *nvcc_link_flags(const Nvcc *nvcc, const Settings *settings) {
    bool msvc = ON_WINDOWS;
    const char *cudart = settings->shared_runtime ? "cudart" : "cudart_static";
    const char *runtime = library_folder(nvcc, cudart);
    GPtrArray *flags = pool_array(), *libraries = pool_array();
    add(flags, pool_printf("%s%s", msvc ? "/LIBPATH:" : "-L", settings->folder));
    if (runtime)
        add(flags, pool_printf("%s%s", msvc ? "/LIBPATH:" : "-L", runtime));
    add(libraries, settings->name);
    if (settings->relocatable)
        add(libraries, "cudadevrt");
    add(libraries, cudart);
    if (!msvc)
        g_ptr_array_extend(libraries,
                           array_of((char *[]){"stdc++", "m", "dl", "rt", "pthread", NULL}), NULL,
                           NULL);
    EACH(const char, library, libraries)
        add(flags, pool_printf(msvc ? "%s.lib" : "-l%s", library));
    if (runtime && settings->shared_runtime && !msvc)
        add(flags, pool_printf("-Wl,-rpath,%s", runtime));
    return shell_line(flags);
}
