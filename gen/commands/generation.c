#include "commands/generation.h"

#include <stdio.h>

#include "base/output.h"
#include "base/template.h"
#include "commands/banner.h"
#include "emit/merge.h"
#include "resolve/library_info.h"
#include "resolve/majors.h"
#include "resolve/other_toolkit.h"
#include "resolve/select.h"
#include "resolve/unbound.h"

void options_parse(Options *o, const Command *command, char **arguments, const GOptionEntry *own) {
    const GOptionArg one = G_OPTION_ARG_FILENAME, many = G_OPTION_ARG_FILENAME_ARRAY,
                     flag = G_OPTION_ARG_NONE;
    const GOptionEntry shared[] = {
        {"toolkit", 0, 0, many, &o->toolkits, "Use this CUDA toolkit instead of searching", "DIR"},
        {"include", 'I', 0, many, &o->include_dirs, "Search DIR for headers", "DIR"},
        {"define", 'D', 0, many, &o->defines, "Define a macro while scanning", "NAME[=VALUE]"},
        {"libs", 0, 0, one, &o->libs, "With no HEADER, bind these libraries", "a,b|all"},
        {"only", 0, 0, many, &o->only, "Bind the functions that match", "GLOB"},
        {"exclude", 0, 0, many, &o->exclude, "Leave out the functions that match", "GLOB"},
        {"used-by", 0, 0, many, &o->used_by, "Bind what a source, object or archive calls", "FILE"},
        {"standalone", 0, 0, flag, &o->standalone, "Restate the declarations; need no CUDA header",
         NULL},
        {"ignore-macro", 0, 0, many, &o->ignored_macros,
         "With --standalone, leave these macros out", "GLOB"},
        {"describe", 0, 0, many, &o->descriptions, "Bind the library that FILE describes", "FILE"},
        {"prefix", 0, 0, one, &o->prefix, "Name the loader NAME_dyn (default: cuda)", "NAME"},
        {"also-toolkit", 0, 0, many, &o->other_toolkits,
         "Accept this toolkit's libraries where the ABI agrees", "DIR"},
        {"depfile", 0, 0, one, &o->depfile, "Write the inputs as a make rule", "FILE"},
        {"check", 0, 0, flag, &o->check, "Write nothing; exit with 1 if the output is out of date",
         NULL},
        {"verbose", 'v', 0, flag, &o->verbose,
         "List the libraries, and each macro that is left out", NULL},
        {0}};
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof *own);
    for (; own->long_name; own++)
        g_array_append_vals(entries, own, 1);
    g_array_append_vals(entries, shared, G_N_ELEMENTS(shared));
    GPtrArray *operands = command_parse(command, arguments, (void *)entries->data, NULL);
    if (operands->len > 1)
        fail("%s takes one HEADER, but got '%s' and '%s'. Include both from one header, and "
             "quote a glob.",
             command->name, (char *)operands->pdata[0], (char *)operands->pdata[1]);
    if (operands->len > 0 && o->libs)
        fail("--libs does not go with a HEADER, whose includes decide the libraries. Drop one.");
    o->toolkit = o->toolkits ? *o->toolkits : NULL;
    for (char **folder = o->toolkits; folder && *folder; folder++)
        o->many_toolkits |= !same(resolve_path(*folder), resolve_path(o->toolkit));
    if (o->other_toolkits && o->other_toolkits[1] && !o->many_toolkits)
        fail("--also-toolkit takes one toolkit. Name the oldest that you want to accept.");
    if (o->folder && !*o->folder)
        fail("-o is empty. Name a folder.");
    if (o->ignored_macros && !o->standalone)
        notice("--ignore-macro does nothing without --standalone, as no macro is restated");
    o->prefix = loader_prefix(o->prefix);
    o->header = operands->len ? operands->pdata[0] : NULL;
}

LoadRequest options_request(const Options *o) {
    return (LoadRequest){.header = o->header,
                         .libs = o->libs,
                         .descriptions = descriptions_load(array_of(o->descriptions)),
                         .include_dirs = array_of(o->include_dirs),
                         .defines = array_of(o->defines),
                         .restating = o->standalone};
}

static void add_inputs(GPtrArray *inputs, GHashTable *seen, const Model *model) {
    EACH(Header, header, model->headers)
        if (!header->is_synthetic && g_hash_table_add(seen, (char *)header->path))
            g_ptr_array_add(inputs, (char *)header->path);
    EACH(char, path, model->files_read)
        if (g_hash_table_add(seen, path))
            g_ptr_array_add(inputs, path);
}

static GPtrArray *inputs_of(const Options *options, GPtrArray *models, GPtrArray *others) {
    GPtrArray *inputs = array_of(options->descriptions);
    GHashTable *seen = pool_names();
    g_ptr_array_extend(inputs, array_of(options->used_by), NULL, NULL);
    EACH(Model, model, models)
        add_inputs(inputs, seen, model);
    EACH(Model, other, others)
        add_inputs(inputs, seen, other);
    return inputs;
}

/* Those that bear on the output, and do not only say where files are. */
static GPtrArray *options_for_banner(const Options *o) {
    GPtrArray *words = array_split(o->header ? "HEADER" : "", " ");
    char *libs[] = {o->libs, NULL}, *prefix[] = {same(o->prefix, "cuda") ? NULL : o->prefix, NULL};
    banner_add_option(words, "--libs", libs, same(o->libs, "all") ? NULL : "(as above)");
    banner_add_option(words, "--describe", o->descriptions, "FILE");
    banner_add_option(words, "-D", o->defines, NULL);
    banner_add_option(words, "--only", o->only, NULL);
    banner_add_option(words, "--used-by", o->used_by, "FILE");
    banner_add_option(words, "--exclude", o->exclude, NULL);
    banner_add_option(words, "--prefix", prefix, NULL);
    banner_add_option(words, "--also-toolkit", o->other_toolkits, "DIR");
    if (o->standalone)
        g_ptr_array_add(words, "--standalone");
    banner_add_option(words, "--ignore-macro", o->ignored_macros, NULL);
    return words;
}

