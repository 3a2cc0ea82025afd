/* cuda-dyn doctor: the toolkit, each library and the GPUs of this machine. */
#include "commands/commands.h"
#include "resolve/gpus.h"
#include "resolve/library.h"
#include "resolve/load.h"
#include "resolve/probe.h"

enum { NEWEST_MAJOR = 16, OLDEST_MAJOR = 2 };

/* Without its headers a library's version is not known, so each is tried. */
static const struct cuda_dyn_loaded *probe_any_version(const Model *model, Library *library) {
    const struct cuda_dyn_loaded *loaded = probe_library(model, library);
    if (loaded->info->file || library->major >= 0)
        return loaded;
    for (library->major = NEWEST_MAJOR; library->major >= OLDEST_MAJOR; library->major--) {
        const struct cuda_dyn_loaded *found = probe_library(model, library);
        if (found->lookup)
            return found;
    }
    library->major = -1;
    return NULL;
}

static int run(char **arguments) {
    char *chosen = NULL;
    const GOptionEntry options[] = {{"toolkit", 0, 0, G_OPTION_ARG_FILENAME, &chosen,
                                     "Look for the library versions of this toolkit", "DIR"},
                                    {0}};
    if (command_parse(&doctor_command, arguments, options, NULL)->len > 0)
        fail("doctor takes no operand. See 'cuda-dyn doctor --help'.");
    Toolkit *toolkit = toolkit_find(chosen);
    if (toolkit->root)
        printf("toolkit: CUDA %s, %s (from %s)\n", toolkit_version(toolkit), toolkit->root,
               toolkit->origin);
    else
        printf("toolkit: none; looked for cuda.h under:%s\n", toolkit->looked->str);

    LoadRequest request = {.descriptions = descriptions_load(pool_array()),
                           .include_dirs = pool_array()};
    Model *model = model_new(request.descriptions);
    model->include_dirs = load_include_dirs(&request, toolkit);
    EACH(Library, library, model->libraries) {
        const struct cuda_dyn_loaded *loaded = probe_any_version(model, library);
        if (loaded)
            cuda_dyn_describe(stdout, loaded);
        else
            printf("%s: not found in any version. %s\n", library->about->name,
                   library->about->install);
    }

    const char *problem = NULL;
    GPtrArray *gpus = gpus_present(&problem);
    EACH(Gpu, gpu, gpus)
        printf("GPU %u: %s, compute capability %d.%d, %u MiB\n", gpu_index, gpu->name, gpu->major,
               gpu->minor, (unsigned)(gpu->memory >> 20));
    printf(problem ? "CUDA is not usable: %s.\n" : "CUDA is usable.\n", problem);
    return problem ? 1 : 0;
}

const Command doctor_command = {
    "doctor", "", "Show this machine's toolkit, libraries and GPUs; exit with 0 if CUDA is usable",
    "cuda-dyn doctor", run};
