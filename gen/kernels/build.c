#include "kernels/build.h"

#include <glib/gstdio.h>
#include <stdio.h>

#include "base/jobs.h"
#include "kernels/intermediates.h"
#include "scan/scan.h"

#define RESPONSE_FILE "options.txt"
#define OBJECT (G_DIR_SEPARATOR == '/' ? "o" : "obj")

typedef struct {
    const Nvcc *nvcc;
    const Settings *settings;
    const char *conditions; /* what decides the outcome of each step, beside its command */
    GPtrArray *artifacts;
} Build;

/* A step that has to run, and what it left in its folder. */
typedef struct {
    Job job;
    Step *step;
    bool for_launchers;
    Intermediates *intermediates;
} Work;

static const char *conditions_of(const Nvcc *nvcc, const Settings *settings) {
    GPtrArray *variables = array_split(
        "NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS NVCC_CCBIN CPLUS_INCLUDE_PATH CPATH INCLUDE", " ");
    const char *response = nvcc_response_file(settings);
    GString *text = pool_string();
    g_string_printf(text, "%s %s %d\n%s\n%s\n%s", CUDA_DYN_VERSION, scan_clang_version(),
                    settings->emit, nvcc->identity, pool_take(g_get_current_dir()),
                    response ? response : "");
    const char *host_compiler =
        pool_take(g_find_program_in_path(G_DIR_SEPARATOR == '/' ? "gcc" : "cl"));
    if (host_compiler && resolve_path(host_compiler))
        g_string_append(text, resolve_path(host_compiler));
    EACH(const char, variable, variables)
        g_string_append_printf(text, "\n%s", g_getenv(variable) ? g_getenv(variable) : "");
    return text->str;
}

static Step *step_new(Build *self, const Source *source, const char *file, GPtrArray *command,
                      GPtrArray *objects) {
    GString *recipe = pool_string();
    g_string_printf(recipe, "%s\n%s", self->conditions, shell_line(command));
    EACH(Step, object, objects)
        g_string_append_printf(recipe, "\n%s %s", object->file,
                               digest_of(object->artifact->bytes, object->artifact->size));
    Step *step = POOL_NEW(Step);
    *step = (Step){source, file, command, objects, artifact_new(recipe->str)};
    g_ptr_array_add(self->artifacts, step->artifact);
    return step;
}

static GPtrArray *compile_steps(Build *self, GPtrArray *sources, GPtrArray *architectures) {
    Emit emit = self->settings->emit;
    GPtrArray *steps = pool_array();
    EACH(Source, source, sources)
        EACH(Architecture, architecture, architectures) {
            /* A cubin or a PTX file is for one architecture; the others hold them all. */
            bool last = architecture_index + 1 == architectures->len;
            if (emit != EMIT_CUBIN && !last)
                continue;
            Architecture one = {architecture->number, architecture->name, emit == EMIT_CUBIN,
                                emit == EMIT_PTX};
            GPtrArray *alone = array_of((char *[]){(char *)&one, NULL});
            const char *suffix = emit == EMIT_CUBIN     ? pool_printf("sm_%s.cubin", one.name)
                                 : emit == EMIT_PTX     ? "ptx"
                                 : emit == EMIT_LIBRARY ? OBJECT
                                                        : "fatbin";
            GPtrArray *command =
                nvcc_compile_command(self->nvcc, self->settings, source,
                                     one.machine_code || one.ptx ? alone : architectures);
            g_ptr_array_add(steps,
                            step_new(self, source, pool_printf("%s.%s", source->stem, suffix),
                                     command, pool_array()));
        }
    return steps;
}

/* Its own name could hold anything, and a compile keeps intermediate files that take it too. */
static const char *product_in(const char *folder, const Step *step) {
    return pool_printf("%s/product%s", folder, strrchr(step->file, '.'));
}

/* The number keeps apart two names that differ only in what is replaced. */
static const char *object_in(const char *folder, const Step *object, unsigned number) {
    return pool_printf("%s/%u-%s", folder, number, replace_matches(object->file, "[ ,'$`\"]", "_"));
}