static void print_summary(const Model *model, const Toolkit *toolkit) {
    if (toolkit->root)
        notice("toolkit: %s%s (from %s)",
               toolkit->version ? pool_printf("CUDA %s, ", toolkit_version(toolkit)) : "",
               toolkit->root, toolkit->origin);
    EACH(Library, library, model->libraries) {
        unsigned count = 0;
        EACH(Decl, decl, model->decls)
            count += decl->chosen && decl->symbol && library_of(decl) == library;
        if (library->chosen)
            notice("%s: %u functions", library->about->name, count);
    }
    GPtrArray *flags = pool_array();
    EACH(const char, folder, model->include_dirs)
        g_ptr_array_add(flags, pool_printf("-I%s", folder));
    notice("include folders: %s", array_join(flags, " "));
}

/* Selects and resolves. Returns the model of `other_toolkit`, if that is not NULL. */
static Model *resolve(const Options *o, const LoadRequest *request, Model *model,
                      const Toolkit *toolkit, Toolkit *other_toolkit, GPtrArray *peers) {
    Selection selection = {array_of(o->only), array_of(o->exclude), array_of(o->used_by),
                           o->prefix,         o->standalone,        peers};
    select_functions(model, &selection);
    report_unbound(model);
    if (o->verbose)
        print_summary(model, toolkit);
    Model *other =
        other_toolkit ? accept_other_toolkit(model, request, toolkit, other_toolkit) : NULL;
    resolve_library_infos(model, other, o->prefix);
    return other;
}

static Emission emission_of(const Options *o, Model *model, const char *origin) {
    Emission emission = {.model = model, .origin = origin};
    if (o->standalone) {
        emission.restatement = restatement_plan(model, array_of(o->ignored_macros), o->verbose);
        restatement_verify(emission.restatement, model, emit_header(&emission));
    }
    return emission;
}

Generation generation_run(const Options *o, const LoadRequest *request, Toolkit *toolkit) {
    if (o->many_toolkits)
        fail("this command compiles for one toolkit. Give --toolkit once.");
    Toolkit *other_toolkit = o->other_toolkits ? toolkit_find(*o->other_toolkits) : NULL;
    Model *model = load_model(request, toolkit);
    Model *other = resolve(o, request, model, toolkit, other_toolkit, pool_array());
    GPtrArray *models = array_of((char *[]){(char *)model, NULL}),
              *others = array_of((char *[]){(char *)other, NULL});
    return (Generation){emission_of(o, model, banner_text(models, others, options_for_banner(o))),
                        inputs_of(o, models, others)};
}

static void speak_of(const Major *major) {
    messages_concern(pool_printf("CUDA %s", toolkit_version(major->newest)));
}

/* All are scanned first, since a subset may name what only one of them has. */
GPtrArray *generation_run_majors(const Options *o, const LoadRequest *request, GPtrArray **inputs) {
    GPtrArray *majors = majors_find(array_of(o->toolkits)), *accepted = pool_array();
    GPtrArray *models = pool_array(), *others = pool_array(), *emissions = pool_array();
    for (char **folder = o->other_toolkits; folder && *folder; folder++)
        g_ptr_array_add(accepted, toolkit_find(*folder));
    EACH(Major, major, majors) {
        speak_of(major);
        g_ptr_array_add(models, majors_load(major, request));
    }
    EACH(Major, major, majors) {
        speak_of(major);
        Model *other = resolve(o, request, models->pdata[major_index], major->newest,
                               majors_other_toolkit(major->newest, accepted), models);
        if (other)
            g_ptr_array_add(others, other);
    }
    const char *origin = banner_text(models, others, options_for_banner(o));
    EACH(Major, major, majors) {
        speak_of(major);
        Emission *emission = POOL_NEW(Emission);
        *emission = emission_of(o, models->pdata[major_index], origin);
        if (emission->restatement)
            g_ptr_array_add(emission->restatement->signs, FOLLOWS_HEADERS);
        g_ptr_array_add(emissions, emission);
    }
    messages_concern(NULL);
    if (accepted->len > 0 && others->len == 0)
        fail("--also-toolkit names the same major version as --toolkit. Leave the option out.");
    *inputs = inputs_of(o, models, others);
    return emissions;
}

void generation_add_file(GPtrArray *outputs, const Options *options, char extension,
                         const char *text) {
    const char *name = pool_printf("%s_dyn.%c", options->prefix, extension);
    text = template_rename(text, options->prefix);
    output_add(outputs,
               options->folder ? pool_take(g_build_filename(options->folder, name, NULL)) : name,
               text, strlen(text), pool_printf("/* %s: generated by cuda-dyn", name));
}

int generation_finish(const Options *options, GPtrArray *outputs, GPtrArray *inputs) {
    if (!options->check) {
        output_write(outputs, inputs, options->depfile);
        return 0;
    }
    int status = 0;
    EACH(Output, output, outputs)
        if (!output_is_current(output)) {
            fprintf(stderr, "cuda-dyn: %s is out of date. Run the same command without --check.\n",
                    output->path);
            status = 1;
        }
    return status;
}
