/* cuda-dyn archives: compiles the loader into a static library under each library's link name.
 *
 * Every archive holds its own library's stubs, and the same copy of the loader and of all states. A
 * linker takes each shared member from the first archive that needs it, so any order and repetition
 * of -l flags gives one loader. */
#include <stdio.h>

#include "base/jobs.h"
#include "base/output.h"
#include "base/record.h"
#include "base/template.h"
#include "commands/archives/prebuilt.h"
#include "commands/commands.h"
#include "commands/generation.h"
#include "emit/pattern.h"
#include "resolve/entry_points.h"
#include "resolve/link_names.h"

typedef struct {
    const Library *library;
    GPtrArray *copied; /* the functions whose stubs are copies of the pattern */
    Object *compiled;  /* the others */
} Archive;

typedef struct {
    const Options *options;
    Toolchain tools;
    Object *pattern, *table;
    Object *registration; /* what nvcc's objects call, which only the runtime's archive has */
    GPtrArray *shared;    /* the objects that go into every archive */
    GPtrArray *archives;
} Build;

static void start_loader(Build *self) {
    toolchain_open(&self->tools);
    self->pattern = toolchain_start(&self->tools, emit_pattern());
    GPtrArray *prebuilt = prebuilt_loader(&self->tools);
    if (prebuilt) {
        EACH(Object, object, prebuilt)
            if (same(object->name, "cuda_dyn_entry_points.o"))
                self->registration = object;
            else if (object->symbols->len > 0)
                g_ptr_array_add(self->shared, object);
        return;
    }
    GPtrArray *members = emit_loader_members(self->options->other_toolkits != NULL);
    EACH(Source, member, members)
        g_ptr_array_add(self->shared, toolchain_start(&self->tools, *member));
}

static void queue_stubs(Build *self, const Model *model, Library *library) {
    Archive *archive = POOL_NEW(Archive);
    *archive = (Archive){.library = library, .copied = pool_array()};
    bool copying = pattern_is_usable(self->pattern);
    GPtrArray *others = pool_array();
    GHashTable *seen = pool_names();
    EACH(Decl, decl, model->decls) {
        if (library_of(decl) != library)
            continue;
        if (!copying || !decl->chosen || !decl->symbol || !pattern_fits(decl))
            g_ptr_array_add(others, decl);
        else if (g_hash_table_add(seen, (char *)decl->symbol))
            g_ptr_array_add(archive->copied, decl);
    }
    archive->compiled = toolchain_queue(&self->tools, emit_stubs_member(model, library, others));
    g_ptr_array_add(self->archives, archive);
}

static void compile_libraries(Build *self, const Model *model) {
    if (!has_entry_points(model))
        self->registration = NULL;
    else if (!self->registration)
        self->registration = toolchain_queue(&self->tools, emit_registration_member());
    toolchain_wait(&self->tools, self->pattern);
    EACH(Library, library, model->libraries)
        if (library->chosen)
            queue_stubs(self, model, library);
    EACH(Library, library, model->libraries)
        if (*library->info)
            g_ptr_array_add(self->shared,
                            toolchain_queue(&self->tools, emit_state_member(library)));
    self->table = toolchain_queue(&self->tools, emit_table_member(model));
    g_ptr_array_add(self->shared, self->table);
    toolchain_finish(&self->tools);
}

static void add_file(const Build *self, GPtrArray *outputs, const char *name, const char *bytes,
                     size_t size) {
    output_add(outputs, pool_take(g_build_filename(self->options->folder, name, NULL)), bytes, size,
               NULL);
}

/* An archive cannot say what it depends on. Where the C library keeps dlopen apart, a linker script
 * says it, under the name that a linker tries first. */
static void add_script(const Build *self, GPtrArray *outputs, const char *link_name) {
    if (!array_has(self->table->symbols,
                   template_rename("cuda_dyn_needs_libdl", self->options->prefix)))
        return;
    const char *script = template_fill("templates/link_script.in", "name", link_name, NULL);
    add_file(self, outputs, pool_printf("lib%s.so", link_name), script, strlen(script));
}

