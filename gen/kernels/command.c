/* Reads the options and the environment into Settings, and runs the stages that kernels.h lists. */
#include <stdio.h>

#include "base/output.h"
#include "base/tokens.h"
#include "kernels/kernel_set.h"

typedef struct {
    char *folder, *name, *prefix, *loader, *cache, *emit, *runtime, *toolkit, *depfile;
    char *opt_level, *threads, *jobs;
    char **architectures, **include_dirs, **defines;
    gboolean debug, lineinfo, verbose, dry_run; /* the first two are -1 unless given */
} KernelOptions;

static GPtrArray *parse(KernelOptions *o, char **arguments, GPtrArray *passed_on) {
    const GOptionArg text = G_OPTION_ARG_FILENAME, list = G_OPTION_ARG_FILENAME_ARRAY,
                     flag = G_OPTION_ARG_NONE;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, text, &o->folder, "Write into DIR (default: .)", "DIR"},
        {"name", 0, 0, text, &o->name, "Write NAME.h and NAME.c (default: kernels)", "NAME"},
        {"emit", 0, 0, text, &o->emit, "c (default), ptx, cubin, fatbin or lib", "KIND"},
        {"arch", 0, 0, list, &o->architectures,
         "Such as 75,90a or 8.6+PTX (default: CUDA_ARCH, the GPUs present, or all-major)", "LIST"},
        {"include", 'I', 0, list, &o->include_dirs, "Look for headers in DIR", "DIR"},
        {"define", 'D', 0, list, &o->defines, "Define a macro", "NAME[=VALUE]"},
        {"opt-level", 'O', 0, text, &o->opt_level, "0 to 3 (default: CUDA_OPT_LEVEL, or 3)", "N"},
        {"debug", 0, 0, flag, &o->debug, "Debug information (default: CUDA_DEBUG)", NULL},
        {"no-debug", 0, G_OPTION_FLAG_REVERSE, flag, &o->debug, "Overrule CUDA_DEBUG", NULL},
        {"lineinfo", 0, 0, flag, &o->lineinfo, "Line numbers (default: CUDA_LINEINFO)", NULL},
        {"no-lineinfo", 0, G_OPTION_FLAG_REVERSE, flag, &o->lineinfo, "Overrule CUDA_LINEINFO",
         NULL},
        {"threads", 0, 0, text, &o->threads, "Threads of each nvcc (default: NVCC_THREADS)", "N"},
        {"jobs", 'j', 0, text, &o->jobs, "Files at a time (default: the processors)", "N"},
        {"cudart", 0, 0, text, &o->runtime, "For lib's link flags: static (default) or shared",
         "KIND"},
        {"name-prefix", 0, 0, text, &o->prefix, "Begin the names of launchers and types with TEXT",
         "TEXT"},
        {"prefix", 0, 0, text, &o->loader, "Use the loader NAME_dyn (default: cuda)", "NAME"},
        {"toolkit", 0, 0, text, &o->toolkit, "Use the nvcc of this toolkit", "DIR"},
        {"cache", 0, 0, text, &o->cache, "Keep compiled files under DIR (default: -o's)", "DIR"},
        {"depfile", 0, 0, text, &o->depfile, "List what was read, for make or ninja", "FILE"},
        {"verbose", 'v', 0, flag, &o->verbose, "Print each nvcc command as it starts", NULL},
        {"dry-run", 'n', 0, flag, &o->dry_run, "Print the nvcc commands and run none", NULL},
        {NULL, 0, 0, 0, NULL, NULL, NULL}};
    return command_parse(&kernels_command, arguments, entries, passed_on);
}

/* An empty variable counts as unset. */
static const char *environment(const char *variable) {
    const char *value = variable ? g_getenv(variable) : NULL;
    char *trimmed = value ? g_strstrip(pool_printf("%s", value)) : "";
    return *trimmed ? trimmed : NULL;
}

/* -1 if neither the option nor the variable is given. */
static int number(const char *given, const char *option, const char *variable, int least,
                  int most) {
    const char *text = given ? given : environment(variable);
    gint64 value = -1;
    if (text && !g_ascii_string_to_signed(text, 10, least, most, &value, NULL))
        fail("%s is '%s'. Give a number from %d to %d.", given ? option : variable, text, least,
             most);
    return (int)value;
}

static bool truth(gboolean given, const char *variable) {
    const char *text = environment(variable);
    if (given >= 0 || !text)
        return given > 0;
    const char *word = pool_take(g_ascii_strdown(text, -1));
    if (!is_one_of(word, "1 true yes on 0 false no off"))
        fail("%s is '%s'. Set it to 1 or 0.", variable, text);
    return is_one_of(word, "1 true yes on");
}

