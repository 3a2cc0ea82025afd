/* Plans the runs of nvcc, and makes those whose artifacts the cache lacks. */
#include <glib/gstdio.h>
#include <stdio.h>

#include "base/jobs.h"
#include "kernels/artifacts.h"
#include "kernels/scan/kernel_scan.h"
#include "scan/scan.h"

#define RESPONSE_FILE "options.txt"
#define OBJECT (ON_WINDOWS ? "obj" : "o")

typedef struct {
    const Nvcc *nvcc;
    const Settings *settings;
    const char *conditions; /* what decides the outcome of each run, beside its command */
    GPtrArray *artifacts;
} Build;

/* A run of nvcc, and what it left in its folder. */
typedef struct {
    Job job;
    Artifact *artifact;
    const Settings *settings;
    KernelScan *scan;
} Run;

static const char *conditions_of(const Nvcc *nvcc, const Settings *settings) {
    GPtrArray *variables = array_split(
        "NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS NVCC_CCBIN CPLUS_INCLUDE_PATH CPATH INCLUDE", " ");
    const char *response = nvcc_response_file(settings);
    GString *text = pool_string();
    g_string_printf(text, "%s %s %s %d\n%s\n%s\n%s", INTERFACE_FORMAT, settings->loader,
                    scan_clang_version(), settings->emit, nvcc->identity,
                    pool_take(g_get_current_dir()), response ? response : "");
    const char *host_compiler = find_program(ON_WINDOWS ? "cl" : "gcc");
    if (host_compiler && resolve_path(host_compiler))
        g_string_append(text, resolve_path(host_compiler));
    EACH(const char, variable, variables)
        g_string_append_printf(text, "\n%s", g_getenv(variable) ? g_getenv(variable) : "");
    return text->str;
}

static Artifact *artifact_new(Build *self, const KernelSource *source, const char *file,
                              GPtrArray *command, GPtrArray *objects) {
    GString *recipe = pool_string();
    g_string_printf(recipe, "%s\n%s", self->conditions, shell_line(command));
    EACH(Artifact, object, objects)
        g_string_append_printf(recipe, "\n%s %s", object->file,
                               digest_of(object->bytes, object->size));
    Artifact *artifact = POOL_NEW(Artifact);
    *artifact = (Artifact){source,
                           file,
                           command,
                           objects,
                           recipe->str,
                           .inputs = pool_array(),
                           .interface = interface_new(source)};
    g_ptr_array_add(self->artifacts, artifact);
    return artifact;
}

static GPtrArray *plan_compiles(Build *self, GPtrArray *sources, GPtrArray *architectures) {
    Emit emit = self->settings->emit;
    GPtrArray *artifacts = pool_array();
    EACH(KernelSource, source, sources)
        EACH(Architecture, architecture, architectures) {
            /* A cubin or a PTX file is for one architecture; the others hold them all. */
            bool last = architecture_index + 1 == architectures->len;
            if (emit != EMIT_CUBIN && !last)
                continue;
            Architecture one = {architecture->number, architecture->name, emit == EMIT_CUBIN,
                                emit == EMIT_PTX};
            GPtrArray *alone = array_of_one(&one);
            const char *suffix = emit == EMIT_CUBIN     ? pool_printf("sm_%s.cubin", one.name)
                                 : emit == EMIT_PTX     ? "ptx"
                                 : emit == EMIT_LIBRARY ? OBJECT
                                                        : "fatbin";
            GPtrArray *command =
                nvcc_compile_command(self->nvcc, self->settings, source,
                                     one.machine_code || one.ptx ? alone : architectures);
            g_ptr_array_add(artifacts,
                            artifact_new(self, source, pool_printf("%s.%s", source->stem, suffix),
                                         command, pool_array()));
        }
    return artifacts;
}

/* Its own name could hold anything, and a compile keeps intermediate files that take it too. */
static const char *product_in(const char *folder, const Artifact *artifact) {
    return pool_printf("%s/product%s", folder, strrchr(artifact->file, '.'));
}