static GPtrArray *full_command(const Build *self, const Step *step, const char *folder) {
    GPtrArray *command = pool_array();
    g_ptr_array_extend(command, step->command, NULL, NULL);
    if (step->source) {
        if (nvcc_response_file(self->settings))
            g_ptr_array_add(command,
                            pool_printf("-Xcompiler=\\\"@%s/" RESPONSE_FILE "\\\"", folder));
        if (self->settings->threads >= 0)
            g_ptr_array_add(command, pool_printf("--threads=%d", self->settings->threads));
        g_ptr_array_add(command, "--keep");
        g_ptr_array_add(command, pool_printf("--keep-dir=%s", folder));
    }
    EACH(Step, object, step->objects)
        g_ptr_array_add(command, (char *)object_in(folder, object, object_index));
    g_ptr_array_add(command, "-o");
    g_ptr_array_add(command, (char *)product_in(folder, step));
    return command;
}

static const char *collect(Job *job) {
    Work *work = (Work *)job;
    Artifact *artifact = work->step->artifact;
    char *bytes = NULL;
    g_file_get_contents(product_in(job->folder, work->step), &bytes, &artifact->size, NULL);
    artifact->bytes = pool_take(bytes);
    work->intermediates = intermediates_read(job->folder, work->for_launchers, artifact->inputs);
    return artifact->size > 0 && (!work->for_launchers || work->intermediates->targets->len > 0)
               ? NULL
               : pool_printf("nvcc succeeded on %s, but left no code. Check the options after --",
                             work->job.title);
}

/* Returns what went wrong, or NULL. */
static const char *put(const char *path, const char *bytes, gssize size) {
    g_autoptr(GError) error = NULL;
    g_mkdir(folder_of(path), 0700);
    return g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_NONE, 0600, &error)
               ? NULL
               : pool_printf("%s", error->message);
}

static const char *prepare(const Build *self, Work *work, const char *folder) {
    const Step *step = work->step;
    work->job = (Job){.title = step->source ? step->source->path : step->file,
                      .folder = folder,
                      .collect = collect,
                      .command = full_command(self, step, folder)};
    const char *response = nvcc_response_file(self->settings), *problem = NULL;
    if (response)
        problem = put(pool_printf("%s/" RESPONSE_FILE, folder), response, -1);
    EACH(Step, object, step->objects)
        if (!problem)
            problem = put(object_in(folder, object, object_index), object->artifact->bytes,
                          (gssize)object->artifact->size);
    return problem;
}

static const char *run_nvcc(const Build *self, GPtrArray *works) {
    static const char remedy[] = "Set TMPDIR to another folder.";
    nvcc_require_plain_path(g_get_tmp_dir(), remedy);
    nvcc_require_no_comma(g_get_tmp_dir(), remedy);
    const char *scratch = scratch_open(), *problem = NULL;
    GPtrArray *jobs = pool_array();
    EACH(Work, work, works) {
        if (!problem)
            problem = prepare(self, work, pool_printf("%s/%u", scratch, work_index));
        g_ptr_array_add(jobs, &work->job);
    }
    if (!problem)
        problem = jobs_run(jobs, self->settings->jobs, self->settings->verbose);
    scratch_close();
    return problem;
}

static Work *work_new(const Settings *settings, Step *step) {
    Work *work = POOL_NEW(Work);
    *work = (Work){.step = step, .for_launchers = settings->emit == EMIT_C && step->source};
    return work;
}

static KernelScan *begin_scan(const Build *self, const Work *work) {
    Artifact *artifact = work->step->artifact;
    KernelScan *scan = POOL_NEW(KernelScan);
    *scan = (KernelScan){
        &artifact->interface,       work->step->source->path, work->intermediates->targets,
        work->intermediates->views, artifact->inputs,         self->settings};
    return scan;
}