/* The position of `given` among the space-separated `words`, of which the first is the default. */
static unsigned choice(const char *given, const char *option, const char *words) {
    GPtrArray *choices = array_split(words, " ");
    guint index = 0;
    if (given && !g_ptr_array_find_with_equal_func(choices, given, g_str_equal, &index))
        fail("%s cannot be '%s'. Choose among %s.", option, given, array_join(choices, ", "));
    return index;
}

static const char *identifier(const char *given, const char *option, const char *otherwise) {
    if (given && !g_regex_match_simple("^[A-Za-z_][A-Za-z0-9_]*\\z", given, G_REGEX_RAW, 0))
        fail("%s '%s' becomes part of names in C. Use letters, digits and underscores, and begin "
             "with a letter.",
             option, given);
    return given ? given : otherwise;
}

static Settings settle(const KernelOptions *o, GPtrArray *passed_on) {
    enum { MOST_THREADS = 1024 };
    int jobs = number(o->jobs, "--jobs", NULL, 1, MOST_THREADS);
    Settings settings = {.folder = o->folder ? o->folder : ".",
                         .name = identifier(o->name, "--name", "kernels"),
                         .prefix = identifier(o->prefix, "--name-prefix", ""),
                         .loader = loader_prefix(o->loader),
                         .emit = choice(o->emit, "--emit", "c ptx cubin fatbin lib"),
                         .include_dirs = array_of(o->include_dirs),
                         .defines = array_of(o->defines),
                         .passed_on = passed_on,
                         .opt_level = number(o->opt_level, "--opt-level", "CUDA_OPT_LEVEL", 0, 3),
                         .threads =
                             number(o->threads, "--threads", "NVCC_THREADS", 0, MOST_THREADS),
                         .jobs = jobs > 0 ? jobs : (int)g_get_num_processors(),
                         .debug = truth(o->debug, "CUDA_DEBUG"),
                         .lineinfo = truth(o->lineinfo, "CUDA_LINEINFO"),
                         .shared_runtime = choice(o->runtime, "--cudart", "static shared") == 1,
                         .verbose = o->verbose,
                         .dry_run = o->dry_run};
    settings.cache = pool_printf("%s/.%s.cache/%s", o->cache ? o->cache : settings.folder,
                                 settings.name, o->emit ? o->emit : "c");
    if (!*settings.folder || same(o->cache, "") || same(o->depfile, "") ||
        array_has(settings.include_dirs, "") || array_has(settings.defines, ""))
        fail("-o, -I, -D, --cache or --depfile is empty. Give it a value.");
    if (g_ascii_strcasecmp(settings.name, pool_printf("%s_dyn", settings.loader)) == 0)
        fail("%s is the loader's name. Choose another --name.", settings.name);
    passed_on_read(&settings);
    return settings;
}

static GPtrArray *architectures_for(const Nvcc *nvcc, const KernelOptions *options,
                                    const Settings *settings) {
    bool linked = settings->emit == EMIT_C && settings->relocatable;
    if (options->architectures)
        return architectures_choose(nvcc, array_join(array_of(options->architectures), ","),
                                    "--arch", linked);
    return architectures_choose(nvcc, environment("CUDA_ARCH"), "CUDA_ARCH", linked);
}

static int run(char **arguments) {
    KernelOptions options = {.debug = -1, .lineinfo = -1};
    GPtrArray *passed_on = pool_array(), *operands = parse(&options, arguments, passed_on);
    if (operands->len == 0)
        fail("name at least one .cu file, folder or glob. See 'cuda-dyn kernels --help'.");
    Settings settings = settle(&options, passed_on);
    GPtrArray *inputs = pool_array(), *sources = sources_find(operands, inputs);
    if (settings.emit == EMIT_C)
        launchers_check_place(&settings);
    const Nvcc *nvcc = nvcc_find(options.toolkit);
    GPtrArray *architectures = architectures_for(nvcc, &options, &settings);
    GPtrArray *products = artifacts_build(nvcc, &settings, sources, architectures, inputs);
    if (settings.dry_run)
        return 0;

    GPtrArray *outputs = pool_array();
    if (settings.emit == EMIT_C)
        launchers_add(outputs, &settings, names_settle(products, nvcc, architectures, &settings));
    else
        EACH(Artifact, product, products)
            output_add(outputs, join_path(settings.folder, product->file), product->bytes,
                       product->size, NULL);
    g_ptr_array_add(inputs, (char *)nvcc->path);
    output_write(outputs, inputs, options.depfile);
    if (settings.emit == EMIT_LIBRARY)
        puts(nvcc_link_flags(nvcc, &settings));
    return 0;
}

const Command kernels_command = {
    "kernels", "INPUT... [-- NVCC_OPTION...]", "Compile .cu files into typed launchers for C",
    "cuda-dyn kernels src/*.cu -o build --name kernels --arch 75,90", run};
