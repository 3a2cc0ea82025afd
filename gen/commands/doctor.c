/* cuda-dyn doctor: the toolkit, each library and the GPUs of this machine. */
#include "commands/commands.h"
#include "resolve/library.h"
#include "resolve/library_info.h"
#include "resolve/load.h"
#include "resolve/probe.h"

enum { NEWEST_MAJOR = 16, OLDEST_MAJOR = 2 };

static const struct cuda_dyn_loaded *probe_major(const Model *model, Library *library, int major) {
    library->major = major;
    const struct cuda_dyn_loaded *loaded = probe_library(model, library);
    library->major = loaded->lookup ? major : -1;
    return loaded->lookup ? loaded : NULL;
}

/* Without its headers a library's version is not known, so each is tried, CUDA's own first. A build
 * for another CUDA is never shown in place of a missing one. */
static const struct cuda_dyn_loaded *probe_any_version(const Model *model, Library *library) {
    library->per_toolkit = array_has(library->about->neighbours, "cudart");
    const struct cuda_dyn_loaded *loaded = probe_library(model, library);
    if (loaded->info->file || library->major >= 0)
        return loaded;
    Library *cuda = model_library(model, "cuda");
    library->per_toolkit = true;
    loaded = cuda->major > 0 ? probe_major(model, library, cuda->major) : NULL;
    for (int major = NEWEST_MAJOR; !loaded && major >= OLDEST_MAJOR; major--)
        loaded = probe_major(model, library, major);
    if (cuda->major < 0 && same(library->about->name, "cudart"))
        cuda->major = library->major;
    return loaded;
}

static void print_toolkit(const Toolkit *toolkit, bool verbose) {
    if (toolkit->root)
        printf("toolkit: CUDA %s, %s (from %s)\n", toolkit_version(toolkit), toolkit->root,
               toolkit->origin);
    else
        printf("toolkit: none%s%s\n", verbose ? "; looked for cuda.h under:" : "",
               verbose ? toolkit->looked->str : "");
}

static void print_library(const Model *model, const Library *library,
                          const struct cuda_dyn_loaded *loaded, bool verbose) {
    const Description *about = library->about;
    int major = model_library(model, "cuda")->major;
    if (!loaded)
        printf("%s: not found %s. %s\n", about->name,
               major > 0 ? pool_printf("for CUDA %d", major) : "in any version",
               library_remedy(model, library));
    else if (loaded->lookup || verbose)
        cuda_dyn_describe(stdout, loaded);
    else
        printf("%s: %s\n", about->name, loaded->summary);
}

/* A driver runs the libraries of its own major version and of all earlier ones. */
static const char *objection_to_driver(const struct cuda_dyn_loaded *driver,
                                       const Toolkit *toolkit) {
    struct cuda_dyn_version has;
    int wanted = toolkit->version / 1000;
    if (!cuda_dyn_tells_version(driver, &has) || has.major >= wanted)
        return NULL;
    return pool_printf("the driver is too old for the toolkit. It runs CUDA up to %d.%d, and the "
                       "toolkit is %s. Update the driver, or use CUDA %d",
                       has.major, has.minor, toolkit_version(toolkit), has.major);
}

/* Returns the objection if the toolkit runs on none of them. */
static const char *print_gpus(GPtrArray *gpus, const Toolkit *toolkit) {
    int major = toolkit->version / 1000, oldest = toolkit->root ? cuda_dyn_oldest_gpu_of(major) : 0;
    bool any_runs = false;
    EACH(Gpu, gpu, gpus) {
        bool runs = gpu->major * 10 + gpu->minor >= oldest;
        printf("GPU %u: %s, compute capability %d.%d, %u MiB%s\n", gpu_index, gpu->name, gpu->major,
               gpu->minor, (unsigned)(gpu->memory >> 20), runs ? "" : ", too old for the toolkit");
        any_runs |= runs;
    }
    return any_runs || gpus->len == 0
               ? NULL
               : pool_printf("CUDA %d needs compute capability %d.%d or later. Use an earlier CUDA",
                             major, oldest / 10, oldest % 10);
}

static int run(char **arguments) {
    char *chosen = NULL;
    gboolean verbose = FALSE;
    const GOptionEntry options[] = {
        {"toolkit", 0, 0, G_OPTION_ARG_FILENAME, &chosen,
         "Look for the library versions of this toolkit", "DIR"},
        {"verbose", 0, 0, G_OPTION_ARG_NONE, &verbose, "List the places that were tried", NULL},
        {0}};
    if (command_parse(&doctor_command, arguments, options, NULL)->len > 0)
        fail("doctor takes no operand. See 'cuda-dyn doctor --help'.");
    Toolkit *toolkit = toolkit_find(chosen);
    print_toolkit(toolkit, verbose);

    LoadRequest request = {.descriptions = descriptions_load(pool_array()),
                           .include_dirs = pool_array()};
    Model *model = model_new(request.descriptions);
    model->include_dirs = load_include_dirs(&request, toolkit);
    const char *old_driver = NULL, *problem = NULL;
    EACH(Library, library, model->libraries) {
        const struct cuda_dyn_loaded *loaded = probe_any_version(model, library);
        print_library(model, library, loaded, verbose);
        if (same(library->about->name, "cuda"))
            old_driver = objection_to_driver(loaded, toolkit);
    }
    const char *old_gpus = print_gpus(gpus_present(&problem), toolkit);
    problem = old_driver ? old_driver : old_gpus ? old_gpus : problem;
    printf(problem ? "CUDA is not usable: %s.\n" : "CUDA is usable.\n", problem);
    return problem ? 1 : 0;
}

const Command doctor_command = {
    "doctor", "", "Show this machine's toolkit, libraries and GPUs; exit with 0 if CUDA is usable",
    "cuda-dyn doctor", run};