static void add_archive(const Build *self, GPtrArray *outputs, const Archive *archive) {
    GPtrArray *objects = pattern_copies(self->pattern, archive->copied);
    g_ptr_array_add(objects, archive->compiled);
    if (self->registration && same(archive->library->about->name, "cudart"))
        g_ptr_array_add(objects, self->registration);
    g_ptr_array_extend(objects, self->shared, NULL, NULL);
    GString *bytes = archive_of(objects);
    bool is_elf = g_str_has_prefix(self->table->bytes, "\177ELF");
    GPtrArray *names = link_names(archive->library->about, is_elf ? SYSTEM_LINUX : SYSTEM_WINDOWS);
    EACH(const char, name, names) {
        add_file(self, outputs, pool_printf("lib%s.a", name), bytes->str, bytes->len);
        add_script(self, outputs, name);
    }
}

/* An archive of an earlier run would hold another loader than the new ones. */
static int finish(const Options *options, GPtrArray *outputs, GPtrArray *inputs) {
    GPtrArray *leftovers = output_leftovers(outputs, options->folder, "lib*.a");
    g_ptr_array_extend(leftovers, output_leftovers(outputs, options->folder, "lib*.so"), NULL,
                       NULL);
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
static const char *installed_libraries(GPtrArray *descriptions, GPtrArray *include_dirs) {
    GString *lines = pool_string();
    EACH(Description, about, descriptions) {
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
static const char *recipe_of(char **arguments, const Toolchain *tools, const char *installed,
                             GPtrArray *include_dirs) {
    GString *recipe = g_string_append(pool_string(), CUDA_DYN_VERSION);
    GPtrArray *words = array_of(arguments);
    guint check = 0;
    if (g_ptr_array_find_with_equal_func(words, "--check", g_str_equal, &check))
        g_ptr_array_remove_index(words, check);
    append(recipe, decimal(change_time("/proc/self/exe")), shell_line(words), absolute_path("."),
           toolchain_identity(tools), shell_line(include_dirs), NULL);
    g_string_append(recipe, installed);
    return recipe->str;
}

static int run(char **arguments) {
    gint64 started = g_get_real_time();
    Options options = {0};
    gboolean list = false;
    const GOptionEntry own[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.folder, "Write to DIR", "DIR"},
        {"list", 0, 0, G_OPTION_ARG_NONE, &list,
         "Print each installed library, its link names and its header", NULL},
        {0}};
    options_parse(&options, &archives_command, arguments, own);
    if (!options.folder && !list)
        fail("archives needs -o DIR, the folder that you will give to the linker with -L.");
    LoadRequest request = options_request(&options);
    /* A library without an archive would be linked directly, and in silence. */
    if (!options.header && !options.libs && !options.descriptions) {
        request.libs = "all";
        request.lenient = true;
    }
    Toolkit *toolkit = load_toolkit(&request, options.toolkit);
    GPtrArray *include_dirs = load_include_dirs(&request, toolkit);
    const char *installed = installed_libraries(request.descriptions, include_dirs);
    if (list)
        return fputs(installed, stdout) < 0;

    Build build = {
        .options = &options,
        .tools = toolchain_find(options.prefix, options.other_toolkits ? 2 : 1, options.verbose),
        .shared = pool_array(),
        .archives = pool_array()};
    const char *record = pool_printf("%s/.cuda-dyn/archives", options.folder),
               *recipe = recipe_of(arguments, &build.tools, installed, include_dirs);
    if (record_is_current(record, recipe))
        return 0;

    start_loader(&build);
    Generation made = generation_run(&options, &request, toolkit);
    compile_libraries(&build, made.emission.model);
    GPtrArray *outputs = pool_array();
    generation_add_file(outputs, &options, 'h', emit_header(&made.emission));
    EACH(Archive, archive, build.archives)
        add_archive(&build, outputs, archive);
    int status = finish(&options, outputs, made.inputs);
    if (!options.check)
        record_write(record, recipe, made.inputs, paths_of(outputs, options.depfile), started);
    return status;
}

const Command archives_command = {"archives", "[HEADER] -o DIR",
                                  "Compile the loader into libcudart.a, libcublas.a and so on",
                                  "cuda-dyn archives -o lazy && make CC=\"gcc -L$PWD/lazy\"", run};