static void keep(const Settings *settings, const Work *work) {
    Artifact *artifact = work->step->artifact;
    if (work->step->source)
        array_add_once(artifact->inputs, work->step->source->path);
    EACH(const char, file, settings->named_files)
        array_add_once(artifact->inputs, file);
    /* We cannot tell which libraries a link finds in the user's folders, so it is done each time.
     */
    if (work->step->source ? !work->intermediates->has_obscure_input : !settings->links_libraries)
        cache_store(settings, artifact, work->job.started);
}

/* nvcc says what is lacking, but not how to ask for it here. */
static const char *remedy_for(const Settings *settings, GPtrArray *works) {
    EACH(const Work, work, works)
        if (!settings->relocatable && work->job.log &&
            (strstr(work->job.log, "Unresolved extern") ||
             strstr(work->job.log, "separate compilation mode")))
            return " " RELOCATABLE_REMEDY ".";
    return "";
}

/* What did compile is kept even if the rest failed. */
static void perform(const Build *self, GPtrArray *steps) {
    const Settings *settings = self->settings;
    GPtrArray *works = pool_array(), *scans = pool_array();
    EACH(Step, step, steps) {
        if (settings->dry_run)
            puts(shell_line(full_command(self, step, ".")));
        else if (!cache_load(settings->cache, step->artifact))
            g_ptr_array_add(works, work_new(settings, step));
    }
    if (works->len == 0)
        return;
    const char *problem = run_nvcc(self, works);
    EACH(Work, work, works)
        if (work->job.succeeded && work->for_launchers)
            g_ptr_array_add(scans, begin_scan(self, work));
    scan_kernels(scans, settings->jobs);
    EACH(Work, work, works)
        if (work->job.succeeded)
            keep(settings, work);
    if (problem)
        fail("%s. No output was changed.%s", problem, remedy_for(settings, works));
}

static Step *join_objects(Build *self, const char *file, GPtrArray *command, GPtrArray *objects) {
    Step *step = step_new(self, NULL, file, command, objects);
    perform(self, array_of((char *[]){(char *)step, NULL}));
    return step;
}

static Step *archive(Build *self, GPtrArray *objects, GPtrArray *architectures) {
    const Settings *settings = self->settings;
    if (settings->relocatable) {
        GPtrArray *link = nvcc_device_link_command(self->nvcc, settings, architectures);
        g_ptr_array_add(objects,
                        join_objects(self, pool_printf("link.cu.%s", OBJECT), link, objects));
    }
    return join_objects(self,
                        pool_printf(G_DIR_SEPARATOR == '\\' ? "%s.lib" : "lib%s.a", settings->name),
                        nvcc_archive_command(self->nvcc, settings), objects);
}

GPtrArray *build(const Nvcc *nvcc, const Settings *settings, GPtrArray *sources,
                 GPtrArray *architectures, GPtrArray *inputs) {
    Build self = {nvcc, settings, conditions_of(nvcc, settings), pool_array()};
    GPtrArray *steps = compile_steps(&self, sources, architectures);
    const char *response = nvcc_response_file(settings);
    if (response && (settings->verbose || settings->dry_run))
        fprintf(settings->dry_run ? stdout : stderr, "# " RESPONSE_FILE " holds: %s\n", response);
    perform(&self, steps);
    GHashTable *listed = pool_names();
    EACH(Step, step, steps)
        EACH(char, input, step->artifact->inputs)
            if (g_hash_table_add(listed, input))
                g_ptr_array_add(inputs, input);
    if (settings->emit == EMIT_LIBRARY)
        steps = array_of((char *[]){(char *)archive(&self, steps, architectures), NULL});
    if (settings->emit == EMIT_C && settings->relocatable) {
        GPtrArray *link = nvcc_device_link_command(nvcc, settings, architectures);
        steps = array_of(
            (char *[]){(char *)join_objects(&self, "device-link.fatbin", link, steps), NULL});
    }
    if (!settings->dry_run)
        cache_prune(settings->cache, self.artifacts);
    return steps;
}