/* The number keeps apart two names that differ only in what is replaced. */
static const char *object_in(const char *folder, const Artifact *object, unsigned number) {
    return pool_printf("%s/%u-%s", folder, number, replace_matches(object->file, "[ ,'$`\"]", "_"));
}

static GPtrArray *full_command(const Build *self, const Artifact *artifact, const char *folder) {
    GPtrArray *command = pool_array();
    g_ptr_array_extend(command, artifact->command, NULL, NULL);
    if (artifact->source) {
        if (nvcc_response_file(self->settings))
            g_ptr_array_add(command,
                            pool_printf("-Xcompiler=\\\"@%s/" RESPONSE_FILE "\\\"", folder));
        if (self->settings->threads >= 0)
            g_ptr_array_add(command, pool_printf("--threads=%d", self->settings->threads));
        g_ptr_array_add(command, "--keep");
        g_ptr_array_add(command, pool_printf("--keep-dir=%s", folder));
    }
    EACH(Artifact, object, artifact->objects)
        g_ptr_array_add(command, (char *)object_in(folder, object, object_index));
    g_ptr_array_add(command, "-o");
    g_ptr_array_add(command, (char *)product_in(folder, artifact));
    return command;
}

static const char *collect(Job *job) {
    Run *run = (Run *)job;
    Artifact *artifact = run->artifact;
    char *bytes = NULL;
    g_file_get_contents(product_in(job->folder, artifact), &bytes, &artifact->size, NULL);
    artifact->bytes = pool_take(bytes);
    bool for_launchers = run->settings->emit == EMIT_C && artifact->source;
    run->scan = intermediates_read(job->folder, for_launchers ? artifact->interface : NULL,
                                   artifact->inputs, run->settings);
    return artifact->size > 0 && (!for_launchers || run->scan->targets->len > 0)
               ? NULL
               : pool_printf("nvcc succeeded on %s, but left no code. Check the options after --",
                             job->title);
}

/* Returns what went wrong, or NULL. */
static const char *put(const char *path, const char *bytes, gssize size) {
    g_autoptr(GError) error = NULL;
    g_mkdir(folder_of(path), 0700);
    return g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_NONE, 0600, &error)
               ? NULL
               : pool_printf("%s", error->message);
}

static const char *prepare(const Build *self, Run *run, const char *folder) {
    const Artifact *artifact = run->artifact;
    run->job = (Job){.title = artifact->source ? artifact->source->path : artifact->file,
                     .folder = folder,
                     .collect = collect,
                     .command = full_command(self, artifact, folder)};
    const char *response = nvcc_response_file(self->settings), *problem = NULL;
    if (response)
        problem = put(pool_printf("%s/" RESPONSE_FILE, folder), response, -1);
    EACH(Artifact, object, artifact->objects)
        if (!problem)
            problem =
                put(object_in(folder, object, object_index), object->bytes, (gssize)object->size);
    return problem;
}

static const char *run_nvcc(const Build *self, GPtrArray *runs) {
    static const char remedy[] = "Set " TEMPORARY_FOLDER " to another folder.";
    nvcc_require_plain_path(g_get_tmp_dir(), remedy);
    nvcc_require_no_comma(g_get_tmp_dir(), remedy);
    const char *scratch = scratch_open(), *problem = NULL;
    GPtrArray *jobs = pool_array();
    EACH(Run, run, runs) {
        if (!problem)
            problem = prepare(self, run, pool_printf("%s/%u", scratch, run_index));
        g_ptr_array_add(jobs, &run->job);
    }
    if (!problem)
        problem = jobs_run(jobs, self->settings->jobs, self->settings->verbose);
    scratch_close();
    return problem;
}

static Run *run_new(const Settings *settings, Artifact *artifact) {
    Run *run = POOL_NEW(Run);
    *run = (Run){.artifact = artifact, .settings = settings};
    return run;
}

/* We cannot tell which libraries a link finds in the user's folders, nor what an obscure header
 * seeks. So those runs are made each time. */
