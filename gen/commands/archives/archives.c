/* cuda-dyn archives: compiles the loader into a static library under each library's link name.
 *
 * This file decides whether there is work to do, and which files to write. build.c makes what goes
 * into them. */
#include <stdio.h>

#include "base/jobs.h"
#include "base/output.h"
#include "base/record.h"
#include "base/template.h"
#include "commands/archives/build.h"
#include "commands/commands.h"
#include "commands/generation.h"
#include "resolve/link_names.h"

static void add_file(const Options *options, GPtrArray *outputs, const char *name,
                     const char *bytes, size_t size) {
    output_add(outputs, join_path(options->folder, name), bytes, size, NULL);
}

/* An archive cannot say what it depends on. Where the C library keeps dlopen apart, a linker script
 * says it, under the name that a linker tries first. */
static void add_archive(const Options *options, GPtrArray *outputs, const Build *build,
                        const Library *library, bool needs_libdl) {
    GPtrArray *members = build_members(build, library);
    bool for_msvc = add_msvc_aliases(members);
    GString *bytes = archive_of(members);
    GPtrArray *names = link_names(library->about, build_target(build));
    EACH(const char, name, names) {
        add_file(options, outputs, pool_printf(for_msvc ? "%s.lib" : "lib%s.a", name), bytes->str,
                 bytes->len);
        if (!needs_libdl)
            continue;
        const char *script = template_fill("templates/link_script.in", "name", name, NULL);
        add_file(options, outputs, pool_printf("lib%s.so", name), script, strlen(script));
    }
}

/* An archive of an earlier run would hold another loader than the new ones. */
static int finish(const Options *options, GPtrArray *outputs, GPtrArray *inputs) {
    GPtrArray *leftovers = output_leftovers(outputs, options->folder, "lib*.a");
    g_ptr_array_extend(leftovers, output_leftovers(outputs, options->folder, "lib*.so"), NULL,
                       NULL);
    g_ptr_array_extend(leftovers, output_leftovers(outputs, options->folder, "*.lib"), NULL, NULL);
    int status = generation_finish(options, outputs, inputs);
    EACH(const char, path, leftovers) {
        notice("%s is from an earlier run, and %s removed", path,
               options->check ? "would be" : "is");
        if (options->check)
            status = 1;
        else
            output_remove(path);
    }
    return status;
}

static GPtrArray *paths_of(GPtrArray *outputs, char *depfile) {
    GPtrArray *paths = array_of((char *[]){depfile, NULL});
    EACH(Output, output, outputs)
        g_ptr_array_add(paths, (char *)output->path);
    return paths;
}

/* A line for each library that has a header here. */
static const char *installed_libraries(const LoadRequest *request, GPtrArray *include_dirs) {
    GString *lines = pool_string();
    EACH(Description, about, request->descriptions) {
        const char *path = NULL;
        EACH(const char, header, about->headers)
            path = path ? path : find_header(include_dirs, header);
        if (path)
            append(lines, about->name, "\t", array_join(link_names(about, SYSTEM_WINDOWS), " "),
                   "\t", path, "\n", NULL);
    }
    return lines->str;
}

/* Everything but the files' contents that decides the outcome. A header may be installed later. */
static const char *recipe_of(char **arguments, const Toolchain *tools, const LoadRequest *request,
                             GPtrArray *include_dirs) {
    GString *recipe = g_string_append(pool_string(), CUDA_DYN_VERSION);
    GPtrArray *words = array_of(arguments);
    guint check = 0;
    if (g_ptr_array_find_with_equal_func(words, "--check", g_str_equal, &check))
        g_ptr_array_remove_index(words, check);
    append(recipe, decimal(change_time(own_program())), shell_line(words), absolute_path("."),
           toolchain_identity(tools), shell_line(include_dirs), NULL);
    g_string_append(recipe, installed_libraries(request, include_dirs));
    return recipe->str;
}

static int write_archives(char **arguments, const Options *options, const LoadRequest *request,
                          Toolkit *toolkit) {
    gint64 started = g_get_real_time();
    Toolchain tools =
        toolchain_find(options->prefix, options->other_toolkits != NULL, options->verbose);
    const char *record = generation_record(options),
               *recipe = recipe_of(arguments, &tools, request, load_include_dirs(request, toolkit));
    if (record_is_current(record, recipe))
        return 0;

    Build *build = build_start(&tools);
    Generation made = generation_run(options, request, toolkit);
    build_add_libraries(build, made.emission.model);
    GPtrArray *outputs = pool_array();
    generation_add_file(outputs, options, 'h', emit_header(&made.emission));
    toolchain_finish(&tools);
    EACH(Library, library, made.emission.model->libraries)
        if (library->chosen)
            add_archive(options, outputs, build, library, tools.needs_libdl);
    int status = finish(options, outputs, made.inputs);
    if (!options->check)
        record_write(record, recipe, made.inputs, paths_of(outputs, options->depfile), started);
    return status;
}

/* For a build system, which has the header from `generate`, and knows when to run this again. */
static int write_one_archive(const char *path, const Options *options) {
    LoadRequest request = options_request(options);
    Toolkit *toolkit = load_toolkit(&request, options->toolkit);
    Toolchain tools =
        toolchain_find(options->prefix, options->other_toolkits != NULL, options->verbose);
    Build *build = build_start(&tools);
    Generation made = generation_run(options, &request, toolkit);
    build_add_libraries(build, made.emission.model);
    toolchain_finish(&tools);
    GPtrArray *members = pool_array(), *outputs = pool_array();
    GHashTable *taken = pool_pointers();
    EACH(Library, library, made.emission.model->libraries) {
        GPtrArray *its_members = library->chosen ? build_members(build, library) : pool_array();
        EACH(Object, member, its_members)
            if (g_hash_table_add(taken, member))
                g_ptr_array_add(members, member);
    }
    add_msvc_aliases(members);
    GString *bytes = archive_of(members);
    output_add(outputs, path, bytes->str, bytes->len, NULL);
    return generation_finish(options, outputs, made.inputs);
}

static int run(char **arguments) {
    Options options = {0};
    char *file = NULL;
    gboolean list = false;
    const GOptionEntry own[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.folder, "Write to DIR", "DIR"},
        {"file", 0, 0, G_OPTION_ARG_FILENAME, &file,
         "Write one archive of the libraries that generate would bind", "FILE"},
        {"list", 0, 0, G_OPTION_ARG_NONE, &list,
         "Print each installed library, its link names and its header", NULL},
        {0}};
    options_parse(&options, &archives_command, arguments, own);
    if (file && (options.folder || list || !*file))
        fail("--file takes the name of one archive, and goes with neither -o nor --list.");
    if (file)
        return write_one_archive(file, &options);
    if (!options.folder && !list)
        fail("archives needs -o DIR, the folder that you will give to the linker with -L.");
    if (!list)
        generation_require_no_pair(&options);
    LoadRequest request = options_request(&options);
    /* A library without an archive would be linked directly, and in silence. */
    if (!options.header && !options.libs && !options.descriptions) {
        request.libs = "all";
        request.lenient = true;
    }
    Toolkit *toolkit = load_toolkit(&request, options.toolkit);
    if (!list)
        return write_archives(arguments, &options, &request, toolkit);
    fputs(installed_libraries(&request, load_include_dirs(&request, toolkit)), stdout);
    return 0;
}

const Command archives_command = {"archives", "[HEADER] -o DIR",
                                  "Compile the loader into libcudart.a, libcublas.a and so on",
                                  "cuda-dyn archives -o lazy && make CC=\"gcc -L$PWD/lazy\"", run};
