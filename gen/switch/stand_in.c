#include "switch/stand_in.h"

#include <errno.h>
#include <unistd.h>

#include "switch/journal.h"
#include "switch/stubs.h"

/* From the first link until the switch is complete, make must not find an output. */
static const char *unfinished;

static void remove_unfinished(void) {
    unlink(unfinished);
    if (stop_signal)
        process_end_like(stop_signal);
}

static bool any_is_switched(const Plan *plan) {
    EACH(Linked, library, plan->libraries)
        if (!library->stays)
            return true;
    return false;
}

/* For Windows, what the arguments name. A folder stands for the files in it. */
static GPtrArray *paths_among(GPtrArray *words) {
    GPtrArray *paths = pool_array();
    EACH(char, word, words)
        if (g_str_has_prefix(word, "-L"))
            g_ptr_array_add(paths, join_path(word + 2, "*"));
        else if (*word != '-' && !g_str_has_suffix(word, ".o") && !g_str_has_suffix(word, ".obj"))
            g_ptr_array_add(paths, word);
    return paths;
}

/* A version script may hide a stub from the library that relies on it. */
static void keep_unserved(const Plan *plan, Binary *output) {
    GHashTable *defined = pool_names();
    GPtrArray *symbols = binary_symbols(output);
    EACH(Symbol, symbol, symbols)
        if (symbol->is_defined)
            g_hash_table_add(defined, (char *)symbol->name);
    EACH(Linked, library, plan->libraries) {
        EACH(const char, name, library->exported)
            if (!library->stays && !g_hash_table_contains(defined, name))
                plan_keep(plan, library,
                          pool_printf("a library expects %s of it, which this link hides", name));
        if (!library->stays && !output->is_elf && array_has(output->needed, library->name))
            plan_keep(plan, library, "the linker still imports from it");
    }
}

static void drop_switched(const Plan *plan, const Binary *output) {
    GPtrArray *names = pool_array();
    EACH(Linked, library, plan->libraries)
        if (!library->stays)
            g_ptr_array_add(names, (char *)library->name);
    if (output->is_elf && !binary_drop_needed(output, names))
        fail("cannot change %s: %s", output->file.path, g_strerror(errno));
}

static Binary *read_output(const Linker *linker) {
    Binary *output = binary_of(map_file(linker->output));
    return output && !output->is_object ? output : NULL;
}

static void switch_output(const Plan *plan, const Linker *linker, const LinkSettings *settings) {
    Binary *output = plan->output;
    if (plan_stubbed(plan)->len > 0) {
        unlink(linker->output); /* building a loader takes a while, and a kill gives no warning */
        int status = linker_run_again(linker, stubs_for(plan, linker, settings));
        output = status == 0 ? read_output(linker) : NULL;
        if (!output)
            fail("%s links as it is, but not with the stubs. If it has a loader of its own, give "
                 "this one another --prefix.",
                 linker->output);
        keep_unserved(plan, output);
    }
    drop_switched(plan, output);
}

void stand_in_for_linker(char **arguments) {
    Linker linker = linker_find(arguments[0], arguments + 1);
    LinkSettings *settings = settings_read(arguments[0]);
    if (!settings || array_has(linker.words, "-r")) {
        arguments[0] = (char *)linker.program;
        process_become(array_of(arguments));
    }
    if (settings->archives)
        linker_add_last(&linker, stubs_as_last_resort(&linker, settings));

    process_relay_signals();
    gint64 before = change_time(linker.output);
    GPtrArray *inputs = linker.is_for_windows ? paths_among(linker.words) : pool_array();
    int status = linker_run_first(&linker, inputs);
    if (change_time(linker.output) == before || !g_file_test(linker.output, G_FILE_TEST_IS_REGULAR))
        process_end_like(status); /* as after --version, or with -o /dev/null */
    unfinished = linker.output;
    before_failing(remove_unfinished);
    Binary *output = status == 0 ? read_output(&linker) : NULL;
    if (output) {
        Plan plan = plan_link(output, inputs, linker.words, settings);
        if (any_is_switched(&plan))
            switch_output(&plan, &linker, settings);
        journal_add(&plan, settings);
    }
    if (status != 0)
        remove_unfinished();
    process_end_like(status);
}