static void keep(const Run *run) {
    Artifact *artifact = run->artifact;
    GPtrArray *users_files = pool_array();
    EACH(char, file, artifact->inputs)
        if (is_users_file(run->scan, file))
            g_ptr_array_add(users_files, file);
    bool uncertain =
        artifact->source ? header_search_is_obscure(users_files) : run->settings->links_libraries;
    if (artifact->source)
        array_add_once(artifact->inputs, artifact->source->path);
    EACH(const char, file, run->settings->named_files)
        array_add_once(artifact->inputs, file);
    if (!uncertain)
        cache_store(run->settings, artifact, run->job.started);
}

/* nvcc says what is lacking, but not how to ask for it here. */
static const char *remedy_for(const Settings *settings, GPtrArray *runs) {
    EACH(const Run, run, runs)
        if (!settings->relocatable && run->job.log &&
            (strstr(run->job.log, "Unresolved extern") ||
             strstr(run->job.log, "separate compilation mode")))
            return " " RELOCATABLE_REMEDY ".";
    return "";
}

/* What did compile is kept even if the rest failed. */
static void perform(const Build *self, GPtrArray *artifacts) {
    const Settings *settings = self->settings;
    GPtrArray *runs = pool_array(), *scans = pool_array();
    EACH(Artifact, artifact, artifacts) {
        if (settings->dry_run)
            puts(shell_line(full_command(self, artifact, ".")));
        else if (!cache_load(settings, artifact))
            g_ptr_array_add(runs, run_new(settings, artifact));
    }
    if (runs->len == 0)
        return;
    const char *problem = run_nvcc(self, runs);
    EACH(Run, run, runs)
        if (run->job.succeeded && run->scan->interface)
            g_ptr_array_add(scans, run->scan);
    scan_kernels(scans, settings->jobs);
    EACH(Run, run, runs)
        if (run->job.succeeded)
            keep(run);
    if (problem)
        fail("%s. No output was changed.%s", problem, remedy_for(settings, runs));
}

static Artifact *join_objects(Build *self, const char *file, GPtrArray *command,
                              GPtrArray *objects) {
    Artifact *artifact = artifact_new(self, NULL, file, command, objects);
    perform(self, array_of_one(artifact));
    return artifact;
}

static Artifact *archive(Build *self, GPtrArray *objects, GPtrArray *architectures) {
    const Settings *settings = self->settings;
    if (settings->relocatable) {
        GPtrArray *link = nvcc_device_link_command(self->nvcc, settings, architectures);
        g_ptr_array_add(objects,
                        join_objects(self, pool_printf("link.cu.%s", OBJECT), link, objects));
    }
    return join_objects(self, pool_printf(ON_WINDOWS ? "%s.lib" : "lib%s.a", settings->name),
                        nvcc_archive_command(self->nvcc, settings), objects);
}

GPtrArray *artifacts_build(const Nvcc *nvcc, const Settings *settings, GPtrArray *sources,
                           GPtrArray *architectures, GPtrArray *inputs) {
    Build self = {nvcc, settings, conditions_of(nvcc, settings), pool_array()};
    GPtrArray *artifacts = plan_compiles(&self, sources, architectures);
    const char *response = nvcc_response_file(settings);
    if (response && (settings->verbose || settings->dry_run))
        fprintf(settings->dry_run ? stdout : stderr, "# " RESPONSE_FILE " holds: %s\n", response);
    perform(&self, artifacts);
    GHashTable *listed = pool_names();
    EACH(Artifact, artifact, artifacts)
        EACH(char, input, artifact->inputs)
            if (g_hash_table_add(listed, input))
                g_ptr_array_add(inputs, input);
    if (settings->emit == EMIT_LIBRARY)
        artifacts = array_of_one(archive(&self, artifacts, architectures));
    if (settings->emit == EMIT_C && settings->relocatable) {
        GPtrArray *link = nvcc_device_link_command(nvcc, settings, architectures);
        artifacts = array_of_one(join_objects(&self, "device-link.fatbin", link, artifacts));
    }
    if (!settings->dry_run)
        cache_prune(settings, self.artifacts);
    return artifacts;
}
