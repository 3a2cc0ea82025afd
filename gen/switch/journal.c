#include "switch/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "resolve/link_names.h"

#define VARIABLE "CUDA_DYN_LINK_JOURNAL"
/* A line of the journal: the output, and each library with the reason why it stays, or "". */
#define ENTRY "(aya(ayay))"

static char *journal;

static void remove_journal(void) {
    unlink(journal);
}

void journal_open(void) {
    GError *error = NULL;
    int file = g_file_open_tmp("cuda-dyn-XXXXXX", &journal, &error);
    if (file < 0)
        fail("%s. Set TMPDIR to another folder.", error->message);
    close(file);
    before_failing(remove_journal);
    g_setenv(VARIABLE, absolute_path(journal), true);
}

/* A build system's own trials are no part of the build. */
static bool is_trial(const char *output) {
    return strstr(output, "/CMakeFiles/") || strstr(output, "/meson-private/") ||
           g_str_has_prefix(base_name(output), "conftest");
}

static bool took_static_runtime(const Plan *plan) {
    EACH(const char, path, plan->inputs)
        if (same(base_name(path), "libcudart_static.a"))
            return has_static_runtime(plan->output);
    return false;
}

static void add_finding(GVariantBuilder *findings, const char *output, const char *library,
                        const char *reason) {
    g_variant_builder_add(findings, "(^ay^ay)", library, reason ? reason : "");
    if (reason && !g_getenv(VARIABLE))
        notice("in %s: kept %s, as %s", output, library, reason);
}

void journal_add(const Plan *plan, const LinkSettings *settings) {
    const char *output = plan->output->file.path, *path = g_getenv(VARIABLE);
    if (is_trial(normal_path(output)))
        return;
    GVariantBuilder findings;
    g_variant_builder_init(&findings, G_VARIANT_TYPE("a(ayay)"));
    EACH(Linked, library, plan->libraries)
        if (!library->is_inner)
            add_finding(&findings, output, library->name, library->stays);
    if (took_static_runtime(plan)) /* `link` is not told whether its archives require anything */
        add_finding(
            &findings, output, "the static runtime",
            settings->required
                ? "the build asks for it. --require cannot answer its cudaGetDeviceCount: link with -cudart shared"
            : settings->only_these
                ? "the build asks for it. It needs no CUDA to start, but any --require misses it"
                : "the build asks for it. It needs no CUDA to start");
    GVariant *entry = pool_variant(g_variant_new("(^aya(ayay))", normal_path(output), &findings));
    const char *line = pool_printf("%s\n", pool_take(g_variant_print(entry, false)));
    int file = path ? open(path, O_WRONLY | O_APPEND) : -1; /* one write, so lines do not mix */
    if (file >= 0 && write(file, line, strlen(line)) < 0)
        notice("the summary will lack %s: %s", output, g_strerror(errno));
}

/* Lists of names under headings, in the order in which they first came. */
typedef struct {
    GPtrArray *headings;
    GHashTable *names, *seen;
} Groups;

static void group_add(Groups *self, const char *heading, const char *name) {
    if (!g_hash_table_contains(self->names, heading)) {
        g_hash_table_insert(self->names, (char *)heading, pool_array());
        g_ptr_array_add(self->headings, (char *)heading);
    }
    if (g_hash_table_add(self->seen, pool_printf("%s\n%s", heading, name)))
        g_ptr_array_add(g_hash_table_lookup(self->names, heading), (char *)name);
}

typedef struct {
    unsigned links;
    Groups switched; /* "outputs" and "libraries" */
    Groups kept;     /* by library and reason, the outputs */
} Summary;

static void read_entry(Summary *self, const char *line) {
    GVariant *entry = g_variant_parse(G_VARIANT_TYPE(ENTRY), line, NULL, NULL, NULL);
    if (!entry)
        return;
    const char *output = NULL, *here = normal_path(".");
    g_autoptr(GVariantIter) findings = NULL;
    g_variant_get(pool_variant(entry), "(^&aya(ayay))", &output, &findings);
    if (!g_file_test(output, G_FILE_TEST_EXISTS)) /* pip and Go link in a temporary folder */
        output = base_name(output);
    else if (g_str_has_prefix(output, pool_printf("%s/", here)))
        output += strlen(here) + 1;
    self->links++;
    for (const char *library, *reason;
         g_variant_iter_next(findings, "(^&ay^&ay)", &library, &reason);)
        if (*reason) {
            group_add(&self->kept, pool_printf("%s, as %s", library, reason), output);
        } else {
            group_add(&self->switched, "outputs", output);
            group_add(&self->switched, "libraries", library);
        }
}

static void print_summary(const Summary *self) {
    GPtrArray *outputs = g_hash_table_lookup(self->switched.names, "outputs");
    GPtrArray *libraries = g_hash_table_lookup(self->switched.names, "libraries");
    if (outputs) {
        array_sort(libraries);
        fprintf(stderr, "cuda-dyn: switched %s\ncuda-dyn: now lazy: %s\n", name_list(outputs),
                array_join(libraries, ", "));
    }
    EACH(const char, heading, self->kept.headings)
        fprintf(stderr, "cuda-dyn: in %s: kept %s\n",
                name_list(g_hash_table_lookup(self->kept.names, heading)), heading);
}

void journal_close(bool build_succeeded) {
    g_autofree char *text = NULL;
    g_file_get_contents(journal, &text, NULL, NULL);
    remove_journal();
    Summary summary = {
        0, {pool_array(), pool_names(), pool_names()}, {pool_array(), pool_names(), pool_names()}};
    GPtrArray *lines = array_split(text ? text : "", "\n");
    EACH(const char, line, lines)
        read_entry(&summary, line);
    print_summary(&summary);
    if (build_succeeded && summary.switched.headings->len + summary.kept.headings->len == 0)
        fprintf(stderr,
                "cuda-dyn: nothing was %s. If the tree was built before, clean it and run this "
                "again. 'cuda-dyn check' tells what a file needs.\n",
                summary.links == 0 ? "linked" : "linked with CUDA");
}
