/* cuda-dyn generate: writes the loader as a pair of source files. */
#include "commands/commands.h"
#include "commands/generation.h"

static int run_for_majors(const Options *options, const LoadRequest *request) {
    GPtrArray *inputs = NULL, *emissions = generation_run_majors(options, request, &inputs);
    GPtrArray *outputs = pool_array();
    generation_add_file(outputs, options, 'h', emit_header_for_majors(emissions));
    generation_add_file(outputs, options, 'c', emit_source_for_majors(emissions));
    return generation_finish(options, outputs, inputs);
}

static int run(char **arguments) {
    Options options = {0};
    const GOptionEntry own[] = {{"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.folder,
                                 "Write to DIR (default: the working folder)", "DIR"},
                                {0}};
    options_parse(&options, &generate_command, arguments, own);
    generation_require_no_archives(&options);
    LoadRequest request = options_request(&options);
    if (options.many_toolkits)
        return run_for_majors(&options, &request);
    Generation made = generation_run(&options, &request, load_toolkit(&request, options.toolkit));
    GPtrArray *outputs = pool_array();
    generation_add_file(outputs, &options, 'h', emit_header(&made.emission));
    generation_add_file(outputs, &options, 'c', emit_source(&made.emission));
    return generation_finish(&options, outputs, made.inputs);
}

const Command generate_command = {
    "generate", "[HEADER]", "Write cuda_dyn.h and cuda_dyn.c, which load the libraries at run time",
    "cuda-dyn generate --libs cuda,cublas -o gen", run};
